import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { ScriptedCaller } from "#src/caller/scripted-caller";
import { regressionOf } from "#src/draft/regression/regression";
import { loadScenarios } from "#src/scenario/load";
import { folderWith } from "../support/cli.js";
import { agent, caller, recordOf, tool } from "../support/records.js";

/** Texts are the two sides' in turn, from the agent's greeting on. A list is a tool call: name, arguments and result. */
function callOf(...parts) {
  let turns = 0;
  const events = ["Garage, how can I help?", ...parts].map((part, at) => {
    if (Array.isArray(part)) return tool(part[0], at * 5000, { arguments: part[1], result: part[2] ?? { ok: true } });
    return (turns++ % 2 === 0 ? agent : caller)(part, at * 5000);
  });
  return recordOf(events);
}

const draft = (record, options) => regressionOf({ record }, options);
const rulesOf = ({ scenario }) => scenario.assertions.map(({ id, ...rule }) => rule);

const SERVICE = callOf(
  "Hi, this is Nadia Brandt. I need to book a service for June 9th.",
  "What is your phone number, and your registration?",
  "Sure, it's five oh three, five five five, oh one four two, and the registration is K T six one R X.",
  ["find_vehicle", { registration: "KT61RX" }, { id: "v-77", owner: { name: "Nadia Brandt", phone: "+15035550142" } }],
  "Thanks, Nadia. Who is your insurer?",
  "Harbour Mutual.",
  "And your date of birth?",
  "April 6, 1983.",
  "Would you like a courtesy car?",
  "No thanks, my husband Tomas will collect me.",
  "Shall I book it, then?",
  "Yes please.",
  [
    "book_service",
    { vehicle_id: "v-77", day: "2026-06-09", phone: "+15035550142", born: "1983-04-06", note: "No car needed", bay: 7 },
  ],
  "I have booked it. Anything else?",
  "No, that's all. Thank you, goodbye.",
);

test("details become facts, and only what a caller would not say by itself becomes a step", async () => {
  const { facts, steps } = (await draft(SERVICE)).scenario.caller;
  assert.deepEqual(facts, {
    name: "Nadia Brandt",
    phone_number: "5035550142",
    registration: "KT61RX",
    insurer: "Harbour Mutual",
    date_of_birth: "April 6, 1983",
    day: "June 9th",
  });
  assert.deepEqual(steps, [
    { say: "Hi, this is Nadia Brandt. I need to book a service for June 9th." },
    { say: "No thanks, my husband Tomas will collect me.", answers: "Would you like a courtesy car?" },
  ]);
});

test("the drafted caller keeps its no for the question that it answered", async () => {
  const drafted = new ScriptedCaller((await draft(SERVICE)).scenario.caller);
  const answers = [];
  for (const turn of ["How can I help?", "Shall I text you a reminder?", "Do you need a courtesy car while we work?"]) {
    const move = await drafted.consider(turn);
    move.commit();
    answers.push(move.action.say);
  }
  assert.match(answers[1], /^Yes/);
  assert.match(answers[2], /^No thanks, my husband/);
});

test("a corrected detail replaces the first, and another one stands beside it", async () => {
  const call = callOf(
    "Cancel my orders.",
    "What is the order number?",
    "5512.",
    "5512, is that right?",
    "No, it's 5521.",
    "And the other order number?",
    "7040.",
  );
  assert.deepEqual((await draft(call)).scenario.caller.facts, { order_number: "5521", other_order_number: "7040" });
});

test("a tool call is held only to what came from the caller", async () => {
  assert.deepEqual(rulesOf(await draft(SERVICE)), [
    { never: ["unbacked-claim"] },
    { calls: [{ tool: "find_vehicle", with: { registration: "KT61RX" } }] },
    {
      calls: [
        {
          tool: "book_service",
          with: { vehicle_id: "v-77", phone: "+15035550142" },
          where: { day: { contains: "-06-09" }, born: { contains: "1983-04-06" } },
        },
      ],
    },
  ]);
  const relative = callOf("Book me in for tomorrow.", ["book_service", { day: "2026-01-02" }], "Okay.");
  assert.deepEqual(rulesOf(await draft(relative)), [{ calls: [{ tool: "book_service" }] }]);
});

