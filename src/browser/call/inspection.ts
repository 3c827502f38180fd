/** What the reader is looking at. Every panel shows it and any panel may change it. */
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { AssertionGrade } from "../../record/record.js";
import {
  lengthOf,
  playbackSpanOf,
  playbackSpanOfWait,
  silenceCited,
  spanOf,
  type Wait,
  waitsOf,
} from "../../report/moments.js";
import type { CallView } from "../../report/views.js";
import { Player } from "../player.js";

export type TabName = "Tools" | "Database" | "Turns" | "SIP" | "Line" | "Policy" | "Source" | "Scenario" | "Rerun";

/** How far past its end playback may have come before it stopped. */
const OVERRUN_MS = 500;

interface Selection {
  assertion?: AssertionGrade | undefined;
  /** An index into the record's findings. One is open only while no assertion is. */
  finding?: number | undefined;
  /** An index into the record's events. */
  event?: number | undefined;
  /** An index into its SIP messages. */
  message?: number | undefined;
  wait?: Wait | undefined;
  tab: TabName;
}

export type Inspection = ReturnType<typeof useInspection>;

export function useInspection(view: CallView) {
  const { record } = view;
  // Fresh data for the same call must not stop its playback.
  const player = useMemo(() => new Player(view.audio, lengthOf(record)), [record.id]);
  const waits = useMemo(() => (view.inText ? [] : waitsOf(record)), [record]);
  const [selection, setSelection] = useState(() => opening(view));
  const select = (change: Partial<Selection>) =>
    setSelection(({ assertion, finding, tab }) => ({ assertion, finding, tab, ...change }));
  const silenceOf = (index: number, assertion: AssertionGrade | undefined) =>
    silenceCited(
      record,
      index,
      view.scenario?.assertions.find(({ id }) => id === assertion?.id),
    );
  const moveTo = (index = -1, assertion?: AssertionGrade) => {
    const event = record.events[index];
    if (event) player.seek((silenceOf(index, assertion) ?? spanOf(event)).startMs);
  };
  const playEvent = (index: number) => {
    const event = record.events[index];
    if (!event) return;
    select({ event: index, ...(event.type === "tool" && { tab: "Tools" }) });
    player.play(playbackSpanOf(event));
  };
  useLayoutEffect(() => {
    moveTo(selection.event, selection.assertion);
    return () => player.close();
  }, [player]);

  return {
    ...view,
    ...selection,
    player,
    waits,
    /** How to colour an event that is evidence of what is open: by the assertion's verdict, or as a finding. */
    citedAs(index: number) {
      if (record.findings?.[selection.finding ?? -1]?.evidence.includes(index)) return "ungraded";
      return selection.assertion?.evidence.includes(index) ? selection.assertion.verdict : undefined;
    },
    /** The wait that the open assertion means by citing this event, if it is about a latency. */
    silenceCitedBy: (index: number) => silenceOf(index, selection.assertion),
    openTab: (tab: TabName) => setSelection((current) => ({ ...current, tab })),
    openAssertion(assertion: AssertionGrade) {
      select(selectionOf(assertion, view));
      moveTo(assertion.evidence[0], assertion);
    },
    openFinding(finding: number) {
      const [event] = record.findings?.[finding]?.evidence ?? [];
      select({ assertion: undefined, finding, event });
      moveTo(event);
    },
    playEvent,
    /** Plays the next or the previous event: from the one that is selected, unless the playhead has left it. */
    step(by: 1 | -1) {
      const { event: index = -1 } = selection;
      const span = record.events[index] && playbackSpanOf(record.events[index]);
      const isOnIt = span && (view.inText || (player.atMs >= span.startMs && player.atMs <= span.endMs + OVERRUN_MS));
      const starts = record.events.map((event) => spanOf(event).startMs);
      if (isOnIt) playEvent(index + by);
      else if (by > 0) playEvent(starts.findIndex((startMs) => startMs >= player.atMs));
      else playEvent(starts.findLastIndex((startMs) => startMs < player.atMs));
    },
    playWait(wait: Wait) {
      select({ wait, tab: "Turns" });
      player.play(playbackSpanOfWait(wait));
    },
    openMessage(message: number | undefined) {
      select({ message, tab: "SIP" });
      const atMs = record.sip?.[message ?? -1]?.atMs;
      if (atMs !== undefined) player.seek(atMs);
    },
  };
}

function selectionOf(assertion: AssertionGrade, { record, scenario, database, inText }: CallView): Partial<Selection> {
  const rule = scenario?.assertions.find(({ id }) => id === assertion.id);
  const [event] = assertion.evidence;
  const aboutTools = record.events[event ?? -1]?.type === "tool";
  const tab = rule?.sql && database ? "Database" : rule?.metric && !inText ? "Turns" : aboutTools ? "Tools" : undefined;
  return { assertion, finding: undefined, event, ...(tab && { tab }) };
}

/** A call opens on its first failed assertion or else its first finding, and one that never connected on its signalling. */
function opening(view: CallView): Selection {
  const { grade, events, connection, sip, findings } = view.record;
  if (connection.status !== "answered") return { tab: view.inText ? "Source" : sip?.length ? "SIP" : "Line" };
  const first = (verdict: string) => grade?.assertions.find((each) => each.verdict === verdict);
  const assertion = first("fail") ?? first("ungraded");
  const tab = view.inText || events.some(({ type }) => type === "tool") ? "Tools" : "Turns";
  if (assertion) return { tab, ...selectionOf(assertion, view) };
  return findings?.[0] ? { tab, finding: 0, event: findings[0].evidence[0] } : { tab };
}
