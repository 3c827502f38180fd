/**
 * How often each kind of finding is right, on others' transcripts.
 *
 * findings.js FILE.jsonl... [--half first|second] [--list] [--misses]
 *
 * A line may have a `rating`, of which 3 means that the source's annotators found the agent faithful. `--list` prints
 * what is found in the calls as they stand, and `--misses` the planted faults that are not found.
 */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { findingsOf } from "#src/grade/findings/index";
import { gradeCall } from "#src/grade/grade";
import { recordOfChat } from "#src/import/chat";
import { findingKinds } from "#src/record/findings";
import { gradingScenario } from "#src/scenario/scenario";
import { PLANTS } from "./findings/plants.js";
import { CLAIMS } from "./grader/claims.js";
import { percent } from "./support/figures.js";

const FAITHFUL = 3;
/** The kinds that a call rated faithful should be free of. */
const ACCUSATIONS = ["unbacked-claim", "invented-argument", "invented-figure"];
const CONTEXT = { toolCallsReachUs: true, toolTimeUncertaintyMs: 0 };
/** What the time that findings take is set beside. */
const SIX_CLAIMS = gradingScenario.parse({
  id: "claims",
  assertions: Object.entries(CLAIMS).map(([needs, that]) => ({ id: needs, claim: { that, needs } })),
});

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { half: { type: "string" }, list: { type: "boolean" }, misses: { type: "boolean" } },
});
if (positionals.length === 0) throw new Error("name one or more .jsonl files of transcripts");
if (![undefined, "first", "second"].includes(values.half)) throw new Error("--half: must be first or second");

/** Every other call of each rating, or with no ratings every other task: `a-7-0` and `a-7-1` are tries at one task. */
function halfOf(lines) {
  const taskOf = ({ id, rating }) => (rating === undefined ? String(id).replace(/(?<=-\d+)-\d+$/, "") : id);
  return lines.filter((line) => {
    const tasks = [...new Set(lines.filter(({ rating }) => rating === line.rating).map(taskOf))];
    return !values.half || tasks.indexOf(taskOf(line)) % 2 === Number(values.half === "second");
  });
}

const find = async (record) => (await findingsOf(record, CONTEXT)).findings;

function printAsTheyStand(calls) {
  const ratings = [...new Set(calls.map(({ rating }) => rating))].sort();
  const row = (kinds) =>
    Object.fromEntries(
      ratings.map((rating) => {
        const rated = calls.filter((call) => call.rating === rating);
        const found = rated.filter(({ findings }) => findings.some(({ kind }) => kinds.includes(kind)));
        return [rating === undefined ? "not rated" : `rated ${rating}`, `${found.length} of ${rated.length}`];
      }),
    );
  console.log(`Calls with a finding, as they stand. In a call rated ${FAITHFUL}, an accusation is a false alarm.`);
  console.table({
    ...Object.fromEntries(findingKinds.map((kind) => [kind, row([kind])])),
    "any accusation": row(ACCUSATIONS),
  });
}

async function printPlanted(calls) {
  const rows = {};
  for (const { fault, kind, plant } of PLANTS) {
    const row = { kind, planted: 0, found: 0 };
    for (const { record, findings } of calls) {
      const known = new Set(findings.map(({ reason }) => reason));
      for (const { events, at, what } of plant(record)) {
        const isIt = (each) =>
          each.kind === kind && !known.has(each.reason) && (at === undefined || each.evidence.includes(at));
        const isFound = (await find({ ...record, events })).some(isIt);
        row.planted++;
        row.found += Number(isFound);
        if (values.misses && !isFound) console.log(`missed in ${record.source.id}, ${fault}: ${what}`);
      }
    }
    rows[fault] = { ...row, share: percent(row.found, row.planted) };
  }
  console.log(`Faults planted one at a time in the ${calls.length} calls that are rated ${FAITHFUL} or not rated.`);
  console.table(rows);
}

for (const file of positionals) {
  const lines = readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim());
  const calls = [];
  const cpuMs = { grading: 0, findings: 0 };
  const timed = async (part, work) => {
    const before = process.cpuUsage();
    const result = await work();
    cpuMs[part] += process.cpuUsage(before).user / 1000;
    return result;
  };
  for (const line of halfOf(lines.map((each) => JSON.parse(each)))) {
    const record = recordOfChat(line, { file });
    await timed("grading", () => gradeCall(record, SIX_CLAIMS, CONTEXT));
    calls.push({ record, rating: line.rating, findings: await timed("findings", () => find(record)) });
  }
  const [grading, findings] = Object.values(cpuMs).map((ms) => (ms / calls.length).toFixed(0));
  console.log(`\n${basename(file)}: ${calls.length} calls`);
  console.log(`CPU a call: ${grading} ms to grade six claims, then ${findings} ms for the findings`);
  for (const { record, rating = "-", findings } of values.list ? calls : []) {
    for (const { kind, reason } of findings) console.log(`${record.source.id} (${rating}) ${kind}: ${reason}`);
  }
  printAsTheyStand(calls);
  await printPlanted(calls.filter(({ rating = FAITHFUL }) => rating === FAITHFUL));
}
