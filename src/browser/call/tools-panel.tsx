import type { ToolEvent } from "../../record/record.js";
import { failureOf } from "../../record/tool-failure.js";
import { hasNoResult, spanOf } from "../../report/moments.js";
import { millis, plural, seconds } from "../format.js";
import { useReveal } from "../hooks.js";
import { Value } from "../parts/value.js";
import type { Inspection } from "./inspection.js";

const NONE = {
  hosted: "The agent called no tool.",
  observed: "The agent reported no tool call.",
  none: "This agent's tool calls are not observed.",
};

const TIMED: Partial<Record<ToolEvent["timeSource"], string>> = {
  reported: "timed by the agent",
  received: "timed on receipt",
  "post-call": "timed from the platform's report",
};

export function ToolsPanel({ call }: { call: Inspection }) {
  const { events, agent, source } = call.record;
  if (!events.some(({ type }) => type === "tool"))
    return <p class="empty">{NONE[source && call.inText ? "hosted" : agent.tools]}</p>;
  return (
    <>
      {events.map(
        (event, index) =>
          event.type === "tool" && (
            <ToolCall
              key={index}
              event={event}
              place={call.inText ? `in ${call.places[index]}` : `at ${seconds(spanOf(event).startMs)}`}
              current={index === call.event}
            />
          ),
      )}
    </>
  );
}

function ToolCall({ event, place, current }: { event: ToolEvent; place: string; current: boolean }) {
  const timing = [
    place,
    hasNoResult(event) && "no result",
    event.startMs !== undefined && event.timeSource !== "transcript" && `took ${millis(event.atMs - event.startMs)}`,
    TIMED[event.timeSource],
    event.uncertaintyMs && `±${millis(event.uncertaintyMs)}`,
    event.retries && `asked ${plural(event.retries, "more time")}`,
  ];
  const parts = { Arguments: event.arguments, Result: event.result, Error: event.error };
  return (
    <article class="entry tool" aria-current={current} ref={useReveal<HTMLElement>(current)}>
      <h3>
        <code>{event.name}</code>
        {failureOf(event) !== undefined && <span class="tag fail">error</span>}
        <span class="muted">{timing.filter(Boolean).join(", ")}</span>
      </h3>
      {Object.entries(parts).map(
        ([name, value]) =>
          value !== undefined && (
            <div key={name} class="part">
              <h4>{name}</h4>
              <Value value={value} />
            </div>
          ),
      )}
    </article>
  );
}
