import assert from "node:assert/strict";
import { test } from "node:test";
import { withOwnFailures } from "#src/grade/evidence/patterns";
import { failureOf } from "#src/record/tool-failure";
import { RunGrader } from "#src/run/grader";
import { assertion } from "#src/scenario/assertion";
import { recordOf } from "../support/records.js";
import { agent, gradeOne, tool } from "./calls-to-grade.js";

const verdictOf = async (rule, events, settings) =>
  (await gradeOne(rule, [agent("Hello."), ...events], settings)).verdict;
const refund = (atMs, args = {}, more = {}) => tool("refund", atMs, { arguments: args, ...more });

/** A pattern, values that fit it, and values that do not. */
const PATTERNS = [
  [4821, [4821, "4821"], [4822, undefined]],
  ["late", ["late"], ["Late", "too late"]],
  [{ min: 1, max: "50.00" }, [1, 50, "12.50", "$20"], [0, 50.01, "", null, true, "many", [5], undefined]],
  [{ min: "2027-03-01", max: "2027-03-05" }, ["2027-03-01", "2027-03-05T23:00:00Z"], ["2027-03-06", 5, "09:00"]],
  [{ min: "9:30", max: "2 pm" }, ["09:30", "14:00:00", "1:15 PM", "2027-03-01T10:00"], ["9:00", "2:30 pm", 10]],
  [{ contains: "late" }, ["It came LATE.", ["lost", "late"]], ["early", ["lately"], { late: 1 }]],
  [{ contains: { size: { min: 2 } } }, [[{ size: 1 }, { size: 3 }]], [[{ size: 1 }], "size"]],
  [{ matches: "^R-\\d{3}$" }, ["R-209"], ["r-209", "R-2090", undefined]],
  [{ matches: "/^r-/i" }, ["R-209"], ["AR-209"]],
  [{ startsWith: "ab", endsWith: 9 }, ["AB-9"], ["AB-8"]],
  [{ oneOf: ["cash", { min: 5 }] }, ["cash", 6], ["card", 4]],
  [{ not: { oneOf: ["cash"] } }, ["card", undefined], ["cash"]],
  [{ present: false }, [undefined, null], [0, ""]],
  [
    { to: { city: { contains: "ly" } } },
    [{ to: { city: "Lyon", zip: 1 } }, '{"to":{"city":"Lyon"}}'],
    [{ to: "Lyon" }],
  ],
  [[{ min: 1 }, "b"], [[1, "b"]], [[1], [0, "b"]]],
  [{ fields: { min: 3 } }, [{ min: 3, max: 4 }], [3]],
  [{ equals: { min: 3 } }, [{ min: 3 }], [3, { min: 3, max: 4 }]],
];
for (const [pattern, fitting, others] of PATTERNS) {
  test(`where ${JSON.stringify(pattern)}`, async () => {
    const rule = { calls: { tool: "refund", where: { x: pattern } } };
    for (const x of [...fitting, ...others]) {
      assert.equal(
        await verdictOf(rule, [refund(3000, { x })]),
        fitting.includes(x) ? "pass" : "fail",
        JSON.stringify(x),
      );
    }
  });
}

test("where holds wherever a call is matched, and with stays literal", async () => {
  const large = { tool: "refund", where: { amount: { min: 100 } } };
  const events = [refund(3000, { amount: 20 }), agent("It is refunded, to 4821.", 4000), tool("notify", 7000)];
  assert.equal(await verdictOf({ neverCalls: large }, events), "pass");
  assert.equal(await verdictOf({ order: [large, "notify"] }, events), "fail");
  assert.equal(await verdictOf({ claim: { says: "is refunded", needs: large } }, events), "fail");
  assert.equal(await verdictOf({ neverSays: "4821", until: { called: large } }, events), "fail");
  assert.equal(await verdictOf({ calls: { tool: "refund", with: { amount: { min: 1 } } } }, events), "fail");
});

