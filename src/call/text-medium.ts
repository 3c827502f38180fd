/** A call in text, on the chat line. */
import { randomUUID } from "node:crypto";
import { nowMs } from "../../media/index.js";
import { tryJsonObject } from "../input/request-body.js";
import { type ChatEndpoint, ChatFailure } from "../line/chat/endpoint.js";
import { ChatThread, type ThreadSettings } from "../line/chat/thread.js";
import type { Ending } from "../line/line.js";
import type { ToolRequest } from "../providers/model/types.js";
import { endOf, type SpeechEvent, type ToolEvent } from "../record/events.js";
import { measure } from "../record/metrics.js";
import type { CallRecord } from "../record/record.js";
import { markingGuess } from "./guess.js";
import type { CallContext, EndedCall, Medium } from "./medium.js";
import { TextTimeline } from "./text-timeline.js";
import { nextMove, textOf } from "./text-turn.js";

/** Stands for the ringing of a phone. It is no turn of the caller's, so it is not an event. */
const OPENING = "Hello?";
const MAX_TURNS = 100;
const MAX_WAITS_IN_A_ROW = 4;
const MAX_TOOL_ROUNDS = 12;
const MAX_QUOTED_ARGUMENTS = 200;
/** Both ends cut their wall clocks to whole milliseconds. */
const CLOCK_ROUNDING_MS = 2;

export interface TextOrder extends Pick<ThreadSettings, "target" | "prompt" | "tools" | "language"> {
  endpoint: ChatEndpoint;
}

export class TextMedium implements Medium {
  readonly #timeline: TextTimeline;
  readonly #thread: ChatThread;
  readonly #hostsTools: boolean;
  readonly #language: string | undefined;
  #status: CallRecord["connection"]["status"] = "no-answer";
  #lastAnswerMs = -Infinity;

  constructor(
    private readonly call: CallContext,
    { endpoint, ...order }: TextOrder,
  ) {
    const { id: callId, url: callUrl, signal, timing } = call;
    this.#timeline = new TextTimeline(call.onEvent);
    this.#thread = new ChatThread(endpoint, { ...order, callId, callUrl, signal, timeoutMs: timing.replyTimeoutMs });
    this.#hostsTools = order.tools.length > 0;
    this.#language = order.language;
  }

  /** While the call lasts, a report takes its place by its arrival, which no error of the agent's clock can change. */
  addToolEvent(event: ToolEvent): void {
    const isOver = this.call.signal.aborted;
    if (!isOver && event.timeSource === "reported" && event.atMs < this.#lastAnswerMs - CLOCK_ROUNDING_MS) {
      this.call.warn(`${event.name} was reported after the answer that followed it, and counts from its report`);
    }
    this.#timeline.add(event, isOver ? event.atMs : nowMs());
  }

  async converse(): Promise<EndedCall> {
    const { signal, startTimer, end, fail, onLine } = this.call;
    const { zeroMs } = this.#timeline;
    startTimer();
    onLine(true);
    await this.#converse().then(end, (error: unknown) => {
      if (!signal.aborted) return error instanceof ChatFailure ? end(this.#endingOf(error)) : fail(error);
    });
    onLine(false);
    const lastEventMs = zeroMs + Math.max(0, ...this.#timeline.events().map(endOf));
    return {
      zeroMs,
      answered: this.#status === "answered",
      ending: signal.reason,
      events: async () => this.#timeline.events(),
      describe: (_, ending) => ({
        connection: { status: this.#status, sipStatus: null, codec: null, line: "chat" },
        end: { ...ending, atMs: Math.max(ending.atMs, lastEventMs) },
        metrics: measure([], { ringMs: undefined, answerMs: undefined, firstPacketMs: undefined, endMs: 0 }),
      }),
      media: () => ({}),
    };
  }

  async #converse(): Promise<Ending> {
    const { caller, signal } = this.call;
    const stuck = (detail: string): Ending => ({ by: "caller", reason: "stuck", detail, atMs: nowMs() });
    let heard = await this.#answerTo(OPENING);
    for (let turns = 0, waits = 0; ; turns++) {
      const move = await nextMove(caller, heard, signal);
      if (move.kind === "hang-up") return { by: "caller", reason: move.reason, detail: move.detail, atMs: nowMs() };
      waits = move.kind === "listen" ? waits + 1 : 0;
      if (waits > MAX_WAITS_IN_A_ROW) return stuck(`the agent asked the caller to wait ${waits} times in a row`);
      if (turns === MAX_TURNS) return stuck(`the conversation had not ended after ${MAX_TURNS} turns`);
      const text = await textOf(move, this.#language);
      signal.throwIfAborted();
      this.#timeline.add(markingGuess(speech("caller", text), move));
      heard = await this.#answerTo(text);
    }
  }

  /** All that the agent says to one message, over as many rounds of tool calls as it needs. */
  async #answerTo(message: string): Promise<string> {
    const { tools, warn } = this.call;
    const said: string[] = [];
    this.#thread.addUserText(message);
    for (let rounds = 0; ; rounds++) {
      const { text, toolRequests, truncated } = await this.#thread.nextAnswer();
      this.#status = "answered";
      this.#lastAnswerMs = nowMs();
      if (this.#hostsTools) tools.noteWiring("chat");
      if (text) {
        said.push(text);
        this.#timeline.add(speech("agent", text));
      }
      if (truncated) warn("an answer stopped at the agent's limit of tokens");
      if (toolRequests.length === 0) return said.join(" ");
      if (rounds === MAX_TOOL_ROUNDS) {
        throw new ChatFailure("rejected", `the agent was still calling tools after the limit of ${rounds} rounds`);
      }
      if (!this.#hostsTools) warn("the agent asked dialbench to run a tool, which needs a pack and tools: hosted");
      for (const request of toolRequests) this.#thread.addToolResult(request.id, await this.#resultOf(request));
    }
  }

  async #resultOf({ id, name, arguments: written }: ToolRequest): Promise<unknown> {
    const { tools, signal } = this.call;
    signal.throwIfAborted();
    // Nothing is retried here, and models reuse ids, so each request is a tool call of its own.
    const identity = { id, key: randomUUID() };
    const args = tryJsonObject(Buffer.from(written));
    const answer = args
      ? tools.runTool(name, args, identity)
      : tools.refuseTool(
          name,
          `the arguments are not a JSON object: ${written.slice(0, MAX_QUOTED_ARGUMENTS)}`,
          identity,
        );
    return (await answer).result;
  }

  #endingOf({ status, message: detail }: ChatFailure): Ending {
    const by = status === "unreachable" ? "network" : "agent";
    if (this.#status === "answered") return { by, reason: "endpoint-failed", detail, atMs: nowMs() };
    this.#status = status;
    return { by, reason: status, detail, atMs: nowMs() };
  }
}

/** The timeline gives it its times. */
function speech(speaker: SpeechEvent["speaker"], text: string): SpeechEvent {
  return { type: "speech", speaker, startMs: 0, endMs: 0, text };
}
