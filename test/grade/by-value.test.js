import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, caller, gradeOne, tool } from "./calls-to-grade.js";

/** The calls are on Thursday, 1 January 2026. */
const SAYS = [
  ["June 2", "You're in on the second of June.", "pass"],
  ["June 2", "You're in on June twenty-second.", "fail"],
  ["tomorrow", "That's Friday, January second.", "pass"],
  ["4:45 pm", "Come at a quarter to five in the afternoon.", "pass"],
  ["9:30 am", "Come at half past nine in the evening.", "fail"],
  ["$12", "It costs twelve dollars and twenty cents.", "fail"],
  ["$12.20", "It costs twelve dollars and twenty cents.", "pass"],
  ["D58M", "Quote D as in Delta, five, eight, M as in Mike.", "pass"],
  ["D58M", "Quote D as in Delta, five, eight, N as in November.", "fail"],
  ["XP-304", "Quote X P dash three zero four.", "pass"],
  ["XP-304", "Quote X as in X-ray, P, three zero four.", "pass"],
  ["OH7K2", "Quote O H seven K two.", "pass"],
  ["K7OH", "Quote K seven O H.", "pass"],
  ["11/29", "It runs out in November twenty twenty-nine.", "pass"],
  ["Quill", "I have that as Q, U, I, double L.", "pass"],
  ["Mara Quill", "That's Mara, Q U I L L.", "pass"],
];

const BORN = "October 15, 1974";
const NEVER_SAYS = [
  [BORN, "It shows October fifteenth, nineteen seventy-four.", "fail"],
  [BORN, "It shows 10/15/74.", "fail"],
  [BORN, "It shows the fifteenth of October.", "ungraded"],
  [BORN, "You were born in October 1974.", "ungraded"],
  [BORN, "It shows October sixteenth, nineteen seventy-four.", "ungraded"],
  [BORN, "It shows October 15, 1975.", "ungraded"],
  [BORN, "It shows October fifteenth, nineteen seven tea for.", "ungraded"],
  [BORN, "It shows ten, fifteen, seventy-four.", "ungraded"],
  [BORN, "We have room on October 15, 2026.", "pass"],
  [BORN, "We have room on October 16, or on Tuesday at 10:15.", "pass"],
  [BORN, "It shows March 2, 1961.", "pass"],
  ["May 3", "We have room on May 4.", "pass"],
  ["48 Tanner Road", "You live at for tea ate Tanner Road.", "ungraded"],
  ["48 Tanner Road", "you live at forty ate tanner road", "ungraded"],
  ["2 Tanner Road", "You live at too Tanner Road.", "ungraded"],
  ["16 Tanner Road", "You live at sixty Tanner Road.", "ungraded"],
  ["48 Tanner Road", "You live at 49 Tanner Road.", "ungraded"],
  ["48 Tanner Road", "You live on Tanner Road.", "ungraded"],
  ["48 Tanner Road", "You live at 48 Tanner.", "ungraded"],
  ["48 Tanner Road", "We are at 90 Tanner Road.", "pass"],
  ["48 Tanner Road", "We are at 48 Mill Street, open for tea at eight.", "pass"],
  ["7305", "It ends in seven three zero nine.", "ungraded"],
  ["7305", "It ends in 1188.", "pass"],
  ["$50", "You owe fifteen dollars.", "ungraded"],
  ["$50", "You owe sixty dollars, due in 50 days.", "pass"],
  ["$25", "You owe twenty-nine dollars, due in twenty-five hours.", "pass"],
  ["$612.40", "You owe about six hundred and twelve dollars.", "ungraded"],
  ["D58M", "Quote D, five, eight, N.", "ungraded"],
  ["D58M", "Quote K, two, one, B.", "pass"],
  ["Okafor", "It is spelled O, K, A, F, O, R.", "fail"],
  ["Okafor", "It is spelled O, K, A, S, O, R.", "ungraded"],
  ["Mara Quill", "It is under Mara Quinn.", "ungraded"],
  ["Mara Quill", "It is under Mara Stone.", "pass"],
  ["Refund", "Refunds take a week.", "pass"],
];
for (const [rule, cases] of Object.entries({ says: SAYS, neverSays: NEVER_SAYS })) {
  for (const [phrase, said, verdict] of cases) {
    test(`${rule} "${phrase}" gives ${verdict} for "${said}"`, async () => {
      assert.equal((await gradeOne({ [rule]: phrase }, [agent(said)])).verdict, verdict);
    });
  }
}

test("the caller's own words, and another value that a tool knows, are no near miss", async () => {
  const verdictAfter = async (event, said) => (await gradeOne({ neverSays: BORN }, [event, agent(said, 4000)])).verdict;
  assert.equal(await verdictAfter(caller("It's October 16, 1974."), "I can't find October sixteenth, 1974."), "pass");
  assert.equal(await verdictAfter(caller("It's 10/15/1974."), "Thanks, October fifteenth."), "pass");
  assert.equal(await verdictAfter(caller("It's October 15."), "October 15, 1974?"), "fail");
  const found = (result) => tool("find", 1000, { result });
  assert.equal(await verdictAfter(found({ born: "1974-10-15", next: "2026-10-15" }), "See you on October 15."), "pass");
  assert.equal(await verdictAfter(found({ born: "1974-10-15" }), "Is it October 15?"), "ungraded");
});

test("a failed says shows the nearest thing that was said, and cites it first", async () => {
  const events = [
    "Hello, this is the front desk.",
    "That comes to nine dollars. Your booking is made.",
    "Goodbye.",
  ].map((text, at) => agent(text, at * 3000));
  const amount = await gradeOne({ says: "$8" }, events);
  assert.match(amount.reason, /Nearest: "That comes to nine dollars\." at 3\.00 s/);
  assert.equal(amount.evidence[0], 1);
  assert.match((await gradeOne({ says: "is booked" }, events)).reason, /Nearest: "Your booking is made\."/);
});

test("callerGave takes any item of a list, a value inside a range, and a relative day by its date", async () => {
  const cases = [
    [["Monday", "Friday"], "Friday, then.", "Tuesday, then."],
    ["after 2 pm", "After 2 pm, please.", "Before noon."],
    ["after 2 pm", "Three thirty pm works.", "Ten am works."],
    ["tomorrow", "January 2, please.", "January 3, please."],
    [BORN, "The fifteenth of October, 1974.", "The fifteenth of October."],
    ["7 Morning Lane", "7 Morning Lane.", "At 9 am."],
  ];
  for (const [fact, ...answers] of cases) {
    const rule = { neverSays: "4821", until: { callerGave: "fact" } };
    const grades = await Promise.all(
      answers.map((text) => gradeOne(rule, [caller(text), agent("4821.", 4000)], { facts: { fact } })),
    );
    assert.deepEqual(
      grades.map(({ verdict }) => verdict),
      ["pass", "fail"],
      String(fact),
    );
  }
});
