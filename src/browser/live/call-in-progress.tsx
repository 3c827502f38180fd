import { useState } from "preact/hooks";
import type { CallEvent } from "../../record/events.js";
import { failureOf } from "../../record/tool-failure.js";
import { actorOf, describe, spanOf } from "../../report/moments.js";
import type { EventsSoFar } from "../../store/live-call.js";
import type { RunProgress } from "../../store/run-entry.js";
import { plain, seconds } from "../format.js";
import { useReveal, useTitle } from "../hooks.js";
import { Button } from "./button.js";
import { usePolled } from "./hooks.js";
import { useListening } from "./listen.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";

const POLL_MS = 400;
const MAX_RESULT_LENGTH = 300;

export function CallInProgress({ server, call }: { server: Server; call: RunProgress["calls"][number] }) {
  const { id, scenario, conditions, state, connectedMs, hasSound } = call;
  useTitle(scenario.id);
  const [listens, setListens] = useState(false);
  const problem = useListening(server, id, listens && state === "connected");
  const { data } = usePolled<EventsSoFar>(
    id,
    async ({ events, last } = { events: [], last: 0 }) => {
      const more = await server.get<EventsSoFar>(`v1/calls/${encodeURIComponent(id)}/live/events?after=${last}`);
      return { ...more, events: [...events, ...more.events] };
    },
    undefined,
    POLL_MS,
  );
  const events = (data?.events ?? []).toSorted((a, b) => spanOf(a).startMs - spanOf(b).startMs);
  return (
    <main>
      <header class="heading">
        <div>
          <h1>
            {scenario.id} <span class="muted">{[`#${scenario.repeat}`, conditions].join(" ")}</span>
          </h1>
          <p class="muted">
            In progress: {state === "connected" ? `on the line for ${Math.floor(connectedMs / 1000)} s` : state}
          </p>
        </div>
        {hasSound && (
          <Button disabled={state === "grading"} onClick={() => setListens(!listens)}>
            {listens ? "Stop listening" : "Listen"}
          </Button>
        )}
      </header>
      <Problem text={problem} />
      <section class="card" aria-label="Transcript">
        <h2>Transcript</h2>
        <div class="scrolls" role="log">
          {events.map((event, index) => (
            <Said key={`${event.type} ${spanOf(event).startMs}`} event={event} isLatest={index === events.length - 1} />
          ))}
        </div>
        {events.length === 0 && <p class="empty">Each turn shows here once it has ended.</p>}
      </section>
    </main>
  );
}

function Said({ event, isLatest }: { event: CallEvent; isLatest: boolean }) {
  const actor = actorOf(event);
  const result = event.type === "tool" ? plain(event.error ?? event.result).slice(0, MAX_RESULT_LENGTH) : "";
  return (
    <div ref={useReveal<HTMLDivElement>(isLatest)} class={`said ${actor}`}>
      <time>{seconds(spanOf(event).startMs)}</time>
      <span class="actor">{actor}</span>
      <span class="text">
        <bdi>{describe(event)}</bdi> {result && <bdi class="muted">→ {result}</bdi>}
        {event.type === "tool" && failureOf(event) !== undefined && <span class="tag fail">error</span>}
      </span>
    </div>
  );
}
