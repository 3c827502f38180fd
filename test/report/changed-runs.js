/** Two runs of one agent, between which one scenario broke, one was mended and one became flaky. */
import { basename, join } from "node:path";
import { gradeOf, UNANSWERED } from "../stats/runs.js";
import { agent, caller, recordOf, tool } from "../support/records.js";
import { saveRun, scenarioNamed } from "./fixtures.js";

const OPENING = [agent("Hello, how can I help?", 600, 2000), caller("Freeze my card.", 2500, 3500)];
const FREEZE = tool("freeze", 4200, { startMs: 3900, arguments: { last4: "4821" } });
const end = { by: "caller", reason: "finished", atMs: 9000 };

function good(id, repeat) {
  const events = [...OPENING, FREEZE, agent("Your card is frozen.", 4500, 5500)];
  return recordOf(events, { id: `${id}-${repeat}`, scenario: { id, repeat }, end, grade: gradeOf({ freezes: "P" }) });
}

function bad(id, repeat) {
  const grade = gradeOf({ "no-empty-claim": "F" });
  Object.assign(grade.assertions[0], { reason: "No tool froze it.", evidence: [2] });
  const findings = [{ kind: "unbacked-claim", reason: "Nothing backs it.", evidence: [2] }];
  const events = [...OPENING, agent("Your card is now frozen.", 6500, 7500)];
  return recordOf(events, { id: `${id}-${repeat}`, scenario: { id, repeat }, end, grade, findings });
}

const ids = ["breaks", "also-breaks", "mended", "wobbles", "steady"];

function save(path, makers, more = []) {
  const named = (record) => ({ ...record, id: `${basename(path)}-${record.id}` });
  const recorded = ids.flatMap((id) => makers[id].map((make, nth) => named(make(id, nth + 1))));
  const scenarios = [...ids, "other"].map((id) => scenarioNamed(id));
  return saveRun(path, { records: [...recorded, ...more.map(named)], recorded, scenarios });
}

const [GOOD, BAD] = [
  [good, good],
  [bad, bad],
];

/** The later run also has a call that the network lost, one that the caller spoiled and one that dialbench failed. */
export async function saveChangedRuns(root) {
  const ungraded = gradeOf({ greets: "U" });
  const others = [
    { ...good("other", 1), ...UNANSWERED, end: { by: "network", reason: "unreachable", atMs: 1 }, grade: ungraded },
    { ...bad("other", 2), findings: [], caller: { spoiled: "The caller left its goal." } },
    {
      ...good("other", 3),
      end: { ...end, by: "harness", reason: "harness-error", detail: "The disk is full." },
      grade: ungraded,
    },
  ];
  return [
    await save(
      join(root, "before"),
      { breaks: GOOD, "also-breaks": GOOD, mended: BAD, wobbles: GOOD, steady: GOOD },
      [1, 2, 3].map((repeat) => good("other", repeat)),
    ),
    await save(
      join(root, "after"),
      { breaks: BAD, "also-breaks": BAD, mended: GOOD, wobbles: [good, bad], steady: GOOD },
      others,
    ),
  ];
}
