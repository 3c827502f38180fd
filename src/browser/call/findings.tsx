import { breakable, Evidence } from "./evidence.js";
import type { Inspection } from "./inspection.js";

export function Findings({ call }: { call: Inspection }) {
  const { findings = [] } = call.record;
  if (findings.length === 0) return null;
  return (
    <section class="findings" aria-label="Findings">
      <h3>
        Findings <span class="muted">with no assertion</span>
      </h3>
      {findings.map((finding, index) => (
        <div key={index} class="entry ungraded">
          <button type="button" aria-expanded={index === call.finding} onClick={() => call.openFinding(index)}>
            <span class="tag ungraded">{finding.kind}</span>
            {index !== call.finding && <span class="preview muted">{finding.reason}</span>}
          </button>
          {index === call.finding && (
            <div class="finding">
              <p>{breakable(finding.reason)}</p>
              <Evidence call={call} indexes={finding.evidence} />
            </div>
          )}
        </div>
      ))}
    </section>
  );
}
