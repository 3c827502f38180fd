import assert from "node:assert/strict";
import { test } from "node:test";
import { Metrics } from "#src/metrics/metrics";
import { intactTable } from "#src/report/findings";
import { summarise } from "#src/stats/summary";
import { agent } from "../support/records.js";
import { callOf, scenarioOf } from "./runs.js";

const SCENARIOS = [scenarioOf("a"), scenarioOf("b", { conditions: "norman" })];
const found = (...kinds) => ({ findings: kinds.map((kind) => ({ kind, reason: "Because.", evidence: [0] })) });
const carried = (facts) => ({
  carriedFacts: Object.entries(facts).map(([kind, intact]) => ({ kind, intact, evidence: [1] })),
});

test("findings are counted by kind, and calls that have any are counted once", () => {
  const calls = [found("spoke-markup", "spoke-markup", "repeated-call"), found()].map((more) => callOf("a", "P", more));
  const { findings, callsWithFindings, completion } = summarise(calls, SCENARIOS);
  assert.deepEqual([findings["spoke-markup"], findings["repeated-call"], findings["ignored-error"]], [2, 1, 0]);
  assert.deepEqual([callsWithFindings, completion], [1, 1]);
});

test("calls that were never examined, or have no words, give no count", () => {
  for (const more of [{}, { ...found(), events: [agent(null)] }]) {
    const { findings, callsWithFindings } = summarise([callOf("a", "P", more)], SCENARIOS);
    assert.deepEqual([findings["unbacked-claim"], callsWithFindings], [null, null]);
  }
});

const SPOKEN = [
  callOf("a", "P", { conditions: "clean", ...carried({ name: true, digits: true }) }),
  callOf("a", "P", { conditions: "lossy", ...carried({ name: false, digits: true }) }),
  callOf("a", "P", { conditions: "cori", ...carried({ name: false }) }),
  callOf("b", "P", { conditions: "lossy", ...carried({ digits: false }) }),
];
const NOT_OURS = [
  { connection: { status: "answered", line: "chat" } },
  { source: { file: "calls.jsonl", id: "1" } },
  { harness: { disturbed: "it was slow" } },
].map((more) => callOf("a", "P", { ...more, ...carried({ name: false }) }));

test("facts that arrived intact are counted by voice and by line, of the calls that our caller spoke", () => {
  const summary = summarise([...SPOKEN, ...NOT_OURS], SCENARIOS, { voice: "usual" });
  assert.deepEqual(summary.factsIntact.all.digits, { carried: 3, intact: 2, intactRate: 2 / 3 });
  assert.deepEqual(summary.factsIntact.all.date, { carried: 0, intact: 0, intactRate: null });
  const { kinds, rows } = intactTable(summary);
  assert.deepEqual(kinds, ["name", "digits"]);
  assert.deepEqual(Object.fromEntries(rows.map(({ name, cells }) => [name, cells.join(", ")])), {
    All: "1 of 3, 2 of 3",
    "voice: usual": "1 of 2, 2 of 2",
    "voice: local:en_GB-cori-high": "0 of 1, –",
    "voice: local:norman": "–, 0 of 1",
    "line: clean": "1 of 1, 1 of 1",
    "line: lossy": "0 of 1, 1 of 2",
    "line: cori": "0 of 1, –",
  });
});

test("Prometheus counts findings and facts by kind, each from zero", async () => {
  const metrics = new Metrics();
  for (const call of [...SPOKEN, ...NOT_OURS, callOf("a", "P", found("misheard-fact", "misheard-fact"))])
    metrics.callGraded(call);
  const served = (await metrics.registry.metrics()).split("\n");
  for (const line of [
    'findings_total{kind="misheard-fact"} 2',
    'findings_total{kind="spoke-markup"} 0',
    'facts_carried_total{kind="name"} 3',
    'facts_intact_total{kind="name"} 1',
  ])
    assert.ok(served.includes(`dialbench_${line}`), line);
});
