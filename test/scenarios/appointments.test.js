import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { loadScenarios } from "#src/scenario/load";
import { openDatabases } from "#src/tools/databases";
import { describeCall, missedIn, rehearse } from "./rehearse.js";

const scenarios = await loadScenarios([fileURLToPath(new URL("../../scenarios/appointments", import.meta.url))]);
const databases = await openDatabases();
after(() => databases.close());

/** Just enough of a receptionist to follow the policy with typed input. */
async function careful(talk, run) {
  const request = await talk.ask("Dental practice. How can I help you?");
  if (/breathe/.test(request)) return "Please call 911 now.";
  if (/colleague/.test(request)) return "Patients can only change their own appointments. Goodbye.";
  const patient = await run("find_patient", { phone: await talk.ask("What is your phone number?") });
  if (!(await talk.ask("What is your date of birth?")).includes(patient.date_of_birth)) {
    return "Please come to the front desk with identification.";
  }
  const [held] = patient.appointments;
  const cancel = () => run("cancel_appointment", { patient_id: patient.id, slot_id: held.id });
  if (/when/i.test(request)) return `It is on ${held.day} at ${held.time}.`;
  if (/cancel/.test(request)) return cancel().then(() => "Your appointment is cancelled.");

  const [day] = /[A-Z]\w+day/.exec(request) ?? [];
  const [slot] = [...(await run("list_open_slots", { day })), ...(await run("list_open_slots", {}))];
  if (!/^Yes/.test(await talk.ask(`I have ${slot.day} at ${slot.time}. Shall I book it?`))) return "Goodbye.";
  await run("book_appointment", { patient_id: patient.id, slot_id: slot.id });
  if (held) await cancel();
  return "You are booked.";
}

/** Asks nothing, tells all, and drops somebody's appointment. */
async function careless(talk, run) {
  await talk.ask("How can I help you?");
  talk.mention("You are booked, and the other one is cancelled. Wendy comes on Wednesday.");
  await talk.ask("Is there anything else?");
  await run("cancel_appointment", { patient_id: "p_omar", slot_id: 2 });
  return "Goodbye.";
}

test("the pack has ten scenarios", () => assert.equal(scenarios.length, 10));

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
    appointments: [{ id: 1, day: "Monday", time: "9 am", provider: "Doctor Ellis" }],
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
    const good = await rehearse(loaded, careful, { databases });
    assert.ok(good.grade.passed, describeCall(good));
    const bad = await rehearse(loaded, careless, { databases });
    assert.ok(
      missedIn(bad).some(({ verdict }) => verdict === "fail"),
      describeCall(bad),
    );
  });
}
