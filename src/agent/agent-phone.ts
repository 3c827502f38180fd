/** Puts Riley behind a SIP address. */
import { isIPv6 } from "node:net";
import { MediaEngine } from "../../media/engine.js";
import { startUserAgent } from "../../sip/embedded/user-agent.js";
import type { IncomingCall, Signalling } from "../../sip/signalling.js";
import { InputError, messageOf } from "../errors.js";
import { answerCall } from "../line/sip-answer.js";
import { SAMPLE_RATE_HZ } from "../line/sip-media.js";
import { openSpeech, type Speech, type SpeechOptions } from "../speech/open.js";
import { loadPronunciations } from "../spoken/index.js";
import { Bank } from "./bank.js";
import type { Fault } from "./faults.js";
import { type AgentSpeech, CallerGone, listeningEar, PhoneTalk } from "./phone-talk.js";
import { GREETING, riley } from "./riley.js";

export const RILEY_VOICE = "local:kristin";
const MAX_CALL_MS = 600_000;

export interface AgentPhoneOptions {
  host: string;
  port: number;
  fault?: Fault | undefined;
  /** The dialbench server that hosts the tools. Without it, each INVITE says where. */
  toolsUrl?: string | undefined;
  log(message: string): void;
}

/** Loads all that Riley needs, so that its first call is as quick as its later ones. */
export async function openAgentSpeech(options: SpeechOptions): Promise<AgentSpeech & Pick<Speech, "close">> {
  const [speech] = await Promise.all([openSpeech(options), loadPronunciations()]);
  const { synthesiser, recogniser, close } = speech;
  try {
    if (!synthesiser || !recogniser) throw new InputError("the agent needs both a voice and a recogniser");
    await synthesiser.synthesise(GREETING, SAMPLE_RATE_HZ);
    return { synthesiser, recogniser, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export class AgentPhone {
  readonly #engine = new MediaEngine();
  readonly #calls = new Map<AbortController, Promise<void>>();
  #closing = false;

  static async start(speech: AgentSpeech, options: AgentPhoneOptions): Promise<AgentPhone> {
    const { host, port } = options;
    const signalling = await startUserAgent({ host, port }).catch((error: unknown) => {
      throw new InputError(`cannot listen for SIP on ${host} port ${port}: ${messageOf(error)}`);
    });
    return new AgentPhone(signalling, speech, options);
  }

  private constructor(
    private readonly signalling: Signalling,
    private readonly speech: AgentSpeech,
    private readonly options: AgentPhoneOptions,
  ) {
    signalling.listen((call) => {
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

  get uri(): string {
    const { host, port } = this.signalling.address;
    return `sip:riley@${isIPv6(host) ? `[${host}]` : host}:${port}`;
  }

  /** Hangs up every call. */
  async close(): Promise<void> {
    this.#closing = true;
    for (const over of this.#calls.keys()) over.abort();
    await Promise.all(this.#calls.values());
    await Promise.all([this.signalling.close(), this.#engine.close()]);
  }

  async #take(call: IncomingCall, over: AbortController): Promise<void> {
    const { fault, log } = this.options;
    const { signal } = over;
    const ear = listeningEar(this.speech, signal);
    call.ring();
    const line = await answerCall(call, this.#engine, { listener: (event) => ear.handle(event), onWarning: log });
    if (!line) return;
    void line.dropped.then(() => over.abort());
    signal.addEventListener("abort", () => void line.stop().catch(() => {}));
    try {
      const talk = new PhoneTalk(line, ear, this.speech, signal);
      const bank = new Bank(this.#callUrl(call));
      await talk.say(await riley(talk, bank, { fault, onToolError: ({ message }) => log(message) }));
    } catch (error) {
      if (!signal.aborted && !(error instanceof CallerGone)) throw error;
    } finally {
      await line.hangUp();
    }
  }

  #callUrl({ headers }: IncomingCall): string | undefined {
    const { toolsUrl } = this.options;
    const id = headers["x-dialbench"];
    return toolsUrl && id ? `${toolsUrl}/v1/calls/${encodeURIComponent(id)}` : headers["x-dialbench-url"];
  }
}
