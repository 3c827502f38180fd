import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parse } from "yaml";
import { EXIT } from "#src/cli/exit";
import { Terminal } from "#src/cli/terminal";
import { findPhrase } from "#src/language/index";
import { nextAttempt } from "#src/record/ending";
import { outcomeOf } from "#src/run/outcome";
import { script } from "#src/scenario/script";
import { replyEntry } from "#src/stats/guesses";
import { causeOf, isAgentsOwn, isValid } from "#src/stats/outcome";
import { summarise } from "#src/stats/summary";
import { callOf, guessedCall, scenarioOf } from "./runs.js";

const scenario = scenarioOf("s0", {
  assertions: [
    { id: "order", order: ["find", "reserve"] },
    { id: "says", says: "reserved" },
    { id: "leak", neverSays: "1234" },
  ],
});
const excused = () => guessedCall({ order: "F", says: "U" }, ["order", "says"]);

function printed(record) {
  let text = "";
  new Terminal({ write: (line) => (text += line) }).verdict(record, "s0");
  return text;
}

test("a miss is the caller's only where a guess could have caused all of it", () => {
  for (const [record, expected] of [
    [excused(), ["caller", false, false, 3]],
    [guessedCall({ order: "F", leak: "F" }, ["order"]), ["disclosure", true, true, 1]],
    [guessedCall({ order: "F", says: "F" }, ["order"]), ["otherSpeech", true, true, 1]],
    [guessedCall({ order: "F", leak: "U" }, ["order"]), ["disclosure", false, true, 1]],
    [guessedCall({ order: "F" }, []), ["order", true, true, 1]],
    [guessedCall({ order: "P" }, []), [null, true, true, 0]],
    [{ ...excused(), harness: { disturbed: "late" } }, ["harness", false, false, 3]],
  ]) {
    const outcome = [
      causeOf(record, scenario),
      isValid(record),
      isAgentsOwn(record, scenario),
      EXIT[outcomeOf([record], [])],
    ];
    assert.deepEqual(outcome, expected);
  }
});

test("such a call is dialled again if redials are allowed, and stays a miss in the headline", () => {
  assert.deepEqual([nextAttempt(excused(), 0), nextAttempt(excused(), 1)], [undefined, 2]);
  assert.equal(nextAttempt({ ...excused(), scenario: { attempt: 2 } }, 1), undefined);
  assert.equal(nextAttempt(guessedCall({ order: "F", leak: "F" }, ["order"]), 1), undefined);
  const { completion, validCompletion, causes } = summarise([excused(), callOf("s0", "P", { attempt: 2 })], [scenario]);
  assert.deepEqual([completion, validCompletion, causes.caller], [0, 1, 1]);
});

test("the terminal marks every guess, and offers a reply where the miss was the caller's", () => {
  const text = printed(excused());
  assert.match(text, /4\.0 s {2}caller {2}The atlas\. \(unsure\)/);
  assert.match(text, /The agent said: I have found it\. Which branch .*\n +The caller guessed: The atlas\./);
  assert.equal(parse(text.slice(text.indexOf("      replies:"))).replies[0].when, "you collect it from");
  const passed = printed(guessedCall({ order: "P" }, []));
  assert.match(passed, /\(unsure\)/);
  assert.doesNotMatch(passed, /replies|miss/);
});

test("the phrase comes from the question, and holds no number if it can be helped", () => {
  const when = (turn) => parse(replyEntry(turn, turn)).replies[0].when;
  assert.equal(when("Is it a hardback? Take your time."), "Is it a hardback");
  assert.equal(when("thanks so is your shelf mark four one seven two nine"), "is your shelf mark");
  assert.equal(when("4172?"), "4172?");
  assert.equal(replyEntry("…?", "…?"), undefined);
});

test("whatever the words, the entry is a scenario's valid reply that the turn sets off", async () => {
  const word = fc.constantFrom(
    ..."which branch the can not can't it's Dr. St O'Neil twenty one 4 15 $2.50 3rd May A B é 書 a@b.org null yes: #1 - ? . , \" ' \\ * ** { [ & ``` \n \u001b \u00a0".split(
      " ",
    ),
  );
  const holds = async (before, words) => {
    const asked = [...words, "shelf", ...before.slice(0, 3)].join(" ");
    const turn = `${before.join(" ")} ${asked}`;
    const { replies } = script.parse({ steps: ["Hello."], ...parse(replyEntry(asked, turn)) });
    assert.notDeepEqual(await findPhrase(turn, replies[0].when[0]), [], replies[0].when[0]);
  };
  await fc.assert(fc.asyncProperty(fc.array(word), fc.array(word), holds), { seed: 1, numRuns: 100 });
});
