import type { RunEntry } from "../../store/run-entry.js";

/** How much of some work is done, from 0 to 1. */
export function ShareBar({ share, name }: { share: number; name: string }) {
  return (
    <div class="progress" role="progressbar" aria-label={name} aria-valuenow={Math.round(100 * share)}>
      <i class="share" style={{ width: `${100 * share}%` }} />
    </div>
  );
}

export function ProgressBar({ progress: { planned, done, passed, active } }: Pick<RunEntry, "progress">) {
  const parts = { pass: passed, fail: done - passed, agent: active, left: planned - done - active };
  return (
    <div class="progress" role="progressbar" aria-label="Calls done" aria-valuenow={done} aria-valuemax={planned}>
      {Object.entries(parts).map(([tone, count]) => (
        <i key={tone} class={tone} style={{ flexGrow: count }} />
      ))}
    </div>
  );
}
