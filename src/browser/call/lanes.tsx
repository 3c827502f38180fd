/** The timeline's lanes. Their marks are for the pointer: the panels below offer the same to the keyboard. */
import type { ScaleLinear } from "d3-scale";
import type { ComponentChildren } from "preact";
import type { Interval } from "../../record/intervals.js";
import type { CallEvent } from "../../record/record.js";
import { failureOf } from "../../record/tool-failure.js";
import { actorOf, describe, isSlow, nameOf, spanOf } from "../../report/moments.js";
import { brief, millis, seconds } from "../format.js";
import type { Inspection } from "./inspection.js";
import { flow, stack } from "./label-layout.js";
import { Wave } from "./wave.js";

export interface Axis {
  x: ScaleLinear<number, number>;
  widthPx: number;
}

interface Props {
  call: Inspection;
  axis: Axis;
}

const ROW_PX = 18;
const labelPx = (text: string) => 6.7 * text.length + 12;

export const place = ({ x }: Axis, { startMs, endMs }: Interval) => ({
  left: `${x(startMs)}px`,
  width: `${Math.max(2, x(endMs) - x(startMs))}px`,
});

function eventsOf({ record }: Inspection, actor: ReturnType<typeof actorOf>) {
  return record.events.flatMap((event, index) =>
    actorOf(event) === actor ? { event, index, span: spanOf(event) } : [],
  );
}

interface SpotProps {
  class: string;
  style: Record<string, string>;
  title: string;
  current: boolean;
  onClick(): void;
  children?: ComponentChildren;
}

function Spot({ current, ...rest }: SpotProps) {
  return <button type="button" tabIndex={-1} aria-current={current} {...rest} />;
}

export function VoiceLane({ call, axis, speaker }: Props & { speaker: "caller" | "agent" }) {
  const spoken = eventsOf(call, speaker);
  // A caption that is selected or pointed at spreads over its neighbours until its two lines hold it.
  const openPx = (event: CallEvent) =>
    Math.min(3.2 * describe(event).length + 10, axis.widthPx - axis.x(spanOf(event).startMs));
  const selected = spoken.find(({ index }) => index === call.event);
  const covers = (atPx: number) =>
    selected && atPx > axis.x(selected.span.startMs) && atPx < axis.x(selected.span.startMs) + openPx(selected.event);
  const waveform = "waveform" in call.audio ? call.audio.waveform : undefined;
  return (
    <div class={`track voice ${speaker}`}>
      {waveform && (
        <Wave peaks={waveform[speaker]} pxPerPeak={(axis.widthPx * waveform.stepMs) / call.player.lengthMs} />
      )}
      {spoken.map(({ event, index, span }, nth) => {
        const roomPx = axis.x(spoken[nth + 1]?.span.startMs ?? Infinity) - axis.x(span.startMs) - 10;
        return (
          <Spot
            key={index}
            class={`utterance ${event.type} ${call.citedAs(index) ?? ""}`}
            style={place(axis, span)}
            title={describe(event)}
            current={index === call.event}
            onClick={() => call.playEvent(index)}
          >
            {(index === call.event || (roomPx > 24 && !covers(axis.x(span.startMs)))) && (
              <span class="caption" style={{ "--room": `${roomPx}px`, "--open-width": `${openPx(event)}px` }}>
                {describe(event)}
              </span>
            )}
          </Spot>
        );
      })}
    </div>
  );
}

export function WaitLane({ call, axis }: Props) {
  const { answerMs, dialToFirstAudioMs, timeToFirstAudioMs } = call.record.metrics;
  const waits = call.waits.map((wait) => ({
    span: wait as Interval,
    label: wait.turn.outcome === "answered" ? seconds(wait.turn.responseMs) : wait.turn.outcome,
    title: `Response: ${wait.turn.outcome === "answered" ? millis(wait.turn.responseMs) : wait.turn.outcome}`,
    slow: isSlow(wait.turn),
    open: () => call.playWait(wait),
  }));
  if (answerMs !== null && dialToFirstAudioMs !== null) {
    waits.unshift({
      span: { startMs: answerMs, endMs: dialToFirstAudioMs },
      label: `first audio ${brief(timeToFirstAudioMs)}`,
      title: `Time to first audio: ${millis(timeToFirstAudioMs)}`,
      slow: false,
      open: () => call.player.play({ startMs: answerMs, endMs: dialToFirstAudioMs + 1500 }),
    });
  }
  return (
    <div class="track waits">
      {waits.map(({ span, label, title, slow, open }, nth) => (
        <Spot
          key={nth}
          class={slow ? "wait slow" : "wait"}
          style={place(axis, span)}
          title={title}
          current={span === call.wait}
          onClick={open}
        >
          {axis.x(waits[nth + 1]?.span.startMs ?? Infinity) - axis.x(span.startMs) > labelPx(label) - 12 && label}
        </Spot>
      ))}
    </div>
  );
}

/** Each event is a bar as long as it lasted, with its name beside it. */
export function FlagLane({ call, axis, actor }: Props & { actor: "tool" | "line" }) {
  const flags = eventsOf(call, actor).map((flag) => {
    const label = (flag.event.type === "tool" ? flag.event.name : describe(flag.event)).slice(0, 48);
    return { ...flag, label, atPx: axis.x(flag.span.startMs), widthPx: labelPx(label), endPx: axis.x(flag.span.endMs) };
  });
  const stacked = stack(flags, axis.widthPx);
  const rows = 1 + Math.max(...stacked.map(({ row }) => row));
  return (
    <div class={`track ${actor}`} style={{ height: `${rows * ROW_PX + 6}px` }}>
      {stacked.map(({ event, index, span, label, row, side }) => (
        <Spot
          key={index}
          class={`flag ${event.type === "tool" && failureOf(event) !== undefined ? "fail" : ""}`}
          style={{ ...place(axis, span), top: `${row * ROW_PX + 4}px` }}
          title={describe(event)}
          current={index === call.event}
          onClick={() => call.playEvent(index)}
        >
          {side && <span class={side}>{label}</span>}
        </Spot>
      ))}
    </div>
  );
}

export function SipLane({ call, axis }: Props) {
  const messages = (call.record.sip ?? []).map((message) => {
    const name = nameOf(message);
    return { ...name, message, atPx: axis.x(message.atMs), widthPx: labelPx(name.short) - 4 };
  });
  return (
    <div class="track signals">
      {flow(messages, axis.widthPx).map(({ message, short, long, failed, atPx, shiftPx }, index) => (
        <Spot
          key={index}
          class={failed ? "signal fail" : "signal"}
          style={{ left: `${atPx}px` }}
          title={`${long}, ${message.direction} at ${millis(message.atMs)}`}
          current={index === call.message}
          onClick={() => call.openMessage(index)}
        >
          {shiftPx !== undefined && <span style={{ left: `${shiftPx}px` }}>{short}</span>}
        </Spot>
      ))}
    </div>
  );
}
