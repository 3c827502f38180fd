/** The labels of a run's calls, and the CSV file of them that `calibrate` reads. */
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError, messageOf } from "../input/errors.js";
import { appendLabels, type Label, readLabels } from "../stats/labels.js";
import type { Sql } from "./sql.js";

export const LABELS_FILE = "labels.csv";

export function labelsOf(sql: Sql, run: string): Promise<Required<Label>[]> {
  return sql.query(
    `select labels.* from dialbench.labels join dialbench.calls on calls.id = call where run = $1
      order by call, assertion, labeller`,
    [run],
  );
}

/** Replaces the same labeller's earlier label. A label of another run's call is passed over. */
export async function saveLabel(sql: Sql, run: string, { call, assertion, labeller, label, note }: Label) {
  const storable = (text = "") => text.replaceAll("\0", "");
  await sql.query(
    `insert into dialbench.labels select id, $3, $4, $5, $6 from dialbench.calls where run = $1 and id = $2
      on conflict (call, assertion, labeller) do update set label = $5, note = $6`,
    [run, ...[call, assertion, labeller, label, note].map(storable)],
  );
}

export function labelsAsCsv(labels: readonly Label[]): Promise<Buffer> {
  return inScratchFile((path) => appendLabels(path, labels).then(() => readFile(path)));
}

export function labelsInCsv(bytes: Uint8Array): Promise<Label[]> {
  return inScratchFile(async (path) => {
    await writeFile(path, bytes);
    return readLabels(path).catch((error: unknown) => {
      throw new InputError(messageOf(error).replaceAll(path, LABELS_FILE));
    });
  });
}

async function inScratchFile<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "dialbench-labels-"));
  return work(join(folder, LABELS_FILE)).finally(() => rm(folder, { recursive: true }));
}
