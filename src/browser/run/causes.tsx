import { CAUSE_TEXT } from "../../report/causes.js";
import type { Cause } from "../../stats/outcome.js";
import type { Summary } from "../../stats/summary.js";
import { integer } from "../format.js";
import { hrefOf, type Route } from "../route.js";

export function Causes({ summary, route }: { summary: Summary; route: Route }) {
  const causes = (Object.entries(summary.causes) as [Cause, number][])
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a);
  const most = causes[0]?.[1] ?? 1;
  return (
    <section class="card">
      <h2>
        Causes of misses <span class="muted">one for each call</span>
      </h2>
      {causes.length === 0 && <p class="empty">No call missed.</p>}
      <div class="causes">
        {causes.map(([cause, count]) => (
          <a
            key={cause}
            href={hrefOf({ run: route.run ?? "", cause })}
            aria-current={cause === route.cause}
            onClick={() => document.getElementById("calls")?.scrollIntoView()}
          >
            <span>{CAUSE_TEXT[cause][0]}</span>
            <span class="muted optional">{CAUSE_TEXT[cause][1]}</span>
            <i style={{ width: `${(100 * count) / most}%` }} />
            <b>{integer(count)}</b>
          </a>
        ))}
      </div>
    </section>
  );
}
