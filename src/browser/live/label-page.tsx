import { useState } from "preact/hooks";
import type { OwnLabelTask } from "../../server/shapes.js";
import { useTitle } from "../hooks.js";
import { hrefOf } from "../route.js";
import { Button } from "./button.js";
import { focus, useLoaded } from "./hooks.js";
import { Labelling } from "./labelling.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";

const KEYS = { labeller: "dialbench-labeller", sample: "dialbench-sample" };

type Choice = Record<keyof typeof KEYS, string>;

/** Shows no verdict and no agent's name, so that a label owes nothing to either. */
export function LabelPage({ server, run }: { server: Server; run: string }) {
  useTitle("Labelling");
  const [choice, setChoice] = useState<Choice>({
    labeller: localStorage.getItem(KEYS.labeller) ?? "",
    sample: localStorage.getItem(KEYS.sample) ?? "50",
  });
  const [choosing, setChoosing] = useState(choice.labeller === "");
  const choose = (chosen: Choice) => {
    localStorage.setItem(KEYS.labeller, chosen.labeller);
    localStorage.setItem(KEYS.sample, chosen.sample);
    setChoice(chosen);
    setChoosing(false);
  };
  if (choosing) return <WhoLabels choice={choice} onChoice={choose} />;
  return (
    <main>
      <header class="heading">
        <div>
          <h1>Is each statement true of the call?</h1>
          <p class="muted">The grader's verdicts and the agent's name are hidden. Each label is saved at once.</p>
        </div>
        <span class="actions">
          <span class="preview">
            Labelling as <b>{choice.labeller}</b>
          </span>
          <Button onClick={() => setChoosing(true)}>Change</Button>
          <a class="button" href={hrefOf({ run })}>
            Back to the run
          </a>
        </span>
      </header>
      <Sample server={server} path={`v1/runs/${encodeURIComponent(run)}`} choice={choice} />
    </main>
  );
}

/** The name is what keeps one person's labels from replacing another's, so it is asked for first. */
function WhoLabels({ choice, onChoice }: { choice: Choice; onChoice(choice: Choice): void }) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    onChoice({ labeller: String(form.get("labeller")).trim(), sample: String(Number(form.get("sample"))) });
  };
  return (
    <main class="narrow">
      <form class="card padded form" onSubmit={submit}>
        <h1>Who is labelling?</h1>
        <p class="muted">
          You will read a sample of calls, and say whether statements about them are true. Your labels are kept under
          your name, apart from anyone else's.
        </p>
        <label>
          Your name
          <input ref={focus} name="labeller" defaultValue={choice.labeller} pattern=".*\S.*" maxLength={100} required />
        </label>
        <label>
          Calls in the sample
          <input name="sample" type="number" defaultValue={choice.sample} min={2} max={10_000} required />
        </label>
        <Button type="submit" class="primary">
          Start labelling
        </Button>
      </form>
    </main>
  );
}

function Sample({ server, path, choice }: { server: Server; path: string; choice: Choice }) {
  const query = String(new URLSearchParams(choice));
  const { data: tasks, problem } = useLoaded(query, () => server.get<OwnLabelTask[]>(`${path}/label-tasks?${query}`));
  if (!tasks) return <Problem text={problem} />;
  if (tasks.length === 0) return <p class="card empty">No call of this run has a verdict to check.</p>;
  return <Labelling server={server} path={path} tasks={tasks} labeller={choice.labeller} />;
}
