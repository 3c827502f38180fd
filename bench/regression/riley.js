/** Drafts a scenario from each of Riley's calls, and places it again against Riley with the fault and without. */
import { FAULTS } from "#src/agent/faults";
import { openDatabases } from "#src/database/databases";
import { CARD_PACK, loadScenarios } from "#src/scenario/load";
import { redraft, VIEWS } from "../../test/draft/redraft.js";
import { describeCall, rehearseRiley } from "../../test/scenarios/rehearse.js";

export async function scoreRiley({ half, "per-fault": perFault }, count) {
  const scenarios = (await loadScenarios([CARD_PACK])).filter(
    (_, index) => half === undefined || index % 2 === Number(half),
  );
  const stage = { databases: await openDatabases() };
  const shown = (drafted, call) => `${drafted.yaml}\n${describeCall(call)}`;
  for (const loaded of scenarios) {
    const drafted = await redraft(loaded, await rehearseRiley(loaded, {}, stage), "the record alone");
    // The pack's own assertions say whether the drawn caller brought about what the written one did.
    const assertions = [...drafted.scenario.assertions, ...loaded.scenario.assertions.filter(({ until }) => !until)];
    for (const wording of ["standard", "alternative"]) {
      const again = await rehearseRiley(
        { ...drafted, scenario: { ...drafted.scenario, assertions } },
        { wording },
        stage,
      );
      count(
        `a correct call, placed again in Riley's ${wording} wording, ends the same`,
        again.grade.passed,
        shown(drafted, again),
      );
    }
  }
  for (const fault of Object.keys(FAULTS)) {
    let left = Number(perFault);
    // A stride that shares no factor with the pack's size spreads the sample over its groups.
    for (let at = 0; at < scenarios.length && left > 0; at++) {
      const loaded = scenarios[(at * 37) % scenarios.length];
      const call = await rehearseRiley(loaded, { fault }, stage);
      if (call.fired.length === 0) continue;
      left--;
      for (const view of VIEWS) {
        const drafted = await redraft(loaded, call, view);
        const [faulty, correct] = [
          await rehearseRiley(drafted, { fault }, stage),
          await rehearseRiley(drafted, {}, stage),
        ];
        count(
          `${fault}, from ${view}: fails it and passes Riley`,
          !faulty.grade.passed && correct.grade.passed,
          `faulty ${faulty.grade.passed}, correct ${correct.grade.passed}\n${shown(drafted, correct.grade.passed ? faulty : correct)}`,
        );
      }
    }
  }
  await stage.databases.close();
}
