import { useState } from "preact/hooks";
import type { CallEvent } from "../../record/events.js";
import { actorOf } from "../../report/moments.js";
import type { RunEntry, RunProgress } from "../../store/run-entry.js";
import { integer, plain, plural } from "../format.js";
import { hrefOf } from "../route.js";
import { ProgressBar } from "./bars.js";
import { Button } from "./button.js";
import { Confirmation } from "./confirmation.js";
import { useAction } from "./hooks.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";

const CALLS_SHOWN = 12;

export const statusOf = ({ stopping, status }: RunEntry) => (stopping ? "stopping" : status);

/** What stands above a run's page: its calls in progress or, once it has ended, what can be done with it. */
export function RunControls({ server, run }: { server: Server; run: RunProgress }) {
  return run.endedAt ? <EndedRun server={server} run={run} /> : <RunInProgress server={server} run={run} />;
}

function EndedRun({ server, run: { id, problem, progress, completion } }: { server: Server; run: RunProgress }) {
  const action = useAction(server);
  const [deleting, setDeleting] = useState(false);
  const save = () => action.run(() => server.download(`v1/runs/${id}/export`, `${id}.tar`));
  const remove = () => action.run(() => server.delete(`v1/runs/${id}`).then(() => location.replace(hrefOf({}))));
  return (
    <>
      <div class="actions">
        {completion !== null && (
          <a class="button" href={hrefOf({ label: id })}>
            Label assertions
          </a>
        )}
        <Button disabled={action.busy} onClick={save}>
          Export run folder
        </Button>
        <Button disabled={deleting} onClick={() => setDeleting(true)}>
          Delete
        </Button>
      </div>
      {deleting && (
        <Confirmation
          question={`This deletes the run's ${plural(progress.done, "call")}, with their recordings and labels.`}
          yes="Delete run"
          busy={action.busy}
          onYes={remove}
          onNo={() => setDeleting(false)}
        />
      )}
      <Problem text={action.error?.message ?? problem} />
    </>
  );
}

function RunInProgress({ server, run }: { server: Server; run: RunProgress }) {
  const action = useAction(server);
  const [shown, setShown] = useState(CALLS_SHOWN);
  const { id, progress, calls } = run;
  const minutes = calls.reduce((sum, { connectedMs }) => sum + connectedMs / 60_000, run.minutes);
  const cancel = () => action.run(() => server.post(`v1/runs/${id}/cancel`));
  return (
    <section class="card" aria-label="Progress">
      <div class="actions padded">
        <b>
          {integer(progress.done)} of {plural(progress.planned, "call")}
        </b>
        <ProgressBar progress={progress} />
        <span class="muted optional">{minutes.toFixed(1)} minutes used</span>
        <Button disabled={run.stopping || action.busy} onClick={cancel}>
          {run.stopping ? "Hanging up…" : "Cancel run"}
        </Button>
      </div>
      <Problem text={action.error?.message} />
      <ul class="on-air" aria-label="Calls in progress">
        {calls.slice(0, shown).map(({ id, scenario, conditions, state, connectedMs, latestEvent }) => (
          <li key={id}>
            <a class="preview" href={hrefOf({ run: run.id, call: id })}>
              {scenario.id} <span class="muted">{[`#${scenario.repeat}`, conditions].join(" ")}</span>
            </a>
            <time>{state === "connected" ? `${Math.floor(connectedMs / 1000)} s` : state}</time>
            {latestEvent && <Latest event={latestEvent} />}
          </li>
        ))}
        {calls.length === 0 && !run.stopping && <li class="muted">Waiting for a line</li>}
        {calls.length > shown && (
          <li>
            <Button onClick={() => setShown(Infinity)}>Show {calls.length - shown} more</Button>
          </li>
        )}
      </ul>
    </section>
  );
}

function Latest({ event }: { event: CallEvent }) {
  const who = actorOf(event);
  const what = () => {
    if (event.type === "tool") return `${event.name} ${plain(event.arguments)}`;
    if (event.type === "dtmf") return `presses ${event.digits}`;
    return event.type === "speech" ? event.text || "speaks" : event.type === "sound" ? event.kind : event.type;
  };
  return (
    <span class="preview latest">
      <span class={`tag ${who}`}>{who}</span> {what()}
    </span>
  );
}
