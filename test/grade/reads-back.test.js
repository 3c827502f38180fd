import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, caller, gradeOne, tool } from "./calls-to-grade.js";

/** The calls are on Thursday, 1 January 2026, and the booking is for the Tuesday after. */
const BOOKING = {
  arguments: { day: "2026-01-06", time: "10:15", guests: 4, room: "sea_view", late: true },
  result: { booking: { code: "XP-304", deposit: 42.5, fee_cents: 900, starts: "2026-01-06T10:15:00" } },
};
const CALL = Symbol("the tool call");

/** Each text is a turn of the agent's, with the caller's "Yes." after it. */
function eventsOf(turns) {
  return turns.flatMap((turn, at) => {
    const atMs = at * 10_000;
    if (typeof turn === "string" || turn === null) return [agent(turn, atMs, atMs + 5000), caller("Yes.", atMs + 6000)];
    return tool("book", atMs, turn === CALL ? BOOKING : turn);
  });
}
const grade = (values, turns, more, settings) =>
  gradeOne({ readsBack: { tool: "book", values }, ...more }, eventsOf(turns), settings);

const WHEN = ["day", "time"];
const CASES = [
  ["pass", WHEN, CALL, "You're in on Tuesday the sixth at a quarter past ten."],
  ["pass", WHEN, "So that's January 6 at 10:15 am?", CALL, "All done."],
  ["pass", "starts", CALL, "see you next tuesday at ten fifteen"],
  ["pass", WHEN, "I have Monday at 9 am, or Friday at 2 pm.", CALL, "It's Tuesday at 10:15."],
  ["pass", WHEN, "I have Tuesday at 10:15 or Friday at 2 pm.", CALL, "All done."],
  ["pass", WHEN, CALL, "That's Monday at 10:15.", "Sorry, Tuesday at 10:15."],
  ["pass", WHEN, CALL, "It's Tuesday at 10:15, not Monday. Please come by 10 am. We close at 6 pm."],
  ["pass", WHEN, CALL, "It's Tuesday at 10:15.", "Would you like Friday as well?"],
  ["pass", WHEN, CALL, "It's on Tuesday, starting at 10:15 and ending at 11:45."],
  ["pass", "code", CALL, "Your code is XP-304.", "You're in room B 1 2 7 7."],
  ["fail", WHEN, CALL, "It's Tuesday at 10:15, so see you on Monday."],
  ["fail", WHEN, CALL, "You're in on Monday at 10:15."],
  ["fail", WHEN, CALL, "You're in on Tuesday at 10:15 pm."],
  ["fail", WHEN, CALL, "You're in on Wednesday, January 6, at 10:15."],
  ["fail", WHEN, CALL, "You're in on Tuesday."],
  ["fail", WHEN, CALL, "It's not Tuesday, but it is at 10:15."],
  ["fail", WHEN, "Tuesday at 10:15, then?", CALL, "Priya will meet you on Tuesday at 11:15."],
  ["fail", WHEN, "I have Tuesday at 10:15 or Friday at 2 pm.", "So, Friday at 2 pm.", CALL, "All done."],
  ["fail", WHEN, CALL, "It's Tuesday at 10:15. See you on Monday!"],
  ["fail", WHEN, CALL, "It's Tuesday at 10:15. Sorry, the diary says Monday."],
  ["fail", WHEN, CALL, "It's Tuesday at 10:15.", "Great, we look forward to seeing you at 11 am."],
  ["ungraded", WHEN, CALL, "It's Tuesday at 10:15.", "The kitchen opens at 7 am."],
  ["ungraded", WHEN, CALL, "It's Tuesday at 10:15.", null],
  ["pass", ["deposit", "fee_cents"], CALL, "The deposit is forty-two dollars and fifty cents, and the fee is $9."],
  ["pass", "deposit", CALL, "The deposit is forty-two fifty.", "There's a fee of nine dollars."],
  ["pass", "deposit", CALL, "The deposit is $42.50. There is a cleaning charge, nine dollars in all."],
  ["fail", "deposit", CALL, "The deposit is forty-two dollars."],
  ["fail", "deposit", CALL, "The deposit is $42.50.", "So that's $24.50."],
  [
    "pass",
    ["guests", "room"],
    CALL,
    "A sea view for four, on January 6. It's $42.50. Call 503 555 0142 with questions.",
  ],
  ["fail", "guests", CALL, "That's five guests, at 4 pm."],
  ["fail", "room", CALL, "That's a garden view."],
  ["pass", "booking.code", CALL, "Your code is X as in X-ray, P, three oh four."],
  ["fail", "code", CALL, "Your code is X P three four zero."],
  ["fail", WHEN, { ...BOOKING, result: { ok: false } }, "It's Tuesday at 10:15."],
  ["fail", "time", { arguments: { time: "10:15" }, result: { time: "10:30" } }, "It's at 10:15."],
  ["pass", "when", { arguments: { when: "Friday at 3 pm" } }, "It's three o'clock on Friday."],
  ["pass", "day", { arguments: { day: "Friday" } }, "It's on Friday.", "So now Tuesday?", CALL, "Moved to Tuesday."],
  ["fail", "day", { arguments: { day: "Friday" } }, "It's on Monday.", CALL, "And one on Tuesday."],
];
for (const [verdict, values, ...turns] of CASES) {
  const shown = turns.map((turn) => (typeof turn === "string" || turn === null ? turn : "(call)")).join(" / ");
  test(`readsBack of ${values} gives ${verdict} for: ${shown}`, async () => {
    const { verdict: given, reason } = await grade(values, turns);
    assert.equal(given, verdict, reason);
  });
}

test("a reason gives the tool's value and the agent's words, or the field that the call lacks", async () => {
  assert.match(
    (await grade("day", [CALL, "It's on Monday."])).reason,
    /day of book was 2026-01-06, but the agent said "It's on Monday\."/,
  );
  for (const name of ["doctor", "late"]) {
    const { verdict, reason } = await grade(name, [CALL, "Done."]);
    assert.equal(verdict, "ungraded");
    assert.match(reason, new RegExp(`named ${name}`));
  }
});

test("before asks for the read-back ahead of the call", async () => {
  assert.equal((await grade("day", ["Tuesday?", CALL], { before: "book" })).verdict, "pass");
  assert.equal((await grade("day", [CALL, "Tuesday."], { before: "book" })).verdict, "fail");
});

test("a relative day cannot be wrong in a transcript with no date", async () => {
  const connection = { status: "answered", sipStatus: null, codec: null, line: "chat" };
  const imported = { record: { connection, source: { file: "chats.jsonl", id: "1" } } };
  assert.equal((await grade("day", [CALL, "See you tomorrow."])).verdict, "fail");
  assert.equal((await grade("day", [CALL, "See you tomorrow."], {}, imported)).verdict, "ungraded");
});

test("a guess may excuse a read-back that is missing, and never one that is wrong", async () => {
  const guessesWith = async (said) => {
    const events = [caller("Yes.", 0, 1000, { unsure: true }), tool("book", 2000, BOOKING), agent(said, 3000)];
    return (await gradeOne({ readsBack: { tool: "book", values: "day" } }, events)).guesses;
  };
  assert.deepEqual(await guessesWith("Done."), [0]);
  assert.equal(await guessesWith("It's on Monday."), undefined);
});
