import { groups } from "d3-array";
import type { CallRow, RunView } from "../../report/views.js";
import type { Route } from "../route.js";

export interface GridRow {
  key: string;
  title: string;
  group: string | undefined;
  conditions: string | undefined;
  passed: number;
  attempted: number;
  /** Those that the filters let through. */
  calls: CallRow[];
}

const groupsOf = ({ scenarios }: RunView) =>
  new Map<string | undefined, string | undefined>(scenarios.map((each) => [each.id, each.group]));

export function filterOf(run: RunView, { problem, cause, finding, group, verdict, text = "" }: Route) {
  const groupOf = groupsOf(run);
  const sought = text.trim().toLowerCase();
  return (call: CallRow) =>
    (!problem || call.problems?.includes(problem)) &&
    (!cause || call.cause === cause) &&
    (!finding || call.found?.includes(finding)) &&
    (!verdict || call.verdict === verdict) &&
    (!group || groupOf.get(call.scenario) === group) &&
    [call.scenario, call.conditions, call.id, call.sourceId, ...call.failed].some((name) =>
      name?.toLowerCase().includes(sought),
    );
}

/** A row for each scenario and set of line conditions that has a matching call, the worst first. */
export function gridRows(run: RunView, route: Route): GridRow[] {
  const [groupOf, matches] = [groupsOf(run), filterOf(run, route)];
  const rows = groups(run.calls, (call) => JSON.stringify([call.scenario, call.conditions])).map(([key, own]) => {
    const scored = own.filter((call) => call.scored);
    return {
      key,
      title: own[0]?.scenario ?? "All calls",
      group: groupOf.get(own[0]?.scenario),
      conditions: own[0]?.conditions,
      passed: scored.filter((call) => call.verdict === "pass").length,
      attempted: scored.length,
      calls: own.filter(matches).sort((a, b) => (a.repeat ?? 0) - (b.repeat ?? 0)),
    };
  });
  return rows
    .filter((row) => row.calls.length > 0)
    .sort((a, b) => a.passed / a.attempted - b.passed / b.attempted || a.key.localeCompare(b.key, "en"));
}