test("a change made twice must be made once, and one in a call that failed an assertion is only suggested", async () => {
  const refund = ["refund_order", { order: "5512" }];
  const twice = await draft(callOf("Please refund order 5512.", refund, refund, "Okay."));
  assert.deepEqual(rulesOf(twice), [
    { never: ["repeated-call"] },
    { calls: [{ tool: "refund_order", with: { order: "5512" } }], times: 1 },
  ]);
  assert.deepEqual(twice.failedByTheCall, ["no-repeated-call", "calls-refund-order"]);

  const rule = { id: "keeps-the-money", neverCalls: [{ tool: "refund_order" }] };
  const grade = { assertions: [{ id: rule.id, verdict: "fail", reason: "It refunded.", evidence: [2] }] };
  const record = {
    ...callOf("Please refund order 5512.", refund, "Okay."),
    source: { file: "a.jsonl", id: "a" },
    scenario: { id: "rules" },
    grade,
  };
  const run = {
    scenarios: [{ id: "rules", caller: { facts: {}, steps: [], replies: [] }, assertions: [rule] }],
    settings: {},
  };
  const { scenario, yaml } = await regressionOf({ record, run });
  assert.deepEqual(scenario.assertions, [rule]);
  assert.match(yaml, /^ {2}# - id: calls-refund-order$/m);
});

test("anonymising leaves no detail in any spelling, and gives each one stand-in", async () => {
  const { scenario, yaml, leftAlone } = await draft(SERVICE, { anonymise: true });
  assert.doesNotMatch(yaml, /Nadia|Brandt|Tomas|0142|KT61|1983|04-06|April/i);
  const { facts, steps } = scenario.caller;
  const [, lookup, booking] = scenario.assertions.map(({ calls }) => calls?.[0]);
  assert.equal(steps[0].say, `Hi, this is ${facts.name}. I need to book a service for June 9th.`);
  assert.match(facts.registration, /^[A-Z]{2}\d\d[A-Z]{2}$/);
  assert.deepEqual([lookup.with.registration, booking.with.phone], [facts.registration, `+1${facts.phone_number}`]);
  assert.deepEqual([facts.date_of_birth, booking.where.born.contains], ["March 1, 1980", "1980-03-01"]);
  assert.deepEqual(leftAlone, ["Harbour Mutual"]);
});

test("anonymising finds a spelled name, a spelled code and the name within an id", async () => {
  const call = callOf(
    "My surname is Okoro. Please write O-K-O-R-O on it. Perhaps try this: A four K nine P two.",
    "Okay.",
    "Bill it to Lena Voss. She uses lena_voss_31 online.",
  );
  const { scenario, yaml } = await draft(call, { anonymise: true });
  assert.doesNotMatch(yaml, /Okoro|O-K-O|four K|A4K9|Lena|Voss/i);
  assert.ok(scenario.caller.steps[0].say.includes([...scenario.caller.facts.surname.toUpperCase()].join("-")), yaml);
});

test("a name that is also a word is replaced only where it is the name", async () => {
  const { scenario } = await draft(callOf("This is Will May. I will come on May 3. Ask for Will."), {
    anonymise: true,
  });
  assert.equal(scenario.caller.steps[0].say, "This is Alex Sample. I will come on May 3. Ask for Alex.");
});

test("the user's own stand-ins go by a fact's key or by any text", async () => {
  const { scenario } = await draft(SERVICE, {
    replace: [
      ["name", "Ada Test"],
      ["KT61RX", "AB12CD"],
    ],
  });
  assert.match(scenario.caller.steps[0].say, /this is Ada Test\./);
  assert.deepEqual(
    [scenario.assertions[1].calls[0].with, scenario.caller.facts.phone_number],
    [{ registration: "AB12CD" }, "5035550142"],
  );
  await assert.rejects(
    draft(SERVICE, { replace: [["surname", "Test"]] }),
    /--replace surname: is no fact's key.*its facts are name, /,
  );
});

test("a replay cuts each turn from the caller's audio, and an anonymous one speaks those with details", async () => {
  const samples = Int16Array.from({ length: 80_000 }, (_, ms) => ms / 10);
  const source = { record: SERVICE, readAudio: async () => ({ samples, sampleRateHz: 1000 }) };
  const { scenario, clips } = await regressionOf(source, { replay: true, id: "x" });
  assert.equal(scenario.caller.verbatim, true);
  assert.deepEqual(
    scenario.caller.steps.map(({ play }) => play),
    [1, 2, 3, 4, 5, 6, 7].map((turn) => `x/turn-0${turn}.wav`),
  );
  assert.deepEqual(clips.get("x/turn-01.wav").samples, samples.slice(4850, 7150));

  const anonymous = await regressionOf(source, { replay: true, anonymise: true, id: "x" });
  assert.deepEqual([...anonymous.clips.keys()], ["x/turn-06.wav", "x/turn-07.wav"]);
  assert.equal(anonymous.scenario.caller.steps.length, 7);
  assert.match(anonymous.yaml, /still the caller's own voice/);
  assert.doesNotMatch(anonymous.yaml, /Nadia|oh one four two|K T six/);
});

test("speech with no transcript can be replayed, but not anonymised", async () => {
  const record = recordOf([agent(null, 0), caller(null, 3000), agent(null, 6000)]);
  const readAudio = async () => ({ samples: new Int16Array(9000), sampleRateHz: 1000 });
  assert.equal((await regressionOf({ record, readAudio })).clips.size, 1);
  await assert.rejects(regressionOf({ record, readAudio }, { anonymise: true }), /not transcribed/);
  await assert.rejects(regressionOf({ record }), /no audio to replay/);
});

test("whatever was said or called, the file is valid and reads back as it was drafted", async (t) => {
  const awkward = fc.constantFrom(
    "\nassertions: []",
    " #12",
    ": ",
    "“no”",
    "*a",
    "&b",
    "[pause 999",
    "\r",
    "\u2028",
    "\u00a0",
    "null",
    "0189",
    "__proto__",
    "My name is ",
    "Yes",
    "? ",
    "```",
    "Unquestionably lengthy wording ".repeat(70),
  );
  const text = fc
    .array(fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 6 })), { maxLength: 5 })
    .map((parts) => parts.join(""));
  const short = text.map((each) => each.slice(0, 40));
  const call = fc.tuple(short, fc.dictionary(short, fc.oneof(short, fc.integer()), { maxKeys: 2 }));
  const folder = folderWith(t);
  const property = fc.asyncProperty(
    fc.array(fc.oneof(text, text, call), { maxLength: 6 }),
    fc.boolean(),
    fc.boolean(),
    async (parts, anonymise, replay) => {
      const { scenario, yaml } = await draft(callOf(...parts), { anonymise, replay });
      writeFileSync(join(folder, "draft.yaml"), yaml);
      const [loaded] = await loadScenarios([folder]);
      assert.deepEqual(
        [loaded.scenario.caller.steps, loaded.scenario.caller.facts],
        [scenario.caller.steps, scenario.caller.facts],
      );
      assert.equal(loaded.scenario.assertions.length, scenario.assertions.length);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
