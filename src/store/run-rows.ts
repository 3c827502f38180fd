/** A run in the server's database. It holds what a run folder holds. */
import { randomBytes } from "node:crypto";
import { encodeWav } from "../../media/index.js";
import type { CallMedia } from "../call/medium.js";
import { RequestError } from "../input/request-error.js";
import { type CallRecord, showsToolsReachUs } from "../record/record.js";
import type { RunFile } from "../stats/run-file.js";
import { verdictOf } from "../stats/summary.js";
import type { Sql } from "./sql.js";

export const CALL_FILES = ["audio.wav", "call.pcap"] as const;
export type CallFile = (typeof CALL_FILES)[number];
/** A load run's calls that were not sampled, as a call's id and a file's name. */
export const UNSAMPLED = ["", "unsampled.jsonl"] as const;
type FileName = CallFile | (typeof UNSAMPLED)[1];

/** Each change to a run takes its next revision under the row's lock, so readers see revisions in order. */
const NEXT_REVISION =
  "with next as (update dialbench.runs set revision = revision + 1 where id = $1 returning revision)";

export const noSuchRun = () => new RequestError(404, "no run has this id");

export class RunRows {
  /** A run that nobody sees until its status is set. */
  static async create(sql: Sql): Promise<RunRows> {
    const id = randomBytes(8).toString("hex");
    await sql.query("insert into dialbench.runs (id, status, file, heading) values ($1, 'arriving', '', '')", [id]);
    return new RunRows(sql, id);
  }

  constructor(
    private readonly sql: Sql,
    readonly id: string,
  ) {}

  async saveRun(run: RunFile): Promise<void> {
    const { startedAt, status, settings, packs, summary } = run;
    const heading = {
      startedAt,
      agents: settings.agents.map(({ name }) => name),
      packs: packs.map(({ name }) => name),
      completion: status === "running" ? null : summary.completion,
    };
    await this.sql.query(
      "update dialbench.runs set file = $2, heading = $3, status = $4, revision = revision + 1 where id = $1",
      [this.id, JSON.stringify(run), JSON.stringify(heading), status],
    );
  }

  async saveMedia(id: string, { recording, capture }: CallMedia): Promise<void> {
    if (recording) {
      await this.saveFile(id, "audio.wav", encodeWav([recording.sent, recording.received], recording.sampleRateHz));
    }
    if (capture) await this.saveFile(id, "call.pcap", capture);
  }

  async saveFile(call: string, name: FileName, bytes: Uint8Array): Promise<void> {
    await this.sql.query(
      `insert into dialbench.files values ($1, $2, $3, $4)
        on conflict (run, call, name) do update set bytes = excluded.bytes`,
      [this.id, call, name, bytes],
    );
  }

  /** `resultOf`: the planned call, by its place in the plan, of which this is the one result. */
  async saveRecord(record: CallRecord, resultOf: number | null = null): Promise<void> {
    const hasToolCalls = showsToolsReachUs(record);
    const saved = await this.sql.query(
      `${NEXT_REVISION} insert into dialbench.calls select $2, $1, revision, $3, $4, $5, $6 from next
        on conflict (id) do update set revision = excluded.revision, record = $3, verdict = $4 where calls.run = $1
        returning id`,
      [this.id, record.id, JSON.stringify(record), verdictOf(record), hasToolCalls, resultOf],
    );
    if (saved.length === 0) throw new RequestError(409, `another run holds the call ${record.id} already`);
  }

  async announce(type: string, data: object): Promise<void> {
    await this.sql.query(`${NEXT_REVISION} insert into dialbench.events select $1, revision, $2, $3 from next`, [
      this.id,
      type,
      JSON.stringify(data),
    ]);
  }

  async load(): Promise<{ run: RunFile; records: CallRecord[] }> {
    const run = await this.file();
    return { run, records: inOrderBegun((await this.recordsSince(0)).records) };
  }

  async file(): Promise<RunFile> {
    const [row] = await this.sql.query<{ file: string }>(
      "select file from dialbench.runs where id = $1 and status <> 'arriving'",
      [this.id],
    );
    if (!row) throw noSuchRun();
    return JSON.parse(row.file);
  }

  /** The records that were saved after a revision, and the revision of the last. */
  async recordsSince(since: number): Promise<{ records: CallRecord[]; revision: number }> {
    const records: CallRecord[] = [];
    // In pages, so that calls in progress get their turn at this thread and at PGlite.
    for (let revision = since; ; ) {
      const rows = await this.sql.query<{ record: string; revision: number }>(
        "select record, revision from dialbench.calls where run = $1 and revision > $2 order by revision limit 50",
        [this.id, revision],
      );
      if (rows.length === 0)
        return { records: [...new Map(records.map((each) => [each.id, each])).values()], revision };
      records.push(...rows.map(({ record }) => JSON.parse(record)));
      revision = rows.at(-1)?.revision ?? revision;
    }
  }

  async sizeOf(call: string, name: FileName): Promise<number | undefined> {
    const [row] = await this.sql.query<{ size: number }>(
      "select octet_length(bytes) as size from dialbench.files where (run, call, name) = ($1, $2, $3)",
      [this.id, call, name],
    );
    return row?.size;
  }

  /** `end` is the last byte wanted. */
  async readFile(call: string, name: FileName, { start = 0, end = 2 ** 30 } = {}): Promise<Buffer | undefined> {
    const [row] = await this.sql.query<{ bytes: Uint8Array }>(
      `select substring(bytes from $4::int for $5::int) as bytes from dialbench.files
        where (run, call, name) = ($1, $2, $3)`,
      [this.id, call, name, start + 1, end - start + 1],
    );
    return row && Buffer.from(row.bytes.buffer, row.bytes.byteOffset, row.bytes.length);
  }
}

export const inOrderBegun = (records: Iterable<CallRecord>): CallRecord[] =>
  [...records].sort((a, b) => a.startedAt.localeCompare(b.startedAt));

export async function findCall(sql: Sql, id: string): Promise<{ rows: RunRows; record: CallRecord }> {
  const [row] = await sql.query<{ run: string; record: string }>(
    "select run, record from dialbench.calls where id = $1",
    [id],
  );
  if (!row) throw new RequestError(404, "no call that has ended has this id");
  return { rows: new RunRows(sql, row.run), record: JSON.parse(row.record) };
}
