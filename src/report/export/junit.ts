/** A suite for each agent, with a test for each scored call and each threshold. */
import { create } from "xmlbuilder2";
import { isUnscored, missedByGuess } from "../../record/ending.js";
import type { CallEvent } from "../../record/events.js";
import { guessesToMend, guessLines } from "../../stats/guesses.js";
import { countOf, sum } from "../../stats/numbers.js";
import { lengthMsOf, placesOf } from "../../stats/places.js";
import { measured } from "../figures.js";
import { reasonsOf } from "../reasons.js";
import type { RunView } from "../views.js";
import { callsOf, type ExportedCall, type ExportedRun } from "./calls.js";

interface TestCase {
  classname: string;
  name: string;
  ms: number;
  output?: string;
  problem?: { element: "failure" | "error" | "skipped"; type: string; lines: string[] };
}

/** xmlbuilder2 leaves alone what looks like an entity, so a stranger's `&x;` would break the document. */
const text = (value: string) => value.replaceAll("&", "&amp;");
const seconds = (ms: number) => (ms / 1000).toFixed(3);

export function junitOf(runs: readonly ExportedRun[]): string {
  const suites = runs.map((run) => ({ view: run.view, cases: casesOf(run) }));
  const root = create({ version: "1.0", encoding: "UTF-8", invalidCharReplacement: "\ufffd" }).ele("testsuites", {
    name: "dialbench",
    ...totalsOf(suites.flatMap(({ cases }) => cases)),
  });
  for (const { view, cases } of suites) {
    const suite = root.ele("testsuite", { name: text(view.name), timestamp: text(view.startedAt), ...totalsOf(cases) });
    for (const { classname, name, ms, output, problem } of cases) {
      const test = suite.ele("testcase", { classname: text(classname), name: text(name), time: seconds(ms) });
      if (output && !problem) test.ele("system-out").txt(text(output));
      if (!problem) continue;
      const { element, type, lines } = problem;
      const message = text(lines[0] ?? "");
      if (element === "skipped") test.ele(element, { message });
      else test.ele(element, { type, message }).txt(text(lines.join("\n")));
    }
  }
  return `${root.end({ prettyPrint: true })}\n`;
}

function totalsOf(cases: TestCase[]) {
  return {
    tests: cases.length,
    failures: countOf(cases, ({ problem }) => problem?.element === "failure"),
    errors: countOf(cases, ({ problem }) => problem?.element === "error"),
    time: seconds(sum(cases.map(({ ms }) => ms))),
  };
}

function casesOf(run: ExportedRun): TestCase[] {
  const agent = run.view.name;
  const thresholds = run.view.thresholds.map(({ threshold, actual, passed }): TestCase => {
    const lines = [`The figure was ${measured(actual)}.`];
    const test = { classname: `${agent}.thresholds`, name: threshold, ms: 0 };
    return passed ? test : { ...test, problem: { element: "failure", type: "threshold", lines } };
  });
  const calls = callsOf(run).filter(({ extra }) => !extra);
  return [...thresholds, ...connectCase(run.view), ...calls.map((call, index) => caseOf(call, agent, index))];
}

/** Speaks for a load run's calls together, unless each has a test of its own and connected. */
function connectCase({ name, load, summary, calls }: RunView): TestCase[] {
  const allConnected = (summary.connectRate ?? 1) === 1;
  if (!load || (allConnected && load.placed === calls.length)) return [];
  const test = { classname: `${name}.load`, name: "every call connects", ms: 0, output: load.text };
  return [allConnected ? test : { ...test, problem: { element: "failure", type: "connect", lines: [load.text] } }];
}

/** Names stay the same from run to run, so that a CI system can keep each test's history. */
function caseOf(call: ExportedCall, agent: string, index: number): TestCase {
  const { record, scenario, repeat, conditions, verdict, cause } = call;
  const test = {
    classname: call.group ? `${agent}.${call.group}` : agent,
    name: record.source
      ? record.id
      : `${scenario ?? "call"} #${repeat ?? index + 1}${conditions ? ` (${conditions})` : ""}`,
    ms: lengthMsOf(record) ?? 0,
  };
  if (verdict === "pass") return test;
  const places = placesOf(record);
  const lines = [
    ...reasonsOf(record),
    ...guessesToMend(record).flatMap((guess) => ["", ...guessLines(guess)]),
    "",
    `Call ${record.id}${record.source ? ` (${record.source.id} in ${record.source.file})` : ""}:`,
    ...record.events.flatMap((event, at) => lineOf(event, places[at])),
  ];
  const isAgents = call.scored && verdict === "fail" && !missedByGuess(record);
  const element = isUnscored(record) ? "skipped" : isAgents ? "failure" : "error";
  return { ...test, problem: { element, type: cause ?? verdict, lines } };
}

function lineOf(event: CallEvent, at = ""): string[] {
  if (event.type === "tool") return [`${at} tool: ${event.name} ${JSON.stringify(event.arguments)}`];
  return event.type === "speech" && event.text
    ? [`${at} ${event.speaker}: ${event.text}${event.unsure ? " (unsure)" : ""}`]
    : [];
}
