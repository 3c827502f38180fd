/** Tests an agent that places calls: "dialling" waits for the agent's next call, and answers it. */
import { nowMs } from "../../../media/index.js";
import { type IncomingCall, SdpError } from "../../../sip/index.js";
import type { Connection, Dialler, DialRequest, Ending } from "../line.js";
import { answerCall } from "./answer.js";
import { identifying } from "./invite.js";
import type { SipPhone } from "./phone.js";
import { type Callee, sampleRateOf } from "./settings.js";

export class SipAnswerer implements Dialler {
  readonly waitsForCalls = true;
  readonly sampleRateHz: number;
  /** Longest waiting first. */
  readonly #waiting = new Set<(call: IncomingCall | undefined) => void>();

  constructor(
    private readonly phone: SipPhone,
    private readonly callee: Callee,
    private readonly say: (note: string) => void,
  ) {
    this.sampleRateHz = sampleRateOf(callee);
    phone.signalling.listen((call) => {
      const [take] = this.#waiting;
      if (take) take(call);
      else call.reject(486, "Busy Here");
    });
  }

  get uri(): string {
    return this.phone.uri("dialbench");
  }

  async dial(request: DialRequest): Promise<Connection> {
    const sinceMs = nowMs();
    const call = await this.#next(request.signal);
    const moments = { zeroMs: call?.atMs ?? sinceMs, ringAtMs: undefined, inbound: true };
    const failed = (
      status: "no-answer" | "rejected",
      sipStatus: number | null,
      ending: Omit<Ending, "atMs"> | undefined,
    ) => ({
      ...moments,
      status,
      sipStatus,
      answerAtMs: undefined,
      ending: ending && { ...ending, atMs: nowMs() },
    });
    if (!call) {
      const detail = `no call came to ${this.uri} in ${this.callee.ringTimeoutMs / 1000} s`;
      return failed(
        "no-answer",
        null,
        request.signal.aborted ? undefined : { by: "caller", reason: "no-answer", detail },
      );
    }
    if (request.onSip) call.trace(request.onSip);
    try {
      const answered = await answerCall(call, this.phone, {
        ...this.callee,
        ...request,
        headers: identifying(request),
      });
      if (answered) return { ...moments, ...answered, status: "answered", sipStatus: 200 };
      return failed("no-answer", 487, { by: "agent", reason: "no-answer", detail: "the agent cancelled its call" });
    } catch (error) {
      if (!(error instanceof SdpError)) throw error;
      const detail = `the agent's offer cannot be used: ${error.message}`;
      return failed("rejected", 488, { by: "caller", reason: "bad-sdp", detail });
    }
  }

  close(): Promise<void> {
    return this.phone.close();
  }

  #next(signal: AbortSignal): Promise<IncomingCall | undefined> {
    return new Promise((resolve) => {
      const take = (call?: IncomingCall) => {
        this.#waiting.delete(take);
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        resolve(call);
      };
      const giveUp = () => take();
      const timer = setTimeout(giveUp, this.callee.ringTimeoutMs);
      signal.addEventListener("abort", giveUp);
      this.#waiting.add(take);
      if (signal.aborted) giveUp();
      else this.say(`Waiting for a call at ${this.uri}`);
    });
  }
}
