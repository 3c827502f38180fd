import { useState } from "preact/hooks";
import type { AgentEntry, PackEntry } from "../../server/shapes.js";
import type { RunEntry } from "../../store/run-entry.js";
import { plural } from "../format.js";
import { hrefOf } from "../route.js";
import { Button } from "./button.js";
import { Confirmation } from "./confirmation.js";
import { useAction } from "./hooks.js";
import { Problem } from "./problem.js";
import { Refusal, type Server } from "./server.js";

export function StartForm({ server, agents, packs }: { server: Server; agents: AgentEntry[]; packs: PackEntry[] }) {
  const [form, setForm] = useState({
    ...{ agent: agents[0]?.name ?? "", pack: packs[0]?.name ?? "", only: "" },
    ...{ repeat: "1", concurrency: "4", maxMinutes: "" },
  });
  const start = useAction(server);
  // The server asks once before it spends money, and says how much. The answer holds only for the form as it was.
  const [asked, setAsked] = useState<{ form: typeof form; question: string }>();
  if (agents.length === 0) {
    return (
      <p class="card empty">
        This server has no agent to call. Start it with <code>--agent FILE</code>.
      </p>
    );
  }

  const field = (name: keyof typeof form) => ({
    value: form[name],
    onInput: ({ target }: Event) => {
      start.forget();
      setForm({ ...form, ...(name === "pack" && { only: "" }), [name]: (target as HTMLInputElement).value });
    },
  });
  const scenarios = packs.find(({ name }) => name === form.pack)?.scenarios ?? [];
  const groups = [...new Set(scenarios.flatMap(({ group }) => group ?? []))];
  const chosen = scenarios.filter(({ id, group }) => ["", id, group].includes(form.only));
  const calls = plural(chosen.length * Number(form.repeat), "call");
  const question = asked?.form === form ? asked.question : undefined;
  const place = (confirm: boolean) =>
    start.run(async () => {
      const { agent, pack, only, repeat, concurrency, maxMinutes } = form;
      try {
        const { id } = await server.post<RunEntry>("v1/runs", {
          ...{
            agent,
            pack,
            confirm,
            only: only ? [only] : [],
            repeat: Number(repeat),
            concurrency: Number(concurrency),
          },
          maxMinutes: maxMinutes ? Number(maxMinutes) : undefined,
        });
        const left = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
        location.assign(hrefOf({ run: id }));
        await left;
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 409)) throw error;
        setAsked({ form, question: `${error.message}.` });
      }
    });
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (!question) place(false);
  };
  const options = (names: string[]) =>
    names.map((name) => (
      <option key={name} value={name}>
        {name}
      </option>
    ));
  return (
    <form class="card padded form start" aria-label="Start a run" onSubmit={submit}>
      <label>
        Agent <select {...field("agent")}>{options(agents.map(({ name }) => name))}</select>
      </label>
      <label>
        Pack <select {...field("pack")}>{options(packs.map(({ name }) => name))}</select>
      </label>
      <label>
        Scenarios
        <select {...field("only")}>
          <option value="">All {scenarios.length}</option>
          {groups.length > 0 && <optgroup label="A group">{options(groups)}</optgroup>}
          <optgroup label="One scenario">{options(scenarios.map(({ id }) => id))}</optgroup>
        </select>
      </label>
      <label class="short">
        Repeats <input type="number" min={1} max={1000} required {...field("repeat")} />
      </label>
      <label class="short">
        At once <input type="number" min={1} max={1000} required {...field("concurrency")} />
      </label>
      <label class="short">
        Max minutes <input type="number" min={0.01} step="any" {...field("maxMinutes")} />
      </label>
      <Button type="submit" class="primary" disabled={start.busy || question !== undefined}>
        Place {calls}
      </Button>
      {question && (
        <Confirmation
          question={question}
          yes={`Confirm ${calls}`}
          busy={start.busy}
          onYes={() => place(true)}
          onNo={() => setAsked(undefined)}
        />
      )}
      <Problem text={start.error?.message} />
    </form>
  );
}
