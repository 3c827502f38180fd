import type { CallEvent } from "../../record/record.js";
import { failureOf } from "../../record/tool-failure.js";
import { actorOf, describe, hasNoResult, isSlow, spanOf } from "../../report/moments.js";
import { seconds } from "../format.js";
import { useReveal } from "../hooks.js";
import { usePlayer } from "../player.js";
import type { Inspection } from "./inspection.js";

const TONES: Record<string, string> = { error: "fail", unsure: "ungraded" };

export function Transcript({ call }: { call: Inspection }) {
  const { player, record } = call;
  const heard = usePlayer(player, () =>
    player.playing ? record.events.findLastIndex((event) => isAt(event, player.atMs)) : -1,
  );
  return (
    <section class="card" aria-label="Transcript">
      <h2>Transcript</h2>
      <div class="scrolls">
        {record.events.map((event, index) => (
          <Line key={index} call={call} event={event} index={index} heard={index === heard} />
        ))}
        {record.events.length === 0 && <p class="empty">Nothing was said.</p>}
      </div>
    </section>
  );
}

const isAt = (event: CallEvent, atMs: number) => spanOf(event).startMs <= atMs && atMs <= spanOf(event).endMs;

function Line({ call, event, index, heard }: { call: Inspection; event: CallEvent; index: number; heard: boolean }) {
  const actor = actorOf(event);
  const { startMs } = spanOf(event);
  const replied = call.waits.find(({ turn, endMs }) => turn.outcome === "answered" && endMs === startMs)?.turn;
  const outcome = call.waits.find(({ turn }) => turn.event === index)?.turn.outcome;
  const remarks = [
    event.type === "speech" && event.manner,
    event.type === "speech" && event.cutOff && "cut off",
    event.type === "speech" && event.unsure && "unsure",
    event.type === "tool" && hasNoResult(event) && "no result",
    event.type === "tool" && failureOf(event) !== undefined && "error",
    outcome !== "answered" && outcome,
  ].filter((remark) => typeof remark === "string");
  return (
    <button
      type="button"
      ref={useReveal<HTMLButtonElement>(heard || index === call.event)}
      class={`said ${actor} ${call.citedAs(index) ?? ""} ${heard ? "heard" : ""}`}
      aria-current={index === call.event}
      onClick={() => getSelection()?.isCollapsed !== false && call.playEvent(index)}
    >
      <time>{call.places[index]}</time>
      <span class="actor">{actor}</span>
      <span class="text">
        <bdi>{describe(event)}</bdi>
        {remarks.map((remark) => (
          <span key={remark} class={`tag ${TONES[remark] ?? ""}`}>
            {remark}
          </span>
        ))}
      </span>
      {actor === "agent" && replied && (
        <span class={isSlow(replied) ? "after slow" : "after"} title="Response latency">
          +{seconds(replied.responseMs)}
        </span>
      )}
    </button>
  );
}
