/** One call with a speech-to-speech model at this end. */
import { aborted } from "node:util";
import pLimit from "p-limit";
import { WebSocket } from "ws";
import { messageOf } from "../../input/errors.js";
import type { LineListener } from "../../line/line.js";
import { withoutSecrets } from "../../line/websocket/address.js";
import type { ToolRequest } from "../../providers/model/types.js";
import type { TakenCall } from "../agent-phone.js";
import { runTool } from "./language-model.js";
import { AudioInput, AudioOutput } from "./speech-to-speech-audio.js";
import type { Dialect, RealtimeListener, SpeechToSpeechBrain } from "./speech-to-speech-vendor.js";

const SETUP_TIMEOUT_MS = 15_000;
const WITHDRAWN = { error: "The call to this tool was withdrawn." };

type RingingCall = TakenCall & { log(message: string): void };

/**
 * Lets the call ring until the model is ready, so that connecting is not counted as its time to first audio.
 * Resolves when the call is over. If the model fails, it ends the call and then rejects with the cause.
 */
export function speechToSpeechCall(brain: SpeechToSpeechBrain, call: RingingCall): Promise<void> {
  return new SpeechToSpeechCall(brain, call).run();
}

class SpeechToSpeechCall implements RealtimeListener {
  readonly #over = new AbortController();
  readonly #signal: AbortSignal;
  readonly #inTurn = pLimit(1);
  readonly #dialect: Dialect;
  #socket: WebSocket | undefined;
  #output: AudioOutput | undefined;
  #failure: Error | undefined;
  ready = () => {};

  constructor(
    private readonly brain: SpeechToSpeechBrain,
    private readonly call: RingingCall,
  ) {
    this.#signal = AbortSignal.any([call.signal, this.#over.signal]);
    this.#dialect = brain.vendor.dialect(brain.setup, this);
  }

  async run(): Promise<void> {
    const ended = aborted(this.#signal, this);
    const timer = setTimeout(() => this.#fail(`not ready within ${SETUP_TIMEOUT_MS / 1000} s`), SETUP_TIMEOUT_MS);
    try {
      await Promise.race([this.#connect().catch(this.#fail), ended]);
      clearTimeout(timer);
      if (this.#signal.aborted) this.call.refuse();
      else await this.#talk(ended);
    } finally {
      this.#over.abort();
      this.#socket?.close(1000);
    }
    if (this.#failure) throw this.#failure;
  }

  send(message: object): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  speak(base64: string): void {
    this.#output?.speak(base64);
  }

  finishSpeaking(): void {
    this.#output?.finish();
  }

  interrupt(): number {
    return this.#output?.interrupt() ?? 0;
  }

  runTool(request: ToolRequest, withdrawn?: () => boolean): Promise<unknown> {
    return this.#inTurn(async () => {
      if (withdrawn?.()) return WITHDRAWN;
      if (!this.brain.setup.tools.some(({ name }) => name === request.name)) return { error: "There is no such tool." };
      // It rejects only when the call is over.
      return runTool(request, this.call.callUrl, this.#signal).catch(() => WITHDRAWN);
    });
  }

  warn(message: string): void {
    this.call.log(this.#withoutSecrets(message));
  }

  async #connect(): Promise<void> {
    const { url, headers, vendor } = this.brain;
    const socket = new WebSocket(url, { headers, perMessageDeflate: false });
    this.#socket = socket;
    socket.on("open", () => this.#dialect.start());
    socket.on("error", ({ code, message }: NodeJS.ErrnoException) => this.#fail(`${url.host}: ${code ?? message}`));
    socket.on("close", (code, reason) => this.#fail(`closed the session with code ${code} ${reason}`.trim()));
    socket.on("unexpected-response", (_, { statusCode }) => {
      const suspect = statusCode === 401 || statusCode === 403 ? vendor.keyVariables[0] : "the model's name and quota";
      this.#fail(`${url.host} answered HTTP ${statusCode}: check ${suspect}`);
    });
    socket.on("message", (data) => {
      try {
        if (!this.#signal.aborted) this.#dialect.receive(JSON.parse(data.toString()));
      } catch (error) {
        this.#fail(error instanceof SyntaxError ? "sent a message that is not JSON" : error);
      }
    });
    await new Promise<void>((resolve) => (this.ready = resolve));
  }

  async #talk(ended: Promise<void>): Promise<void> {
    let input: AudioInput | undefined;
    const listener: LineListener = (event) => {
      if (event.type === "audio") input?.hear(event.samples);
      if (event.type === "failed") this.#fail(`the media thread failed: ${event.cause}`);
    };
    const line = await this.call.answer(listener, { tap: true });
    if (!line) return;
    try {
      this.#output = new AudioOutput(line, this.#fail);
      this.#dialect.greet();
      input = new AudioInput(line.sampleRateHz, this.brain.vendor.inputRateHz, (audio) => this.#dialect.hear(audio));
      await Promise.race([line.dropped, ended]);
    } finally {
      this.#over.abort();
      input?.close();
      await line.hangUp();
    }
  }

  #withoutSecrets(message: string): string {
    const { vendor, url, key, setup } = this.brain;
    // The model's name may be in the query too, and is no secret.
    const parts = message.split(setup.model).map((part) => withoutSecrets(part.replaceAll(key, "***"), url));
    return `${vendor.name}: ${parts.join(setup.model)}`;
  }

  readonly #fail = (error: unknown): void => {
    if (this.#signal.aborted) return;
    this.#failure = new Error(this.#withoutSecrets(messageOf(error)));
    this.#over.abort();
  };
}
