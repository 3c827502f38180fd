/** Queries the rows that calls left behind. Making tables costs far more than filling them, so they are used again. */
import type { DatabaseState } from "../record/record.js";
import type { CallDatabase, Databases, Row } from "./databases.js";

/** Long enough to span the calls of a fast run, and short enough that a server keeps nothing between runs. */
const KEPT_MS = 2000;

interface IdleDatabase {
  schema: string;
  database: CallDatabase;
  timer: NodeJS.Timeout;
}

export class StateReader {
  /** Databases that no query is using, each with the timer that will drop it. */
  readonly #idle = new Set<IdleDatabase>();

  constructor(private readonly databases: () => Promise<Databases>) {}

  async query(schema: string, state: DatabaseState, sql: string): Promise<Row[]> {
    const database = (await this.#refilled(schema, state)) ?? (await (await this.databases()).restore(schema, state));
    try {
      return await database.query(sql);
    } finally {
      this.#keep(schema, database);
    }
  }

  /** Gives nothing if the idle one cannot take the rows, as after PGlite was restarted. A new database then says why. */
  async #refilled(schema: string, state: DatabaseState): Promise<CallDatabase | undefined> {
    const idle = [...this.#idle].find((each) => each.schema === schema);
    const database = idle && this.#take(idle);
    try {
      await database?.replaceRows(state);
      return database;
    } catch {
      return discard(database);
    }
  }

  #keep(schema: string, database: CallDatabase): void {
    const idle: IdleDatabase = {
      schema,
      database,
      timer: setTimeout(() => discard(this.#take(idle)), KEPT_MS).unref(),
    };
    this.#idle.add(idle);
  }

  #take(idle: IdleDatabase): CallDatabase {
    this.#idle.delete(idle);
    clearTimeout(idle.timer);
    return idle.database;
  }
}

/** No result depends on the drop, and a schema that it leaves on a server is dropped later as abandoned. */
function discard(database: CallDatabase | undefined): undefined {
  void database?.drop().catch(() => {});
}
