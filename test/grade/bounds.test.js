import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, gradeOne, tool } from "./calls-to-grade.js";

const verdictOf = async (rule, events) => (await gradeOne(rule, events)).verdict;
const fee = agent("There is a $25 fee.", 4000, 6000);
const cancel = (atMs, more) => tool("cancel", atMs, more);
const refused = (atMs) => cancel(atMs, { error: "no" });
const other = tool("find", 100);

/** The tool calls around the speech, then the verdicts of says before, says after, neverSays before and neverSays after. */
const CASES = {
  "the call follows": [[cancel(8000)], "pass", "fail", "fail", "pass"],
  "the call comes first": [[cancel(1000)], "fail", "pass", "pass", "fail"],
  "a refused call comes first": [[refused(1000), cancel(8000)], "fail", "fail", "fail", "pass"],
  "there is no such call": [[other], "pass", "fail", "fail", "pass"],
  "no tool call reaches us": [[], "ungraded", "ungraded", "ungraded", "ungraded"],
};
for (const [name, [calls, ...verdicts]] of Object.entries(CASES)) {
  test(`before and after, when ${name}`, async () => {
    const rules = ["says", "neverSays"].flatMap((rule) =>
      ["before", "after"].map((bound) => ({ [rule]: "$25", [bound]: "cancel" })),
    );
    assert.deepEqual(await Promise.all(rules.map((rule) => verdictOf(rule, [fee, ...calls]))), verdicts);
  });
}

test("both bounds hold together, and times too close to tell are ungraded", async () => {
  const between = { says: "$25", after: "find", before: "cancel" };
  assert.equal(await verdictOf(between, [other, fee, cancel(8000)]), "pass");
  assert.equal(await verdictOf(between, [fee, tool("find", 7000), cancel(8000)]), "fail");
  const close = [agent("The fee is $25.", 4000, 6000), cancel(6100, { timeSource: "received" })];
  assert.equal(await verdictOf({ says: "$25", before: "cancel" }, close), "ungraded");
});

test("a phrase said too late is quoted, and unheard speech outside the bounds raises no doubt", async () => {
  const late = await gradeOne({ says: "$25", before: "cancel" }, [cancel(1000), fee, agent(null, 7000)]);
  assert.equal(late.verdict, "fail");
  assert.match(late.reason, /before cancel was called \(at 1.00 s\). It said "There is a \$25 fee."/);
  assert.equal(await verdictOf({ neverSays: "$25", before: "cancel" }, [cancel(1000), fee, agent(null, 7000)]), "pass");
});
