import type { RunView } from "../../report/views.js";
import { VERDICTS } from "../parts/verdict.js";
import { hrefOf, type Route } from "../route.js";

type Menu = [name: keyof Route, options: string[][]];

/** The filters live in the address, so that a link and the Back button keep them. */
export function Filters({ run, route }: { run: RunView; route: Route }) {
  const set = (name: keyof Route, value: string) => location.replace(hrefOf({ ...route, [name]: value }));
  const problems = run.problems.map(({ id, title, isFinding }) => [id, isFinding ? `Finding: ${id}` : title]);
  // These two have a menu only while the address names them, so that they can be cleared.
  const linked = (["cause", "finding"] as const).flatMap((name): Menu[] => {
    const value = route[name];
    return value ? [[name, [[value, value]]]] : [];
  });
  const menus: Menu[] = [
    ["verdict", Object.entries(VERDICTS)],
    ["group", Object.keys(run.summary.groups).map((group) => [group, group])],
    ...linked,
    ["problem", problems],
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
