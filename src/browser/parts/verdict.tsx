import type { Verdict } from "../../report/views.js";
import { Icon } from "./icon.js";

export const VERDICTS = { pass: "Passed", fail: "Failed", ungraded: "Ungraded" };

export function Badge({ verdict }: { verdict: Verdict }) {
  return (
    <span class={`badge ${verdict}`}>
      <Icon name={verdict} />
      {VERDICTS[verdict]}
    </span>
  );
}

export function Mark({ verdict }: { verdict: Verdict }) {
  return (
    <span class={`mark ${verdict}`} role="img" aria-label={VERDICTS[verdict]}>
      <Icon name={verdict} />
    </span>
  );
}
