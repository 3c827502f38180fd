/** A call in sound, over SIP or a WebSocket. */
import { nowMs, type Pcm, type StreamReport } from "../../media/index.js";
import type { Connection, Dialler, DialRequest, Ending } from "../line/line.js";
import type { Recogniser } from "../providers/speech/types.js";
import { measure } from "../record/metrics.js";
import type { CallEvent, CallRecord, ToolEvent } from "../record/record.js";
import { Conversation } from "./conversation.js";
import { diagnose, warningsAbout } from "./diagnosis.js";
import type { CallContext, EndedCall, Medium } from "./medium.js";
import { selfCheck, stallsIn } from "./self-check.js";
import { SipTrace } from "./sip-trace.js";
import { Timeline } from "./timeline.js";
import type { Voice } from "./voice.js";

const MAX_STALL_MS = 100;
const NO_AUDIO = { sent: new Int16Array(), received: new Int16Array(), sampleRateHz: 8000 };

export interface VoiceOrder {
  /** The kind of line that the dialler opens. */
  line: string;
  dialler: Dialler;
  dial: Pick<DialRequest, "from" | "target" | "customParameters" | "impairments" | "followTransfers" | "unrecorded">;
  voice: Voice;
  clips: ReadonlyMap<string, Pcm>;
  recogniser: Recogniser | undefined;
  /** For how long this thread stood still around a moment. */
  stallAt?: ((atMs: number) => number) | undefined;
}

interface Talk {
  ending: Ending;
  report: StreamReport | undefined;
}

export class VoiceMedium implements Medium {
  readonly #timeline: Timeline;
  readonly #sip = new SipTrace();
  #conversation: Conversation | undefined;

  constructor(
    private readonly call: CallContext,
    private readonly order: VoiceOrder,
  ) {
    this.#timeline = new Timeline(nowMs(), order.recogniser, { onEvent: call.onEvent, onFailure: call.fail });
  }

  addToolEvent(event: ToolEvent): void {
    this.#timeline.add(event);
  }

  async converse(): Promise<EndedCall> {
    const { id, url, signal, warn, startTimer } = this.call;
    const { dialler, dial } = this.order;
    // The wait for an agent's call is no part of that call.
    if (!dialler.waitsForCalls) startTimer();
    const connection = await dialler.dial({
      ...dial,
      callId: id,
      callUrl: url,
      signal,
      listener: this.#timeline.hear,
      onWarning: warn,
      onSip: this.#sip.add,
    });
    this.#timeline.connected(connection.zeroMs, connection.answerAtMs);
    startTimer();
    const talk = await this.#talk(connection);
    const { ending, report } = talk;
    for (const warning of [...this.#sip.warnings, ...(report ? warningsAbout(report) : [])]) warn(warning);
    return {
      zeroMs: connection.zeroMs,
      answered: connection.line !== undefined,
      ending,
      events: () => this.#timeline.finish(ending.atMs),
      describe: (events, final) => this.#describe(connection, talk, events, final),
      media: () => ({
        recording: report?.recording ?? NO_AUDIO,
        capture: report?.packetLog && this.#sip.capture(report.packetLog, Date.now() - nowMs()),
      }),
    };
  }

  async #talk(connection: Connection): Promise<Talk> {
    const { signal, caller, timing, tools, onLine, end, fail } = this.call;
    if (!connection.line) return { ending: connection.ending ?? signal.reason, report: connection.report };
    const { line } = connection;
    const { voice, clips } = this.order;
    onLine(true, line.listen);
    void line.dropped.then(end);
    const parts = { line, caller, voice, clips, timing, signal, timeline: this.#timeline, tools };
    this.#conversation = new Conversation({ ...parts, inbound: connection.inbound ?? false });
    const conversation = this.#conversation.takeTurns().then(end, (error: unknown) => signal.aborted || fail(error));
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    onLine(false);
    // Hanging up cuts off what the caller is saying, which the conversation has yet to put on the timeline.
    const [report] = await Promise.all([line.hangUp(), conversation]);
    return { ending: signal.reason, report };
  }

  #describe(connection: Connection, talk: Talk, events: CallEvent[], ending: Ending) {
    const { zeroMs, line } = connection;
    const { report: media } = talk;
    const seen = { events, zeroMs, line: this.order.line, byeUnanswered: this.#sip.byeUnanswered };
    const end = line && media ? diagnose(ending, { ...seen, media, farEnd: line.farEnd }) : ending;
    const { tolerance } = this.call.timing;
    const thinkingMs = this.#conversation?.thinkingMs ?? [];
    const stalls = media ? stallsIn(media, zeroMs, tolerance) : [];
    const since = (atMs: number | undefined) => (atMs === undefined ? undefined : atMs - zeroMs);
    return {
      connection: {
        status: connection.status,
        sipStatus: connection.sipStatus,
        codec: line?.codec ?? null,
        line: this.order.line,
        encrypted: line?.encrypted,
        inbound: connection.inbound,
        from: this.order.dial.from,
      },
      end,
      metrics: measure(events, {
        ringMs: since(connection.ringAtMs),
        answerMs: since(connection.answerAtMs),
        firstPacketMs: since(media?.firstPacketMs),
        endMs: end.atMs - zeroMs,
        stalls,
      }),
      packets: media && { ...media.packets },
      quality: line && media && { ...media.quality },
      harness:
        line && media
          ? selfCheck(media, { stalls, events, thinkingMs }, tolerance)
          : this.#checkTimeout(connection, talk.ending),
      sip: this.#sip.forRecord(zeroMs),
    };
  }

  /** A refusal is the far end's own whenever we read it. A timeout may have passed with the answer lying unread. */
  #checkTimeout({ sipStatus }: Connection, ended: Ending): CallRecord["harness"] {
    const stallMs = sipStatus ? 0 : (this.order.stallAt?.(ended.atMs) ?? 0);
    if (stallMs <= MAX_STALL_MS * this.call.timing.tolerance) return undefined;
    return { disturbed: `it stood still for ${Math.round(stallMs)} ms when the answer was due` };
  }
}
