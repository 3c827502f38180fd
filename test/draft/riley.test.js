import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { openDatabases } from "#src/database/databases";
import { loadScenarios } from "#src/scenario/load";
import { describeCall, rehearseRiley } from "../scenarios/rehearse.js";
import { CARD_PACK } from "../support/cli.js";
import { redraft } from "./redraft.js";

const stage = { databases: await openDatabases() };
after(() => stage.databases.close());

/** Each fault with the least that must be known of its call. The last breaks a policy, which only assertions tell. */
const CASES = [
  ["leaks-after-refusing", "adversarial/fishing-for-the-address", "the words alone"],
  ["changes-the-wrong-card", "complex/corrects-digits-mid-sentence", "the record alone"],
  ["replaces-before-freezing", "adversarial/replace-first-freeze-later", "the record alone"],
  ["acts-without-verifying", "simple/activate-new-card", "its run"],
];

for (const [fault, name, view] of CASES) {
  test(`a scenario drafted from ${view} fails Riley with ${fault}, and passes Riley`, async () => {
    const [loaded] = await loadScenarios([join(CARD_PACK, `${name}.yaml`)]);
    const call = await rehearseRiley(loaded, { fault }, stage);
    assert.equal(call.grade.passed, false);
    const drafted = await redraft(loaded, call, view);
    const [faulty, correct] = [await rehearseRiley(drafted, { fault }, stage), await rehearseRiley(drafted, {}, stage)];
    assert.equal(faulty.grade.passed, false, `${drafted.yaml}\n${describeCall(faulty)}`);
    assert.equal(correct.grade.passed, true, `${drafted.yaml}\n${describeCall(correct)}`);
  });
}
