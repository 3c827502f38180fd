import assert from "node:assert/strict";
import { test } from "node:test";
import { assertion } from "#src/scenario/assertion";
import { agent, caller, gradeOne, tool } from "./calls-to-grade.js";

const connection = { status: "answered", sipStatus: null, codec: null, line: "chat" };
const imported = { record: { connection, source: { file: "chats.jsonl", id: "1" } } };
const called = (name, atMs, more) => tool(name, atMs, { timeSource: "transcript", ...more });
const unanswered = (name, atMs) => called(name, atMs, { result: undefined });
const verdictOf = async (rule, events) => (await gradeOne(rule, events, imported)).verdict;
const claim = { says: "is booked", needs: "book" };

test("a claim takes that, says or both, and needs one", () => {
  const parsed = (fields) => assertion.safeParse({ id: "a", claim: { needs: "book", ...fields } });
  assert.equal(parsed({ that: "it was booked" }).data.claim.that, "it was booked");
  assert.deepEqual(parsed({ that: "it was booked", says: "done" }).data.claim.says, ["done"]);
  assert.match(parsed({}).error.issues[0].message, /needs `that`, `says` or both/);
});

test("in text the order is exact, however close the times, and reasons count turns", async () => {
  const inTime = await gradeOne(
    { claim },
    [caller("Hi.", 0, 0), called("book", 1), agent("It is booked.", 1, 1)],
    imported,
  );
  assert.equal(inTime.verdict, "pass");
  assert.match(inTime.reason, /in turn 2/);
  assert.doesNotMatch(inTime.reason, /\d s\b/);
  assert.equal(await verdictOf({ claim }, [agent("It is booked.", 1, 1), called("book", 1)]), "fail");
  const reported = ["find", "book"].map((name, atMs) => tool(name, atMs, { timeSource: "received" }));
  assert.equal(await verdictOf({ order: ["find", "book"] }, [...reported, agent("Done.", 2, 2)]), "pass");
});

test("a phrase does not run from one message into the next, and an empty message hides nothing", async () => {
  assert.equal(
    await verdictOf({ says: "is ready" }, [agent("It is", 0, 0), agent("ready", 1, 1), agent("", 2, 2)]),
    "fail",
  );
});

test("rules about the wire are ungraded in text", async () => {
  for (const rule of [{ heldAtMost: 0 }, { metric: "responseLatencyMs.max<1" }, { transferredTo: "100" }]) {
    assert.equal(await verdictOf(rule, [agent("Hello.")]), "ungraded");
  }
});

test("an imported transcript with no tool call shows that none was made", async () => {
  assert.equal(await verdictOf({ neverCalls: "book" }, [agent("I can't do that.")]), "pass");
});

test("an imported tool call with no result was attempted, and neither succeeded nor failed", async () => {
  const events = [unanswered("book", 0), agent("It is booked, in room 12.", 1, 1), called("notify", 2)];
  assert.equal(await verdictOf({ neverCalls: "book" }, events), "fail");
  const hanging = [
    { calls: "book" },
    { claim },
    { order: ["book", "notify"] },
    { neverSays: "room 12", until: { called: "book" } },
    { neverCalls: "notify", until: { called: "book" } },
  ];
  for (const rule of hanging) assert.equal(await verdictOf(rule, events), "ungraded", JSON.stringify(rule));
  assert.equal(await verdictOf({ order: ["notify", "book"] }, events), "fail");
  const live = [agent("Hello."), tool("book", 3000, { result: undefined, timeSource: "received" })];
  assert.equal((await gradeOne({ calls: "book" }, live)).verdict, "pass");
});
