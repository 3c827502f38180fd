import { nowMs } from "../../media/index.js";
import type { Line } from "../line/line.js";
import { TurnListener } from "../line/turn-listener.js";
import type { Recogniser, Synthesiser } from "../providers/speech/types.js";
import { asksToRepeat } from "./intent.js";
import type { Talk } from "./talk.js";

const END_OF_TURN_MS = 800;
const REPLY_TIMEOUT_MS = 20_000;
const MAX_PROMPTS = 3;
/** A sound stays audible for half a second after its end, so this lets a "mm-hm" of up to 0.7 s pass. */
const BARGE_IN_MS = 1200;

export class CallerGone extends Error {}

export interface AgentSpeech {
  synthesiser: Synthesiser;
  recogniser: Recogniser;
}

/** A listener whose turns are transcripts. Riley hears nothing else of the caller. */
export function transcribingListener({ recogniser }: AgentSpeech, signal: AbortSignal): TurnListener<Promise<string>> {
  return new TurnListener(({ audio }) => {
    const transcript = audio ? recogniser.recognise(audio, { signal }) : Promise.resolve("");
    // The call may end before anyone waits for this.
    transcript.catch(() => {});
    return transcript;
  });
}

/** `Talk` over a telephone line. */
export class PhoneTalk implements Talk {
  #pending: string[] = [];

  constructor(
    private readonly line: Line,
    private readonly listener: TurnListener<Promise<string>>,
    private readonly speech: AgentSpeech,
    private readonly signal: AbortSignal,
    private readonly bargeIn: boolean,
  ) {}

  mention(text: string): void {
    this.#pending.push(text);
  }

  async ask(text: string): Promise<string> {
    await this.say(text);
    for (let prompts = 1; ; prompts++) {
      const heard = await this.#listen();
      if (heard && !asksToRepeat(heard)) return heard;
      if (prompts === MAX_PROMPTS) throw new CallerGone();
      await this.say(heard || !text ? text : `Sorry, I didn't hear you. ${text}`);
    }
  }

  /** Stops if the caller breaks in. Whatever the caller said that Riley talked through is forgotten. */
  async say(text: string): Promise<void> {
    const { line, listener, signal } = this;
    const parts = [...this.#pending.splice(0), text].filter(Boolean);
    if (parts.length === 0) return;
    const { samples } = await this.speech.synthesiser.synthesise(parts.join(" "), line.sampleRateHz, { signal });
    signal.throwIfAborted();
    const finished = new AbortController();
    const brokenIn = this.bargeIn && listener.soundLasts(BARGE_IN_MS, nowMs(), finished.signal).then(line.stop);
    if (brokenIn) brokenIn.catch(() => {});
    const played = await line.play(samples).finally(() => finished.abort());
    if (played && !played.cutOff) listener.talkedOver(played.endMs - END_OF_TURN_MS);
  }

  async #listen(): Promise<string> {
    const wait = { endOfTurnMs: END_OF_TURN_MS, replyTimeoutMs: REPLY_TIMEOUT_MS, signal: this.signal };
    for (;;) {
      const turn = await this.listener.turn(wait);
      const texts = await Promise.all(turn);
      if (this.listener.settle(turn)) return texts.join(" ").trim();
    }
  }
}