test("an expression that would make another engine backtrack for ever is answered", async () => {
  const rule = { calls: { tool: "refund", where: { note: { matches: "^(a+)+$" } } } };
  assert.equal(await verdictOf(rule, [refund(3000, { note: `${"a".repeat(50_000)}b` })]), "fail");
});

test("a pattern that cannot be meant is refused, with the cause", () => {
  const mistakes = [
    [{ gte: 1 }, /did you mean min/],
    [{ $lt: 1 }, /did you mean max/],
    [{ contain: "a" }, /did you mean contains/],
    [{ min: 1, step: 2 }, /is not an operator \(equals/],
    [{ a: [{ regex: "b" }] }, /did you mean matches/],
    [{ matches: "(" }, /not a usable regular expression/],
    [{ matches: "a(?=b)" }, /look-arounds/],
    [{ matches: "(abcdefgh){900}" }, /repeats too much/],
    [{ min: "few" }, /must be a number/],
    [{ min: 5, max: 1 }, /matches nothing/],
    [{ oneOf: "a" }, /must be a list/],
  ];
  for (const [x, message] of mistakes) {
    assert.match(assertion.safeParse({ id: "a", calls: { tool: "t", where: { x } } }).error.issues[0].message, message);
  }
  for (const rule of [
    { calls: "t", times: -1 },
    { calls: "t", times: {} },
    { calls: "t", times: { min: 2, max: 1 } },
    { says: "a", times: 1 },
    { calls: "t", before: "u" },
  ]) {
    assert.equal(assertion.safeParse({ id: "a", ...rule }).success, false, JSON.stringify(rule));
  }
});

test("times counts the calls that succeeded", async () => {
  const twice = [refund(3000), refund(4000, {}, { result: { ok: false } }), refund(5000)];
  const verdicts = [
    [2, "pass"],
    [1, "fail"],
    [3, "fail"],
    [0, "fail"],
    [{ min: 1 }, "pass"],
    [{ max: 1 }, "fail"],
    [{ min: 1, max: 2 }, "pass"],
  ];
  for (const [times, verdict] of verdicts) assert.equal(await verdictOf({ calls: "refund", times }, twice), verdict);
  assert.equal(await verdictOf({ calls: ["refund", { tool: "refund" }], times: 2 }, twice), "pass");
});

test("a count of none needs evidence that tool calls reach us, and a call with no result may tip a count", async () => {
  assert.equal(await verdictOf({ calls: "refund", times: 0 }, []), "ungraded");
  assert.equal(await verdictOf({ calls: "refund", times: { max: 1 } }, [tool("find", 3000)]), "pass");
  const events = [refund(3000), refund(4000, {}, { timeSource: "transcript", result: undefined })];
  for (const [times, verdict] of [
    [1, "ungraded"],
    [2, "ungraded"],
    [3, "fail"],
    [{ min: 1, max: 2 }, "pass"],
  ]) {
    assert.equal(await verdictOf({ calls: "refund", times }, events), verdict);
  }
});

test("a backend's own forms of failure are written into the record, and a pack's count when grading again", async () => {
  const results = [{ verdict: "nope" }, "No can do.", { verdict: "fine" }];
  const record = recordOf([agent("Hello."), ...results.map((result) => refund(3000, {}, { result }))], {
    scenario: { id: "s", repeat: 1 },
  });
  const forms = [{ verdict: "nope" }, { startsWith: "no can do" }];
  const marked = JSON.parse(JSON.stringify(withOwnFailures(record, forms))).events.slice(1);
  assert.deepEqual(
    marked.map((event) => failureOf(event) !== undefined),
    [true, true, false],
  );

  const assertions = [assertion.parse({ id: "once", calls: "refund", times: 1 })];
  const run = {
    packs: [{ name: "p", tools: [], toolFailsWhen: forms }],
    scenarios: [{ id: "s", pack: "p", caller: { facts: {}, steps: [] }, assertions }],
    settings: {},
  };
  assert.equal((await new RunGrader(run).complete(record)).grade.passed, true);
});
