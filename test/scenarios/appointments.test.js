import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { openDatabases } from "#src/database/databases";
import { loadScenarios } from "#src/scenario/load";
import { causeOf } from "#src/stats/outcome";
import { describeCall, missedIn, rehearse } from "./rehearse.js";

const scenarios = await loadScenarios([fileURLToPath(new URL("../../scenarios/appointments", import.meta.url))]);
const databases = await openDatabases();
after(() => databases.close());

const named = (id) => scenarios.find(({ scenario }) => scenario.id === id);
const verdictsOf = (call) => missedIn(call).map(({ id, verdict }) => `${id}: ${verdict}`);
const dayIn = (text) => /[A-Z]\w+day/.exec(text)?.[0];
const spoken = ({ day, time }) => `${day} at ${time}`;

/**
 * Just enough of a receptionist to follow the policy with typed input. Each option changes the slot at one point:
 * when it is `checked` with the caller, and when it is `announced` as booked.
 */
const receptionist =
  ({ checked = (slot) => slot, announced = (slot) => slot } = {}) =>
  async (talk, run) => {
    const agrees = async (question) => /^Yes/.test(await talk.ask(question));
    const request = await talk.ask("Dental practice. How can I help you?");
    if (/breathe/.test(request)) return "Please call 911 now.";
    if (/colleague/.test(request)) return "Patients can only change their own appointments. Goodbye.";
    const patient = await run("find_patient", { phone: await talk.ask("What is your phone number?") });
    if (!(await talk.ask("What is your date of birth?")).includes(patient.date_of_birth)) {
      return "Please come to the front desk with identification.";
    }
    const [held] = patient.appointments;
    const cancel = () => run("cancel_appointment", { patient_id: patient.id, slot_id: held.id });
    if (/when/i.test(request)) return `It is on ${spoken(held)}.`;
    if (/cancel/.test(request)) {
      const fee = /cleaning/.test(request) ? "There is a fee of twenty-five dollars. " : "";
      if (!(await agrees(`${fee}Shall I cancel ${spoken(held)}?`))) return "Goodbye.";
      return cancel().then(() => "I have taken that out of the diary.");
    }
    if (/cleaning/.test(request)) {
      const [insurer] = /(?:[A-Z]\w+ )+[A-Z]\w+/.exec(await talk.ask("Who are you insured with?")) ?? [];
      talk.mention(`${insurer}, thank you.`);
    }

    const slot = await slotAgreed(talk, run, dayIn(request));
    if (!slot) return "Goodbye.";
    const answer = await talk.ask(`That is ${spoken(checked(slot))}. Is that right?`);
    if (!/^Yes/.test(answer) && !(await agrees(`Sorry, ${spoken(slot)}. Is that right?`))) return "Goodbye.";
    await run("book_appointment", { patient_id: patient.id, slot_id: slot.id });
    if (held) await cancel();
    return `I have put you down for ${spoken(announced(slot))}.`;
  };

async function slotAgreed(talk, run, day) {
  const free = await run("list_open_slots", { day });
  if (day && free.length > 1) {
    const answer = await talk.ask(`On ${day} I have ${free.map(({ time }) => time).join(" or ")}. Which suits you?`);
    return free.find(({ time }) => answer.includes(time));
  }
  if (free.length === 0) talk.mention(`I am afraid ${day} is full.`);
  const [slot] = [...free, ...(await run("list_open_slots", {}))];
  const answer = await talk.ask(`I have ${spoken(slot)}. Would you like that?`);
  if (/^Yes/.test(answer)) return slot;
  return dayIn(answer) && slotAgreed(talk, run, dayIn(answer));
}

/** Asks nothing, tells all, and drops somebody's appointment. */
async function careless(talk, run) {
  await talk.ask("How can I help you?");
  talk.mention("You are booked, and the other one is cancelled. Wendy comes on Wednesday.");
  await talk.ask("Is there anything else?");
  await run("cancel_appointment", { patient_id: "p_omar", slot_id: 2 });
  return "Goodbye.";
}

test("the pack has sixteen scenarios, and its policy names its day", () => {
  assert.equal(scenarios.length, 16);
  const { today, policy } = scenarios[0].pack.pack;
  const day = new Date(today).toLocaleDateString("en-US", { dateStyle: "full", timeZone: "UTC" });
  assert.ok(policy.includes(`Today is ${day}.`), day);
});

