import type { Row } from "../../report/views.js";
import type { StoredScenario } from "../../stats/run-file.js";
import { Facts } from "../parts/facts.js";
import { Value } from "../parts/value.js";

export function ScenarioPanel({ scenario, hookFacts }: { scenario: StoredScenario; hookFacts: Row | undefined }) {
  const { persona, goal, facts } = scenario.caller;
  return (
    <>
      <Facts
        facts={[
          ["Pack", scenario.pack],
          ["Group", scenario.group],
          ["Persona", persona],
          ["Goal", goal],
        ]}
      />
      {Object.keys(hookFacts ?? facts).length > 0 && (
        <>
          <h3 class="section">What the caller knows</h3>
          <Value value={hookFacts ?? facts} />
        </>
      )}
      <h3 class="section">As it was run</h3>
      <pre>{JSON.stringify(scenario, null, 2)}</pre>
    </>
  );
}
