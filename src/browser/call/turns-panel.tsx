import type { Interval } from "../../record/intervals.js";
import { describe, isSlow, spanOf, type Wait } from "../../report/moments.js";
import { millis, plural } from "../format.js";
import { useReveal } from "../hooks.js";
import { Facts } from "../parts/facts.js";
import type { Inspection } from "./inspection.js";

const PHASES = { silence: "Silence", tools: "Tools running", filler: "Filler, until the real answer" };

/** Where the time went after each of the caller's turns. */
export function TurnsPanel({ call }: { call: Inspection }) {
  const { metrics } = call.record;
  if (call.waits.length === 0) return <p class="empty">The caller took no turn.</p>;
  const scaleMs = Math.max(1, ...call.waits.flatMap((wait) => phasesOf(call, wait).map(({ endMs }) => endMs)));
  const interruptions = metrics.interruptions.map(
    ({ yielded, stopMs }) => `${yielded ? "yielded after" : "talked on for"} ${millis(stopMs)}`,
  );
  const ignored = metrics.backchannels.filter(({ talkedThrough }) => talkedThrough).length;
  return (
    <>
      <p class="legend">
        {Object.entries(PHASES).map(([phase, name]) => (
          <span key={phase}>
            <i class={`phase ${phase}`} /> {name}
          </span>
        ))}
      </p>
      {call.waits.map((wait) => (
        <TurnRow key={wait.turn.event} call={call} wait={wait} scaleMs={scaleMs} />
      ))}
      <h3 class="section">Over the whole call</h3>
      <Facts
        facts={[
          ["Dead air", millis(metrics.deadAirMs)],
          ["Both talking", millis(metrics.talkOverMs)],
          ["On hold", millis(metrics.heldMs)],
          ["Agent cut in on", plural(metrics.agentInterruptions, "turn")],
          ["When interrupted", interruptions.join("; ") || undefined],
          [
            "Talked through",
            metrics.backchannels[0] && `${ignored} of ${plural(metrics.backchannels.length, "backchannel")}`,
          ],
        ]}
      />
    </>
  );
}

function TurnRow({ call, wait, scaleMs }: { call: Inspection; wait: Wait; scaleMs: number }) {
  const { turn } = wait;
  const said = call.record.events[turn.event];
  const phases = phasesOf(call, wait);
  const at = (ms: number) => `${(100 * Math.max(0, ms)) / scaleMs}%`;
  return (
    <button
      type="button"
      class="turn"
      aria-current={wait === call.wait}
      ref={useReveal<HTMLButtonElement>(wait === call.wait)}
      onClick={() => call.playWait(wait)}
    >
      <span class="preview">{said && describe(said)}</span>
      <span class="phases">
        {phases.map(({ kind, startMs, endMs }, nth) => (
          <i key={nth} class={`phase ${kind}`} style={{ left: at(startMs), width: at(endMs - Math.max(0, startMs)) }} />
        ))}
      </span>
      <b class={isSlow(turn) ? "slow" : undefined}>
        {turn.outcome === "answered" ? millis(turn.responseMs) : turn.outcome}
      </b>
      {phases.some(({ note }) => note) && (
        <small class="muted">{phases.flatMap(({ note }) => note ?? []).join(" · ")}</small>
      )}
    </button>
  );
}

interface Phase extends Interval {
  kind: keyof typeof PHASES;
  note?: string;
}

/** Times count from the end of the caller's turn. Each tool has its own bar, since the time between two is the agent's. */
function phasesOf({ record, waits }: Inspection, wait: Wait): Phase[] {
  const { responseMs, realAnswerMs } = wait.turn;
  const next = record.events[waits[waits.indexOf(wait) + 1]?.turn.event ?? -1];
  const untilMs = next ? spanOf(next).startMs : Infinity;
  const tools = record.events.flatMap((event): Phase[] => {
    if (event.type !== "tool" || event.timeSource === "post-call") return [];
    if (event.atMs < wait.startMs || event.atMs > untilMs) return [];
    const { startMs, endMs } = spanOf(event);
    const note = event.startMs === undefined ? event.name : `${event.name} ${millis(endMs - startMs)}`;
    return [{ kind: "tools", startMs: startMs - wait.startMs, endMs: endMs - wait.startMs, note }];
  });
  if (responseMs === null) return tools;
  const filler: Phase[] =
    realAnswerMs === null || realAnswerMs === responseMs
      ? []
      : [
          {
            kind: "filler",
            startMs: responseMs,
            endMs: realAnswerMs,
            note: `real answer after ${millis(realAnswerMs)}`,
          },
        ];
  return [{ kind: "silence", startMs: 0, endMs: responseMs }, ...filler, ...tools];
}
