/** OpenAI's Realtime API over a WebSocket. */

import type { RealtimeClientEvent, RealtimeServerEvent } from "openai/resources/realtime/realtime";
import { DEFAULTS } from "../../providers/defaults.js";
import type { ToolRequest } from "../../providers/model/types.js";
import { checkServed, OPENAI_URL } from "../../providers/openai-server.js";
import {
  type Dialect,
  OUTPUT_RATE_HZ,
  type RealtimeListener,
  type Setup,
  type Vendor,
} from "./speech-to-speech-vendor.js";

const FORMAT = { type: "audio/pcm", rate: OUTPUT_RATE_HZ } as const;
const BYTES_PER_MS = (2 * OUTPUT_RATE_HZ) / 1000;
/** A call that is left with no result would seem to the model to be still running. */
const NOT_RUN = { error: "The tool did not run, because the response was cut off." };

export const openAiRealtime: Vendor = {
  name: "OpenAI Realtime",
  defaultModel: DEFAULTS.openai.realtime.name,
  defaultUrl: OPENAI_URL,
  urlVariable: "OPENAI_BASE_URL",
  keyVariables: ["OPENAI_API_KEY"],
  inputRateHz: FORMAT.rate,
  address: (model, key) => ({ path: "/realtime", query: { model }, headers: { authorization: `Bearer ${key}` } }),
  check: ({ url, key, setup }) => {
    const baseUrl = url.origin.replace(/^ws/, "http") + url.pathname.replace(/\/realtime$/, "");
    return checkServed({ name: setup.model, baseUrl, key }, `openai-realtime:${DEFAULTS.openai.realtime.name}`);
  },
  dialect: (setup, listener) => new RealtimeDialect(setup, listener),
};

class RealtimeDialect implements Dialect {
  #ready = false;
  /** `listening`: the caller has spoken, and the server will begin a response by itself. */
  #state: "idle" | "responding" | "listening" = "idle";
  /** The tool calls of the response under way. They wait for its end, since it may yet be cancelled. */
  #asked: ToolRequest[] = [];
  #toolsRunning = 0;
  /** A tool's result has been sent that no response has taken up yet. */
  #owesResponse = false;
  /** The items whose audio has been queued since the caller last spoke. */
  #spoken: { id: string; contentIndex: number; lengthMs: number }[] = [];
  #interrupted = new Set<string>();

  constructor(
    private readonly setup: Setup,
    private readonly listener: RealtimeListener,
  ) {}

  start(): void {
    const { instructions, tools } = this.setup;
    this.#send({
      type: "session.update",
      session: {
        type: "realtime",
        instructions,
        tools: tools.map((tool) => ({ type: "function", ...tool })),
        audio: { input: { format: FORMAT, turn_detection: { type: "server_vad" } }, output: { format: FORMAT } },
      },
    });
  }

  greet(): void {
    this.#respond();
  }

  hear(audio: string): void {
    this.#send({ type: "input_audio_buffer.append", audio });
  }

  receive(message: unknown): void {
    const event = message as RealtimeServerEvent;
    switch (event.type) {
      case "session.updated":
        this.#ready = true;
        this.listener.ready();
        break;
      case "error":
        // Once it is set up, a session outlives an event that it refuses. A fatal error closes the socket.
        if (!this.#ready) throw new Error(event.error.message);
        this.listener.warn(event.error.message);
        break;
      case "response.created":
        this.#state = "responding";
        this.#owesResponse = false;
        break;
      case "response.output_audio.delta":
        this.#speak(event.item_id, event.content_index, event.delta);
        break;
      case "response.function_call_arguments.done":
        this.#asked.push({ id: event.call_id, name: event.name, arguments: event.arguments });
        break;
      case "input_audio_buffer.speech_started":
        this.#state = "listening";
        this.#truncate(this.listener.interrupt());
        break;
      case "response.done": {
        const { status, status_details: details } = event.response;
        if (status === "failed") throw new Error(`a response failed (${details?.error?.code ?? details?.error?.type})`);
        if (this.#state === "responding") this.#state = "idle";
        this.listener.finishSpeaking();
        for (const request of this.#asked.splice(0)) {
          if (status === "completed") void this.#runTool(request);
          else this.#sendResult(request, NOT_RUN);
        }
        this.#respondToTools();
      }
    }
  }

  #speak(id: string, contentIndex: number, audio: string): void {
    if (this.#interrupted.has(id)) return;
    if (this.#spoken.at(-1)?.id !== id) this.#spoken.push({ id, contentIndex, lengthMs: 0 });
    const item = this.#spoken.at(-1);
    if (item) item.lengthMs += Buffer.byteLength(audio, "base64") / BYTES_PER_MS;
    this.listener.speak(audio);
  }

  /** Tells the model where it was cut off, so that it does not believe that the caller heard the rest. */
  #truncate(unheardMs: number): void {
    let leftMs = unheardMs;
    this.#interrupted = new Set(this.#spoken.map(({ id }) => id));
    for (const { id, contentIndex, lengthMs } of this.#spoken.splice(0).reverse()) {
      if (leftMs < 1) break;
      const heardMs = Math.floor(Math.max(0, lengthMs - leftMs));
      this.#send({
        type: "conversation.item.truncate",
        item_id: id,
        content_index: contentIndex,
        audio_end_ms: heardMs,
      });
      leftMs -= lengthMs;
    }
  }

  #sendResult({ id }: ToolRequest, result: unknown): void {
    const output = JSON.stringify(result);
    this.#send({ type: "conversation.item.create", item: { type: "function_call_output", call_id: id, output } });
  }

  async #runTool(request: ToolRequest): Promise<void> {
    this.#toolsRunning++;
    this.#sendResult(request, await this.listener.runTool(request));
    this.#toolsRunning--;
    this.#owesResponse = true;
    this.#respondToTools();
  }

  /** The server refuses a second response while one is under way. */
  #respondToTools(): void {
    if (this.#owesResponse && this.#toolsRunning === 0 && this.#state === "idle") this.#respond();
  }

  #respond(): void {
    this.#state = "responding";
    this.#owesResponse = false;
    this.#send({ type: "response.create" });
  }

  #send(event: RealtimeClientEvent): void {
    this.listener.send(event);
  }
}
