import Papa from "papaparse";
import { distributionOf } from "../../record/distribution.js";
import { faultOf } from "../../record/ending.js";
import { isInText } from "../../record/record.js";
import { countOf } from "../../stats/numbers.js";
import { endedBy, isDated, lengthMsOf } from "../../stats/places.js";
import { reasonsOf } from "../reasons.js";
import { callsOf, type ExportedCall, type ExportedRun } from "./calls.js";

/** Spreadsheets skip leading space, and some read the full-width signs as formulas too. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;
/** Without it, Excel reads the file in the system's own encoding. */
const BYTE_ORDER_MARK = "\ufeff";

const COLUMNS: Record<string, (call: ExportedCall) => unknown> = {
  call: ({ id }) => id,
  scenario: ({ scenario }) => scenario,
  group: ({ group }) => group,
  repeat: ({ repeat }) => repeat,
  attempt: ({ record }) => record.scenario?.attempt,
  conditions: ({ conditions }) => conditions,
  scored: ({ scored }) => scored,
  verdict: ({ verdict }) => verdict,
  cause: ({ cause }) => cause,
  failed: ({ failed }) => failed.join(" "),
  reason: ({ record }) => reasonsOf(record)[0],
  startedAt: ({ record }) => (isDated(record) ? record.startedAt : null),
  status: ({ record }) => record.connection.status,
  sipStatus: ({ record }) => record.connection.sipStatus,
  codec: ({ record }) => record.connection.codec,
  endedBy: ({ record }) => endedBy(record),
  endReason: ({ record }) => (!endedBy(record) && record.end.reason === "finished" ? null : record.end.reason),
  durationMs: ({ record }) => lengthMsOf(record),
  answerMs: ({ record }) => record.metrics.answerMs,
  timeToFirstAudioMs: ({ record }) => record.metrics.timeToFirstAudioMs,
  turns: ({ record }) =>
    isInText(record) ? countOf(record.events, ({ speaker }) => speaker === "caller") : record.metrics.turns.length,
  responseP50Ms: ({ record }) => distributionOf(record.metrics.responseLatenciesMs).p50,
  responseMaxMs: ({ record }) => distributionOf(record.metrics.responseLatenciesMs).max,
  unansweredTurns: ({ record }) => (isInText(record) ? null : record.metrics.unansweredTurns),
  deadAirMs: ({ record }) => record.metrics.deadAirMs,
  loss: ({ record }) => record.quality?.loss,
  jitterMs: ({ record }) => record.quality?.jitterMs,
  mos: ({ record }) => record.quality?.mos,
  disturbed: ({ record }) => record.harness?.disturbed,
  unsureTurns: ({ record }) => countOf(record.events, ({ unsure }) => unsure),
  sourceFile: ({ record }) => record.source?.file,
  sourceId: ({ record }) => record.source?.id,
  endFault: ({ record }) => faultOf(record),
};

/** A load run's call that has no record. Its ending is named as in `rejected-503`. */
function unlistedRow(ending: string): unknown[] {
  const [endReason, status] = ending.split(/-(?=\d+$)/);
  const known = { scored: false, reason: "The call was not sampled.", endReason, sipStatus: status && Number(status) };
  return Object.keys(COLUMNS).map((column) => known[column as keyof typeof known]);
}

/** A row for every attempt at every call. */
export function csvOf(runs: readonly ExportedRun[]): string {
  const rows = runs.flatMap((run) =>
    [
      ...callsOf(run).map((call) => Object.values(COLUMNS).map((read) => read(call))),
      ...Object.entries(run.view.load?.unlisted ?? {}).flatMap(([ending, count]) =>
        Array(count).fill(unlistedRow(ending)),
      ),
    ].map((cells) => [run.view.name, ...cells]),
  );
  // Quotes keep text whole where the locale's spreadsheet splits on semicolons.
  const options = { escapeFormulae: FORMULA, quotes: (value: unknown) => typeof value === "string" };
  return `${BYTE_ORDER_MARK}${Papa.unparse([["agent", ...Object.keys(COLUMNS)], ...rows], options)}\r\n`;
}
