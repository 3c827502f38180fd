/** Answers calls for a brain that works in words, with a recogniser and a voice. */
import { InputError } from "../input/errors.js";
import { loadPronunciations } from "../language/terms.js";
import { openSpeech, type Speech, type SpeechOptions } from "../providers/speech/open.js";
import type { CallHandler, TakenCall } from "./agent-phone.js";
import { Bank } from "./bank.js";
import type { Fault } from "./faults.js";
import { type AgentSpeech, CallerGone, PhoneTalk, transcribingListener } from "./phone-talk.js";
import { GREETING, riley, type Wording } from "./riley.js";
import type { Talk } from "./talk.js";

export const RILEY_VOICE = "local:kristin";
export const NO_FAULT = "none";

/** Holds one conversation, and returns the parting words. */
export type WordBrain = (talk: Talk, call: TakenCall) => Promise<string>;

/** Loads all that Riley needs, so that its first call is as quick as its later ones. */
export async function openAgentSpeech(options: SpeechOptions): Promise<AgentSpeech & Pick<Speech, "close">> {
  const [speech] = await Promise.all([openSpeech(options), loadPronunciations()]);
  const { synthesiser, recogniser, close } = speech;
  try {
    if (!synthesiser || !recogniser) throw new InputError("the agent needs both a voice and a recogniser");
    await synthesiser.synthesise(GREETING, 8000);
    return { synthesiser, recogniser, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export function speaking(brain: WordBrain, speech: AgentSpeech, bargeIn = true): CallHandler {
  return async (call) => {
    const listener = transcribingListener(speech, call.signal);
    const line = await call.answer((event) => listener.handle(event));
    if (!line) return;
    const talk = new PhoneTalk(line, listener, speech, call.signal, bargeIn);
    try {
      await talk.say(await brain(talk, call));
    } catch (error) {
      if (!(error instanceof CallerGone)) throw error;
    }
  };
}

export interface RulesOptions {
  /** Each answers at the address of its name, and the first at every other. */
  faults: readonly (Fault | typeof NO_FAULT)[];
  wording?: Wording | undefined;
  onFault?(firing: { callId: string | undefined; fault: string; detail: string }): void;
  log(message: string): void;
}

export function rulesBrain({ faults, wording, onFault, log }: RulesOptions): WordBrain {
  return (talk, { user, callId, callUrl }) => {
    const fault = faults.find((name) => name === user) ?? faults[0] ?? NO_FAULT;
    return riley(talk, new Bank(callUrl), {
      fault: fault === NO_FAULT ? undefined : fault,
      wording,
      onFault: (detail) => onFault?.({ callId, fault, detail }),
      onToolError: ({ message }) => log(message),
    });
  };
}
