import type { AssertionGrade } from "../../record/record.js";
import { useReveal } from "../hooks.js";
import { Value } from "../parts/value.js";
import { Mark, VERDICTS } from "../parts/verdict.js";
import { breakable, Evidence } from "./evidence.js";
import { Findings } from "./findings.js";
import { Guesses } from "./guesses.js";
import type { Inspection } from "./inspection.js";

export function Assertions({ call }: { call: Inspection }) {
  const assertions = call.record.grade?.assertions ?? [];
  return (
    <section class="card" aria-label="Assertions">
      <h2>
        Assertions
        {assertions.length > 0 && (
          <span class="muted">
            {assertions.filter(({ verdict }) => verdict === "pass").length} of {assertions.length} passed
          </span>
        )}
      </h2>
      <div class="scrolls">
        <Guesses call={call} />
        {assertions.map((assertion) => (
          <Assertion key={assertion.id} call={call} assertion={assertion} />
        ))}
        {assertions.length === 0 && <p class="empty">Nothing was asserted of this call.</p>}
        <Findings call={call} />
      </div>
    </section>
  );
}

function Assertion({ call, assertion }: { call: Inspection; assertion: AssertionGrade }) {
  const open = assertion.id === call.assertion?.id;
  const { id: _, ...rule } = call.scenario?.assertions.find(({ id }) => id === assertion.id) ?? {};
  return (
    <div class={`assertion ${assertion.verdict}`} ref={useReveal<HTMLDivElement>(open)}>
      <button type="button" aria-expanded={open} onClick={() => call.openAssertion(assertion)}>
        <Mark verdict={assertion.verdict} />
        <b>{assertion.id}</b>
        {assertion.decidedBy === "judge" && <span class="tag">judge</span>}
        {assertion.disagreement && <span class="tag ungraded">rule disagrees</span>}
        {assertion.guesses?.length ? <span class="tag ungraded">after a guess</span> : null}
        {!open && <span class="preview muted">{assertion.reason}</span>}
      </button>
      {open && (
        <div class="finding">
          <p>{breakable(assertion.reason)}</p>
          {assertion.rule && (
            <p class="muted">
              By the rule, {VERDICTS[assertion.rule.verdict].toLowerCase()}: {assertion.rule.reason}
            </p>
          )}
          <Evidence call={call} indexes={assertion.evidence} />
          {Object.keys(rule).length > 0 && (
            <details>
              <summary>The assertion</summary>
              <Value value={rule} depth={1} />
            </details>
          )}
        </div>
      )}
    </div>
  );
}
