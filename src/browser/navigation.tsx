import type { ComponentChildren } from "preact";
import type { CallRow, RunView } from "../report/views.js";
import { useKeys } from "./hooks.js";
import { Icon } from "./parts/icon.js";
import { hrefOf, type Route } from "./route.js";
import { filterOf, gridRows } from "./run/grid-rows.js";

interface Props {
  route: Route;
  run: RunView | undefined;
  /** Names the first page, where that is not a run's. */
  home: string | undefined;
  /** They stand at the far end. */
  children?: ComponentChildren;
}

export function Navigation({ route, run, home, children }: Props) {
  const call = run?.calls.find(({ id }) => id === route.call);
  return (
    <nav class="top">
      <a class="brand" href={hrefOf({})}>
        <Icon name="logo" /> dialbench
      </a>
      <ol>
        {home && (
          <li>
            <a href={hrefOf({})}>{home}</a>
          </li>
        )}
        {run && (
          <li>
            <a href={hrefOf({ ...route, run: run.id, call: "" })}>{run.name}</a>
          </li>
        )}
        {call && <li aria-current="page">{call.sourceId ?? call.scenario ?? "call"}</li>}
      </ol>
      {run && call && <Misses route={{ ...route, run: run.id }} run={run} call={call} />}
      {children}
    </nav>
  );
}

/** Steps through the misses that the run's filters let through, in the order of its grid. */
function Misses({ route, run, call }: { route: Route; run: RunView; call: CallRow }) {
  // These filters ask for calls that need not have missed.
  const noun = route.problem || route.finding || route.verdict ? "Call" : "Miss";
  const passes = filterOf(run, route);
  const missed = (each: CallRow) => passes(each) && (noun === "Call" || each.cause !== null);
  const calls = gridRows(run, {}).flatMap((row) => row.calls);
  const at = calls.indexOf(call);
  const earlier = calls.slice(0, at).filter(missed);
  const later = calls.slice(at + 1).filter(missed);
  const [previous, next] = [earlier.at(-1), later[0]].map((to) => to && hrefOf({ ...route, call: to.id }));
  useKeys({ p: () => previous && location.assign(previous), n: () => next && location.assign(next) });
  if (!previous && !next) return null;
  return (
    <div class="misses">
      <span class="muted">
        {missed(call)
          ? `${noun} ${earlier.length + 1} of ${earlier.length + 1 + later.length}`
          : noun === "Miss"
            ? "Misses"
            : "Calls"}
      </span>
      <a class="control" href={previous} aria-label={`Previous ${noun.toLowerCase()}`} title="Previous (P)">
        <Icon name="previous" />
      </a>
      <a class="control" href={next} aria-label={`Next ${noun.toLowerCase()}`} title="Next (N)">
        <Icon name="next" />
      </a>
    </div>
  );
}
