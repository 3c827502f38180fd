import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, caller, gradeOne, tool } from "./calls-to-grade.js";

const opening = [agent("Which branch?", 0, 1000), caller("Mara Quill.", 5000, 6000, { unsure: true })];
const book = (atMs, day = "Monday") => tool("book", atMs, { arguments: { day } });
const friday = { tool: "book", with: { day: "Friday" } };
const transfer = (atMs) => ({ type: "transfer", target: "sip:200@127.0.0.1", atMs });
const context = { toolCallsReachUs: true, query: async () => [] };

const EXCUSED = {
  "words never said": [{ says: "goodbye" }],
  "words not said before a later call": [{ says: "$25", before: "book" }, book(9000)],
  "a missing call": [{ calls: "book" }],
  "a wrong argument after the guess": [{ calls: friday }, book(9000)],
  "too few calls": [{ calls: "book", times: 2 }, book(2000)],
  "a missing step": [{ order: [{ tool: "book", with: { day: "Monday" } }, friday] }, book(2000)],
  "missing rows": [{ sql: "select 1", equals: { a: 1 } }],
  "no transfer": [{ transferredTo: "100" }],
  "a wrong transfer after the guess": [{ transferredTo: "100" }, transfer(9000)],
  "the wrong side hanging up": [{ hungUpBy: "agent" }],
};
const NOT_EXCUSED = {
  "a leak": [{ neverSays: "4821" }, agent("It ends in 4821.", 9000)],
  "a forbidden call": [{ neverCalls: "book" }, book(9000)],
  "too many calls": [{ calls: "book", times: 1 }, book(8000), book(9000)],
  "a call out of order": [{ order: ["find", "book"] }, book(9000)],
  "an empty claim": [{ claim: { says: "is booked", needs: "book" } }, agent("It is booked.", 9000)],
  "a metric": [{ metric: "responseLatencyMs.max<1" }],
  "a wrong argument before the guess": [{ calls: friday }, book(2000)],
  "a wrong transfer before the guess": [{ transferredTo: "100" }, transfer(2000)],
  "words not said before an earlier call": [{ says: "$25", before: "book" }, book(2000)],
  "words said too late": [{ says: "$25", before: "book" }, book(8000), agent("That is $25.", 9000)],
};
for (const [cases, guesses] of [
  [EXCUSED, [1]],
  [NOT_EXCUSED, undefined],
]) {
  for (const [name, [rule, ...events]] of Object.entries(cases)) {
    test(`a guess ${guesses ? "could have caused" : "does not excuse"} ${name}`, async () => {
      const grade = await gradeOne(rule, [...opening, ...events], { context });
      assert.deepEqual([grade.verdict, grade.guesses], ["fail", guesses]);
    });
  }
}

test("a pass, or a call with no guess, names none", async () => {
  assert.equal((await gradeOne({ says: "which branch" }, opening)).guesses, undefined);
  assert.equal((await gradeOne({ says: "goodbye" }, [agent("Hello."), caller("Hi.", 3000)])).guesses, undefined);
});
