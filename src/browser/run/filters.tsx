import { CAUSE_TEXT } from "../../report/causes.js";
import { foundKinds } from "../../report/findings.js";
import type { RunView } from "../../report/views.js";
import { VERDICTS } from "../parts/verdict.js";
import { hrefOf, type Route } from "../route.js";

/** The filters live in the address, so that a link and the Back button keep them. */
export function Filters({ run, route }: { run: RunView; route: Route }) {
  const set = (name: keyof Route, value: string) => location.replace(hrefOf({ ...route, [name]: value }));
  const occurring = new Set<string | null>(run.calls.map(({ cause }) => cause));
  const menus: [keyof Route, string[][]][] = [
    ["verdict", Object.entries(VERDICTS)],
    ["group", Object.keys(run.summary.groups).map((group) => [group, group])],
    ["cause", Object.entries(CAUSE_TEXT).flatMap(([cause, [name]]) => (occurring.has(cause) ? [[cause, name]] : []))],
    ["finding", foundKinds(run.summary).map(({ kind }) => [kind, kind])],
  ];
  return (
    <search class="filters">
      <input
        type="search"
        aria-label="Find"
        placeholder="Scenario, assertion or call id"
        value={route.text ?? ""}
        onInput={(event) => set("text", event.currentTarget.value)}
      />
      {menus.map(
        ([name, options]) =>
          options.length > 0 && (
            <select
              key={name}
              aria-label={name}
              value={route[name] ?? ""}
              onChange={(event) => set(name, event.currentTarget.value)}
            >
              <option value="">Any {name}</option>
              {options.map(([value, title]) => (
                <option key={value} value={value}>
                  {title}
                </option>
              ))}
            </select>
          ),
      )}
    </search>
  );
}
