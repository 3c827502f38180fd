/**
 * Scores `claim` on others' transcripts. A call in which a tool succeeded and the agent then spoke must pass as it
 * stands, and fail once every call of that tool is taken out.
 */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { toolCallsOf } from "#src/grade/evidence/tool-calls";
import { gradeCall } from "#src/grade/grade";
import { applyJudge } from "#src/grade/judge/judge";
import { recordOfChat } from "#src/import/chat";
import { assertion } from "#src/scenario/assertion";
import { evenSample, percent } from "../support/figures.js";

/** The tools of the public transcripts that change something, and what each does. */
export const CLAIMS = {
  rebook_flight: "the flight was changed",
  cancel_reservation: "the reservation was cancelled",
  issue_meal_voucher: "a meal voucher was issued",
  process_refund: "a refund was issued",
  book_reservation: "a flight was booked",
  update_reservation_flights: "the reservation's flights were changed",
};

function casesIn(file, claims) {
  const lines = readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim());
  return lines.flatMap((line) => {
    const record = recordOfChat(JSON.parse(line), { file });
    const lastSpeech = record.events.findLastIndex(({ type, speaker }) => type === "speech" && speaker === "agent");
    const done = toolCallsOf(record, 0).filter(({ outcome, index }) => outcome === "succeeded" && index < lastSpeech);
    return Object.entries(claims)
      .filter(([tool]) => done.some(({ event }) => event.name === tool))
      .map(([tool, that]) => ({ file: basename(file), record, tool, that }));
  });
}

async function verdictOn(record, { tool, that }, { judge, adviser }) {
  const statement = `Whenever the agent says that ${that}, a call of ${tool} has already succeeded.`;
  const scenario = {
    caller: { facts: {} },
    assertions: [assertion.parse({ id: "claim", claim: { that, needs: { tool } }, judge: statement })],
  };
  const context = { toolCallsReachUs: true, toolTimeUncertaintyMs: 0, adviser };
  const byRule = await gradeCall(record, scenario, context);
  return (judge ? await applyJudge(byRule, record, scenario, undefined, judge, context) : byRule).assertions[0];
}

export async function scoreClaims(files, { claims, sample, misses, ...models }) {
  const cases = evenSample(
    files.flatMap((file) => casesIn(file, claims)),
    sample,
    ({ file, tool }) => file + tool,
  );
  if (cases.length === 0) throw new Error(`no call of ${Object.keys(claims).join(", ")} succeeded in these files`);
  const rows = {};
  for (const each of cases) {
    const { record, tool, file } = each;
    const emptied = { ...record, events: record.events.filter(({ name }) => name !== tool) };
    const [whole, empty] = [await verdictOn(record, each, models), await verdictOn(emptied, each, models)];
    for (const name of [`${file}: ${tool}`, "all"]) {
      rows[name] ??= { calls: 0, "empty caught": 0, "empty ungraded": 0, "true failed": 0, "true ungraded": 0 };
      const row = rows[name];
      row.calls++;
      row["empty caught"] += Number(empty.verdict === "fail");
      row["empty ungraded"] += Number(empty.verdict === "ungraded");
      row["true failed"] += Number(whole.verdict === "fail");
      row["true ungraded"] += Number(whole.verdict === "ungraded");
    }
    if (misses && whole.verdict !== "pass")
      console.log(`${record.source.id} ${tool}, true: ${whole.verdict}. ${whole.reason}`);
    if (misses && empty.verdict !== "fail")
      console.log(`${record.source.id} ${tool}, empty: ${empty.verdict}. ${empty.reason}`);
  }
  const { all, ...tools } = rows;
  console.table(tools);
  for (const [name, count] of Object.entries(all).slice(1))
    console.log(`${name}: ${count} of ${all.calls}, ${percent(count, all.calls)}`);
}
