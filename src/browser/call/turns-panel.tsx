import type { Turn } from "../../record/record.js";
import { millis, plural, seconds } from "../format.js";
import { useReveal } from "../hooks.js";
import { Facts } from "../parts/facts.js";
import type { Inspection } from "./inspection.js";
import { describe, isSlow, type Wait } from "./moments.js";

const PHASES = { silence: "Silence", tools: "Tools running", filler: "Filler, until the real answer" };

const reachOf = (turn: Turn) => Math.max(turn.responseMs ?? 0, turn.realAnswerMs ?? 0, turn.toolEndMs ?? 0);

/** Where the time went after each of the caller's turns. */
export function TurnsPanel({ call }: { call: Inspection }) {
  const { metrics } = call.record;
  if (call.waits.length === 0) return <p class="empty">The caller took no turn.</p>;
  const scaleMs = Math.max(1, ...metrics.turns.map(reachOf));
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
  const phases: [keyof typeof PHASES, number | null, number | null][] = [
    ["silence", 0, turn.responseMs],
    ["filler", turn.responseMs, turn.realAnswerMs === turn.responseMs ? null : turn.realAnswerMs],
    ["tools", turn.toolStartMs ?? turn.toolEndMs, turn.toolEndMs],
  ];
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
        {phases.map(
          ([phase, fromMs, toMs]) =>
            fromMs !== null &&
            toMs !== null && (
              <i
                key={phase}
                class={`phase ${phase}`}
                style={{ left: at(fromMs), width: at(toMs - Math.max(0, fromMs)) }}
                title={`${PHASES[phase]}: ${millis(fromMs)} to ${millis(toMs)}`}
              />
            ),
        )}
      </span>
      <b class={isSlow(turn) ? "slow" : undefined}>
        {turn.outcome === "answered" ? millis(turn.responseMs) : turn.outcome}
        {turn.realAnswerMs !== null && turn.realAnswerMs !== turn.responseMs && (
          <small class="muted">real {seconds(turn.realAnswerMs)}</small>
        )}
      </b>
    </button>
  );
}
