import { createHash } from "node:crypto";
import { openDatabases } from "#src/database/databases";
import { loadScenarios } from "#src/scenario/load";
import { rehearseRiley } from "../../test/scenarios/rehearse.js";
import { PACK } from "./processes.js";

/**
 * For each set and each fault in `sizes`, the ids of that many scenarios in which the fault fires when they are
 * rehearsed in text. The rehearsal's verdict plays no part. For `none`, any scenario will do.
 */
export async function drawScenarios(sizes, sets, seed) {
  const scenarios = await loadScenarios([PACK]);
  const databases = await openDatabases();
  const samples = {};
  try {
    for (const set of sets) {
      samples[set] = {};
      for (const [fault, size] of Object.entries(sizes)) {
        const lot = ({ scenario }) => createHash("sha256").update([seed, set, fault, scenario.id].join()).digest();
        const ids = [];
        for (const loaded of scenarios.toSorted((a, b) => lot(a).compare(lot(b)))) {
          if (ids.length === size) break;
          const mayFire = fault === "none" || (await rehearseRiley(loaded, { fault }, { databases })).fired.length > 0;
          if (mayFire) ids.push(loaded.scenario.id);
        }
        samples[set][fault] = ids;
      }
    }
  } finally {
    await databases.close();
  }
  return samples;
}
