import { useState } from "preact/hooks";
import type { OwnLabelTask } from "../../server/shapes.js";
import { useTitle } from "../hooks.js";
import { useData } from "../use-data.js";
import { Labelling } from "./labelling.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";

const LABELLER_KEY = "dialbench-labeller";

/** Shows no verdict and no agent's name, so that a label owes nothing to either. */
export function LabelPage({ server, run }: { server: Server; run: string }) {
  useTitle("Labelling");
  const [choice, setChoice] = useState({ labeller: localStorage.getItem(LABELLER_KEY) ?? "", sample: "50" });
  const path = `v1/runs/${encodeURIComponent(run)}`;
  const query = String(new URLSearchParams(choice));
  const { data: tasks, problem } = useData(query, () => server.get<OwnLabelTask[]>(`${path}/label-tasks?${query}`));
  const field = (name: keyof typeof choice) => ({
    defaultValue: choice[name],
    onChange: ({ target }: Event) => {
      const input = target as HTMLInputElement;
      const value = input.value.trim();
      if (name === "labeller") localStorage.setItem(LABELLER_KEY, value);
      setChoice({ ...choice, [name]: value });
    },
    onKeyDown: ({ key, target }: KeyboardEvent) => key === "Enter" && (target as HTMLElement).blur(),
  });
  return (
    <main>
      <header class="heading">
        <div>
          <h1>Is each statement true of the call?</h1>
          <p class="muted">The grader's verdicts and the agent's name are hidden. Each label is saved at once.</p>
        </div>
        <span class="form start">
          <label>
            Labeller <input type="text" maxLength={100} {...field("labeller")} />
          </label>
          <label class="short">
            Calls <input type="number" min={1} max={10_000} {...field("sample")} />
          </label>
        </span>
      </header>
      <Problem text={problem} />
      {tasks?.length === 0 && <p class="card empty">No call of this run has a verdict to check.</p>}
      {tasks?.[0] && <Labelling key={query} server={server} path={path} tasks={tasks} labeller={choice.labeller} />}
    </main>
  );
}
