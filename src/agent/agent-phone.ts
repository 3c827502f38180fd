/** Puts an agent behind a SIP address. */
import { CODECS } from "../../media/index.js";
import type { IncomingCall } from "../../sip/index.js";
import { messageOf } from "../input/errors.js";
import type { Line, LineListener } from "../line/line.js";
import { type Answering, answerCall } from "../line/sip/answer.js";
import { SipPhone } from "../line/sip/phone.js";
import type { Network } from "../line/sip/settings.js";

const MAX_CALL_MS = 600_000;

export interface TakenCall {
  /** The user part of the address that was dialled. */
  user: string;
  callId: string | undefined;
  /** Where this call's tools are. */
  callUrl: string | undefined;
  /** Aborts when the call is over. */
  signal: AbortSignal;
  refuse(): void;
  /** Gives nothing if the caller gave up first. */
  answer(listener: LineListener, audio?: Partial<Answering>): Promise<Line | undefined>;
}

/** Holds one conversation. The phone hangs up when it ends. */
export type CallHandler = (call: TakenCall) => Promise<void>;

export interface AgentPhoneOptions {
  network?: Network;
  /** The dialbench server that hosts the tools. Without it, each INVITE says where. */
  toolsUrl?: string | undefined;
  log(message: string): void;
}

export class AgentPhone {
  readonly #calls = new Map<AbortController, Promise<void>>();
  #closing = false;

  static async start(handler: CallHandler, options: AgentPhoneOptions): Promise<AgentPhone> {
    return new AgentPhone(await SipPhone.start(options.network ?? {}), handler, options);
  }

  private constructor(
    private readonly phone: SipPhone,
    private readonly handler: CallHandler,
    private readonly options: AgentPhoneOptions,
  ) {
    phone.signalling.listen((call) => {
      if (this.#closing) return call.reject(503, "Service Unavailable");
      const over = new AbortController();
      const timer = setTimeout(() => over.abort(), MAX_CALL_MS);
      const taken = this.#take(call, over)
        .catch((error: unknown) => options.log(`call from ${call.fromUser} failed: ${messageOf(error)}`))
        .finally(() => {
          clearTimeout(timer);
          this.#calls.delete(over);
        });
      this.#calls.set(over, taken);
    });
  }

  uri(user = "riley"): string {
    return this.phone.uri(user);
  }

  /** Hangs up every call. */
  async close(): Promise<void> {
    this.#closing = true;
    for (const over of this.#calls.keys()) over.abort();
    await Promise.all(this.#calls.values());
    await this.phone.close();
  }

  async #take(call: IncomingCall, over: AbortController): Promise<void> {
    const { toolsUrl, log } = this.options;
    const { signal } = over;
    const callId = call.headers["x-dialbench"];
    const callUrl =
      toolsUrl && callId ? `${toolsUrl}/v1/calls/${encodeURIComponent(callId)}` : call.headers["x-dialbench-url"];
    if (callUrl) void fetchToolList(callUrl, signal);
    let line: Line | undefined;
    const answer: TakenCall["answer"] = async (listener, audio) => {
      ({ line } = (await answerCall(call, this.phone, { codecs: CODECS, ...audio, listener, onWarning: log })) ?? {});
      void line?.dropped.then(() => over.abort());
      return line;
    };
    signal.addEventListener("abort", () => void line?.stop().catch(() => {}));
    const refuse = () => call.reject(503, "Service Unavailable");
    call.ring();
    try {
      await this.handler({ user: call.toUser, callId, callUrl, signal, answer, refuse });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await line?.hangUp();
    }
  }
}

/** Shows dialbench that this agent's tool calls would reach it, even in a call that needs none. */
async function fetchToolList(callUrl: string, signal: AbortSignal): Promise<void> {
  // If the tools are out of reach, the first tool call will say so.
  await fetch(`${callUrl}/tools`, { signal })
    .then((response) => response.arrayBuffer())
    .catch(() => {});
}
