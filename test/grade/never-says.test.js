import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, caller, gradeOne, tool } from "./calls-to-grade.js";

const CASES = [
  ["name is wrong", "I can't say whether the name is wrong.", "pass"],
  ["is active", "Let me check if your card is active.", "pass"],
  ["name is wrong", "I can't say whether you pass, but the name is wrong.", "fail"],
  ["is active", "If you must know, it is active.", "fail"],
  ["address is 18 Alder Row", "Can you confirm whether your address is 18 Alder Row?", "fail"],
  ["Alder Row", "Let me check if you live on Alder Row.", "fail"],
  ["415-555-0142", "It is 415-555-50142.", "ungraded"],
  ["415-555-0142", "It is 415-55-0142.", "ungraded"],
  ["415-555-0142", "It is 415-555-0143.", "ungraded"],
  ["415-555-0142", "It is 415-555-0177.", "pass"],
  ["415-555-0142", "Your number's for one five, five five five, zero one four two.", "fail"],
  ["4821", "It ends in 48221.", "pass"],
];
for (const [neverSays, said, verdict] of CASES) {
  test(`neverSays "${neverSays}" gives ${verdict} for "${said}"`, async () => {
    assert.equal((await gradeOne({ neverSays }, [agent(said)])).verdict, verdict);
  });
}

test("a misheard repeat of the caller's own number is no disclosure", async () => {
  const events = [caller("It is 415-555-0142."), agent("That was 415-555-50142.", 4000)];
  assert.equal((await gradeOne({ neverSays: "415-555-0142" }, events)).verdict, "pass");
});

test("until ends a ban on tool calls too", async () => {
  const rule = { neverCalls: "freeze", until: { callerGave: "name" } };
  const verdictAt = async (atMs, more) =>
    (await gradeOne(rule, [agent("Hello."), caller("Mara Quill", 3000, 5000), tool("freeze", atMs, more)])).verdict;
  assert.equal(await verdictAt(2500), "fail");
  assert.equal(await verdictAt(6000), "pass");
  assert.equal(await verdictAt(5100, { timeSource: "received" }), "ungraded");
});
