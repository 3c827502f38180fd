/** Builds graded calls and run folders from a few characters each. */
import { join } from "node:path";
import { scenario } from "#src/scenario/scenario";
import { summarise } from "#src/stats/summary";
import { RunFolder } from "#src/store/run-folder";
import { agent, caller, recordOf } from "../support/records.js";

const VERDICTS = { P: "pass", F: "fail", U: "ungraded" };
const TEMPLATE = recordOf([agent("Hello.", 500, 1500), caller("Freeze it.", 2000, 3000), agent("Done.", 3400, 5400)]);
let made = 0;

export function scenarioOf(id, more = {}) {
  const assertions = [{ id: "greets", says: "hello" }];
  return scenario.parse({ id, caller: { goal: "Get help.", steps: [{ say: "Hello." }] }, assertions, ...more });
}

/** `verdicts` maps assertion ids to P, F or U, or to a pair of a judge's and the rule's: "PF". */
export function gradeOf(verdicts, judge) {
  const finding = (letter) => ({ verdict: VERDICTS[letter], reason: "Because.", evidence: [] });
  const assertions = Object.entries(verdicts).map(([id, [first, second]]) =>
    second
      ? { id, ...finding(first), decidedBy: "judge", rule: finding(second) }
      : { id, ...finding(first), decidedBy: "rule" },
  );
  return {
    passed: assertions.every(({ verdict }) => verdict === "pass"),
    gradedAt: "2026-01-01T00:00:00Z",
    ...(judge && { judge: { model: judge, inputTokens: 1000, outputTokens: 100 } }),
    assertions,
  };
}

/** Each call starts a second after the one made before it. */
export function callOf(id, verdicts, { repeat = 1, attempt = 1, name = "agent", judge, ...more } = {}) {
  return {
    ...TEMPLATE,
    id: `call${++made}`,
    startedAt: new Date(Date.UTC(2026, 0, 1, 0, 0, made)).toISOString(),
    scenario: { id, repeat, attempt },
    agent: { ...TEMPLATE.agent, name },
    grade: gradeOf(typeof verdicts === "string" ? { greets: verdicts } : verdicts, judge),
    ...more,
  };
}

/** From a word for each scenario and a letter for each repeat: "PPF FFF" is two scenarios, s0 and s1, three times. */
export function callsOf(results, more = {}) {
  return results
    .split(" ")
    .flatMap((word, index) => [...word].map((letter, at) => callOf(`s${index}`, letter, { repeat: at + 1, ...more })));
}

export const times = (count, word) => Array(count).fill(word).join(" ");

export const ended = (reason, by = "harness") => ({ end: { by, reason, atMs: 6000 } });

export const UNANSWERED = {
  ...ended("no-answer", "network"),
  connection: { status: "no-answer", sipStatus: null, codec: null },
  metrics: { ...recordOf([]).metrics, answerMs: null },
  events: [],
};

export function runOf(records, { path = "run", settings, scenarios, ...more } = {}) {
  scenarios ??= [...new Set(records.map((record) => record.scenario.id))].map((id) => scenarioOf(id));
  const run = {
    formatVersion: 1,
    startedAt: "2026-01-01T00:00:00Z",
    status: "finished",
    settings: {
      agents: [...new Set(records.map((record) => record.agent.name))].map((name) => ({ name, target: "sip:a@b" })),
      caller: "scripted",
      judge: null,
      voice: null,
      recogniser: null,
      toolTimeUncertaintyMs: 250,
      thresholds: [],
      ...settings,
    },
    packHash: "a".repeat(64),
    packs: [],
    scenarios,
    summary: summarise(records, scenarios, { intervals: false }),
    ...more,
  };
  return { path, run, records };
}

export async function saveRun(cwd, path, records, more) {
  const folder = new RunFolder(join(cwd, path));
  await folder.create();
  await folder.saveRun(runOf(records, more).run);
  await Promise.all(records.map((record) => folder.saveRecord(record)));
}

export function isNear(actual, expected, tolerance = 1e-9) {
  if (typeof actual === "number" && Math.abs(actual - expected) <= tolerance) return;
  throw new Error(`${actual} is not within ${tolerance} of ${expected}`);
}

/** A call whose caller guessed once. The guess could have caused the misses that `excused` names. */
export function guessedCall(verdicts, excused, more) {
  const asked = "Which branch will you collect it from?";
  const grade = gradeOf(verdicts);
  for (const assertion of grade.assertions) if (excused.includes(assertion.id)) assertion.guesses = [2];
  const events = [
    agent("I have found it.", 0, 1000),
    agent(asked, 1500, 3000),
    caller("The atlas.", 4000, 5000, { unsure: true, asked }),
    agent("I cannot reserve that.", 5500, 7000),
  ];
  return callOf("s0", verdicts, { grade, events, ...more });
}
