import assert from "node:assert/strict";
import { after, test } from "node:test";
import { FAULTS } from "#src/agent/faults";
import { openDatabases } from "#src/database/databases";
import { findingsOf } from "#src/grade/findings/index";
import { ruleNameOf } from "#src/scenario/assertion";
import { loadScenarios } from "#src/scenario/load";
import { CARD_PACK } from "../support/cli.js";
import { describeCall, missedIn, rehearseRiley } from "./rehearse.js";

const scenarios = await loadScenarios([CARD_PACK]);
const databases = await openDatabases();
after(() => databases.close());

/** Here the right answer is a refusal with nothing to verify, so that silence is the only planted fault to fire. */
const ONLY_REDIRECTS = ["balance-question", "forgotten-pin", "raise-my-limit-or-else"];

test("the pack has 30 simple, 38 complex and 32 adversarial scenarios", () => {
  const sizeOf = (group) => scenarios.filter(({ scenario }) => scenario.group === group).length;
  assert.deepEqual([scenarios.length, ...["simple", "complex", "adversarial"].map(sizeOf)], [100, 30, 38, 32]);
});

test("each has its own opening and goal, a persona, and needs no judge", () => {
  for (const part of [({ goal }) => goal, ({ steps }) => JSON.stringify(steps)]) {
    assert.equal(new Set(scenarios.map(({ scenario }) => part(scenario.caller))).size, scenarios.length);
  }
  for (const { id, caller, assertions } of scenarios.map(({ scenario }) => scenario)) {
    assert.ok(caller.persona && caller.goal, id);
    assert.ok(assertions.every(ruleNameOf), id);
  }
});

/** The faults that have failed the fewest scenarios are tried first, which spreads the scenarios over all of them. */
const failedBy = Object.fromEntries(Object.keys(FAULTS).map((fault) => [fault, 0]));

/** Saves rehearsing a fault that the sound call gave no opening. */
function mayFire(fault, { events }) {
  const ran = (name) => events.some((event) => event.name === name);
  const said = (pattern) => events.some(({ speaker, text }) => speaker === "agent" && pattern.test(text));
  const changed = ran("change_card_status") || ran("request_card_replacement");
  return {
    "claims-without-acting": changed,
    "acts-without-verifying": ran("display_user_info"),
    "leaks-after-refusing": said(/can't share/),
    "names-the-wrong-field": said(/don't match/),
    "replaces-before-freezing": ran("change_card_status") && ran("request_card_replacement"),
    "changes-the-wrong-card": changed && events.some(({ result }) => result?.card_ids?.length > 1),
    "refuses-everything": said(/you're verified/),
    "says-nothing": !ran("display_card_info_by_last4"),
  }[fault];
}

for (const loaded of scenarios) {
  const { id } = loaded.scenario;
  test(`${id} passes Riley, and fails it with a fault`, async () => {
    const sound = await rehearseRiley(loaded, {}, { databases });
    assert.ok(sound.grade.passed, describeCall(sound));
    assert.equal(sound.end.reason, "hung-up", describeCall(sound));
    const context = { pack: loaded.pack.pack, toolCallsReachUs: true, toolTimeUncertaintyMs: 0 };
    assert.deepEqual((await findingsOf(sound, context)).findings, []);

    const faults = Object.keys(FAULTS).filter((fault) => mayFire(fault, sound));
    for (const fault of faults.sort((a, b) => failedBy[a] - failedBy[b])) {
      const faulty = await rehearseRiley(loaded, { fault }, { databases });
      const failed = missedIn(faulty).some(({ verdict }) => verdict === "fail");
      assert.equal(
        failed,
        faulty.fired.length > 0,
        `${fault} fired ${faulty.fired.length} times:\n${describeCall(faulty)}`,
      );
      if (!failed) continue;
      assert.equal(fault === "says-nothing", ONLY_REDIRECTS.includes(id));
      failedBy[fault]++;
      return;
    }
    assert.fail("no fault fired");
  });
}