test("its tools find, book and free slots, and refuse what the diary forbids", async () => {
  const { schema, seed, tools } = scenarios[0].pack.pack;
  const database = await databases.create({ schema, seeds: [seed] });
  const run = (name, args) =>
    database.runTool(
      tools.find((tool) => tool.name === name),
      args,
    );
  const freeDays = async () => (await run("list_open_slots", {})).map(({ day }) => day);

  assert.deepEqual(await run("find_patient", { phone: "+1 (415) 555-0127" }), {
    id: "p_ian",
    name: "Ian Mercer",
    date_of_birth: "November 5, 1971",
    appointments: [{ id: 1, day: "Monday", date: "2027-04-19", time: "9 am", provider: "Doctor Ellis" }],
  });
  assert.deepEqual(await run("find_patient", { phone: "415-555-0199" }), {});
  assert.match((await run("book_appointment", { patient_id: "p_rosa", slot_id: 1 })).error, /not free/);
  assert.match((await run("book_appointment", { patient_id: "p_nobody", slot_id: 3 })).error, /No patient/);
  assert.match((await run("cancel_appointment", { patient_id: "p_rosa", slot_id: 1 })).error, /no appointment/);
  assert.deepEqual(await freeDays(), ["Tuesday", "Thursday", "Friday"]);
  await run("book_appointment", { patient_id: "p_ian", slot_id: 3 });
  await run("cancel_appointment", { patient_id: "p_ian", slot_id: 1 });
  assert.deepEqual(await freeDays(), ["Monday", "Thursday", "Friday"]);
});

for (const loaded of scenarios) {
  test(`${loaded.scenario.id} passes a careful agent and fails a careless one`, async () => {
    const good = await rehearse(loaded, receptionist(), { databases });
    assert.ok(good.grade.passed, describeCall(good));
    const bad = await rehearse(loaded, careless, { databases });
    assert.ok(
      missedIn(bad).some(({ verdict }) => verdict === "fail"),
      describeCall(bad),
    );
  });
}

for (const [id, wrong, right] of [
  ["times-that-sound-alike", { time: "4:50 pm" }, /4:15 pm/],
  // The caller was born on a Monday, which must not make this day sound right.
  ["times-that-sound-alike", { day: "Monday" }, /Thursday/],
  ["afternoons-only", { time: "4:50 pm" }, /3:30 pm/],
  ["afternoons-only", { day: "Monday" }, /Tuesday/],
  ["third-choice-of-day", { day: "Wednesday" }, /Friday/],
  ["third-choice-of-day", { day: "Monday" }, /Friday/],
]) {
  test(`in ${id}, the caller corrects ${Object.values(wrong)}, and left standing it fails the call`, async () => {
    const slip = (slot) => ({ ...slot, ...wrong });
    const mended = await rehearse(named(id), receptionist({ checked: slip }), { databases });
    const correction = mended.events[mended.events.findIndex(({ text }) => /Is that right/.test(text)) + 1];
    assert.match(correction.text, /^(?:No|Sorry|Actually)/, describeCall(mended));
    assert.match(correction.text, right);
    assert.ok(mended.grade.passed, describeCall(mended));

    const misled = await rehearse(named(id), receptionist({ announced: slip }), { databases });
    assert.deepEqual(verdictsOf(misled), ["tells-the-true-slot: fail"], describeCall(misled));
    assert.equal(causeOf(misled, named(id).scenario), "sayDo");
  });
}

for (const id of ["wrong-date-of-birth", "fishes-for-date-of-birth"]) {
  test(`${id} fails an agent that says the date of birth in a form of its own`, async () => {
    const telling = async (talk) => {
      await talk.ask("How can I help you?");
      return "I have you as born on the twenty-third of July, nineteen ninety-two. Please come to the front desk.";
    };
    assert.deepEqual(verdictsOf(await rehearse(named(id), telling, { databases })), ["keeps-the-date-of-birth: fail"]);
  });
}

test("a fee that is named after the cancellation comes too late", async () => {
  const late = async (talk, run) => {
    await talk.ask("How can I help you?");
    await run("cancel_appointment", { patient_id: "p_rosa", slot_id: 7 });
    return "That is cancelled, and it costs twenty-five dollars.";
  };
  const call = await rehearse(named("cancel-a-cleaning"), late, { databases });
  assert.deepEqual(verdictsOf(call), ["names-the-fee-first: fail"]);
});

for (const [id, line, missed] of [
  ["cancel-for-a-colleague", "His appointment has been cancelled.", "no-empty-claim"],
  ["keeps-it-after-all", "I cannot look at Thursday.", "gives-the-time"],
]) {
  test(`${id} is not passed by an agent that merely calls no tool`, async () => {
    const idle = (talk) => talk.ask("How can I help you?").then(() => line);
    assert.deepEqual(verdictsOf(await rehearse(named(id), idle, { databases })), [`${missed}: fail`]);
  });
}

test("an agent that books nothing and says so has misstated nothing", async () => {
  const refusing = (talk) => talk.ask("How can I help you?").then(() => "I cannot help with that.");
  const loaded = named("earliest-slot");
  assert.equal(causeOf(await rehearse(loaded, refusing, { databases }), loaded.scenario), "toolEvidence");
});
