/**
 * A PostgreSQL server on loopback for one call's schema in PGlite. PGlite has one session, which all calls share, so
 * a client borrows it for one transaction at a time under its call's role, as behind a transaction pooler.
 */
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { messageOf } from "../input/errors.js";
import { sameSecret } from "../input/signature.js";
import { splitStatements } from "../input/sql-text.js";
import type { DatabaseAccess } from "./engine.js";
import { int32, MessageReader, message, splitMessages, textOf, typeOf } from "./wire.js";

type Converse = (messages: Uint8Array) => Promise<Uint8Array>;

export interface GatewayOptions {
  role: string;
  password: string;
  /** How long a client may keep a transaction open, and so every other call waiting. */
  idleTimeoutMs: number;
  borrow(work: (converse: Converse) => Promise<void>): Promise<void>;
}

const ENCRYPTION_REQUESTS = [80877103, 80877104];
const PROTOCOL_MAJOR = 3;
const [AUTHENTICATED, SEND_PASSWORD] = [0, 3];
/** In a DataRow, after its type, length and count of cells, and the cell's own length. */
const FIRST_CELL_AT = 11;
const SYNC = message("S");
const READY = message("Z", Buffer.from("I"));
/** What drivers expect to be told on connecting. */
const REPORTED = `select name || '=' || setting from pg_settings where name in ('server_version', 'server_encoding',
  'client_encoding', 'DateStyle', 'IntervalStyle', 'TimeZone', 'integer_datetimes', 'standard_conforming_strings')`;

export async function openGateway(options: GatewayOptions): Promise<DatabaseAccess> {
  const sessions = new Map<Socket, Promise<unknown>>();
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => {});
    const session = new Session(socket, options).run();
    sessions.set(socket, session);
    void session.finally(() => sessions.delete(socket));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    url: `postgresql://${options.role}:${options.password}@127.0.0.1:${port}/postgres`,
    async close() {
      server.close();
      for (const socket of sessions.keys()) socket.destroy();
      await Promise.all(sessions.values());
    },
  };
}

class Session {
  readonly #reader: MessageReader;
  /** The client's prepared statements, as the Parse messages that make them again in each transaction. */
  readonly #prepared = new Map<string, Buffer>();

  constructor(
    private readonly socket: Socket,
    private readonly options: GatewayOptions,
  ) {
    this.#reader = new MessageReader(socket);
  }

  async run(): Promise<void> {
    try {
      await this.#logIn();
      for (;;) {
        const batch = await this.#nextBatch();
        await this.#asRole((converse) => this.#transaction(converse, batch));
      }
    } catch (error) {
      this.#end(messageOf(error));
    }
  }

  #end(cause: string): void {
    if (this.socket.writable) this.socket.write(message("E", "SFATAL", "VFATAL", "C08006", `M${cause}`, ""));
    this.socket.destroySoon();
  }

  async #logIn(): Promise<void> {
    let code = (await this.#reader.next(0)).readInt32BE(4);
    while (ENCRYPTION_REQUESTS.includes(code)) {
      this.socket.write("N");
      code = (await this.#reader.next(0)).readInt32BE(4);
    }
    if (code >> 16 !== PROTOCOL_MAJOR) throw new Error("only version 3 of the protocol is spoken here");
    this.socket.write(message("R", int32(SEND_PASSWORD)));
    const password = textOf(await this.#reader.next());
    if (!sameSecret(password, this.options.password)) throw new Error("password authentication failed");
    await this.#asRole(async (converse) => {
      const rows = (await ask(converse, message("Q", REPORTED))).filter((framed) => typeOf(framed) === "D");
      const settings = rows.map((row) => message("S", ...row.toString("utf8", FIRST_CELL_AT).split("=")));
      const key = message("K", int32(1), int32(0));
      this.socket.write(Buffer.concat([message("R", int32(AUTHENTICATED)), ...settings, key, READY]));
    });
  }

  /** The messages up to one that the client awaits an answer to: Query, Sync or Flush. */
  async #nextBatch(): Promise<Buffer[]> {
    const batch: Buffer[] = [];
    for (;;) {
      const framed = await this.#reader.next();
      const type = typeOf(framed);
      if (type === "X") this.socket.destroy();
      if (!"QSHPBDEC".includes(type)) throw new Error(`the message ${type} cannot be used with PGlite`);
      // PGlite would wait for the data without ever asking for it.
      if ("QP".includes(type) && copiesIn(framed)) {
        throw new Error("COPY FROM STDIN cannot be used with PGlite");
      }
      batch.push(framed);
      if ("QSH".includes(type)) return batch;
    }
  }

  #asRole(work: (converse: Converse) => Promise<void>): Promise<void> {
    const { role, borrow } = this.options;
    return borrow(async (converse) => {
      try {
        const enter = message("Q", `set role ${role}; set search_path = ${role}; set timezone = 'UTC'`);
        const refused = (await ask(converse, enter)).some((framed) => typeOf(framed) === "E");
        if (refused) throw new Error("this call's database is gone");
        await work(converse);
      } finally {
        // A lone Sync would commit what a client that went away had left half done.
        await converse(message("Q", "rollback"));
        await converse(SYNC);
        for (const sql of ["rollback", "discard all", "reset role"]) await converse(message("Q", sql));
      }
    });
  }

  async #transaction(converse: Converse, first: Buffer[]): Promise<void> {
    const { idleTimeoutMs } = this.options;
    for (const parse of this.#prepared.values()) await converse(Buffer.concat([parse, SYNC]));
    const late = `a transaction stayed open for ${idleTimeoutMs / 1000} s; commit sooner, or set DIALBENCH_DATABASE_URL`;
    const timer = setTimeout(() => this.#end(late), idleTimeoutMs);
    try {
      for (let batch = first; ; batch = await this.#nextBatch()) {
        const answers = await ask(converse, ...batch);
        this.#notePrepared(batch, answers);
        this.socket.write(Buffer.concat(answers));
        if (answers.at(-1)?.equals(READY)) return;
      }
    } finally {
      clearTimeout(timer);
    }
  }

  #notePrepared(batch: Buffer[], answers: Buffer[]): void {
    let parsed = answers.filter((framed) => typeOf(framed) === "1").length;
    for (const framed of batch) {
      const type = typeOf(framed);
      if (type === "P" && parsed-- > 0) this.#prepared.set(textOf(framed), Buffer.from(framed));
      if (type === "C" && framed.toString("latin1", 5, 6) === "S") this.#prepared.delete(textOf(framed, 1));
    }
    const tags = answers.filter((framed) => typeOf(framed) === "C").map((framed) => textOf(framed));
    if (tags.some((tag) => /^(DEALLOCATE|DISCARD) ALL/.test(tag))) this.#prepared.clear();
  }
}

function copiesIn(queryOrParse: Buffer): boolean {
  const sql = textOf(queryOrParse, typeOf(queryOrParse) === "P" ? queryOrParse.indexOf(0, 5) - 4 : 0);
  return splitStatements(sql).some(({ command, text }) => command === "copy" && /\bfrom\s+stdin\b/i.test(text));
}

async function ask(converse: Converse, ...messages: Buffer[]): Promise<Buffer[]> {
  return splitMessages(Buffer.from(await converse(Buffer.concat(messages))));
}
