import { HarnessError } from "../../input/errors.js";
import { isEnglish } from "../../input/language.js";
import { sentences } from "../../language/index.js";
import { type ChatModel, type Message, noUsage } from "../../providers/model/types.js";
import { asksToWait } from "../../record/filler.js";
import type { CallRecord, Usage } from "../../record/record.js";
import type { Script } from "../../scenario/script.js";
import { type Caller, hangUp, type Move } from "../caller.js";
import { LINES } from "../lines.js";
import { briefOf, callerPrompt } from "./brief.js";
import { Draft } from "./draft.js";
import { checkValidity } from "./validity.js";

const TIMEOUT_MS = 30_000;
const MAX_DRAFTS = 3;
const MAX_TURNS = 40;
const MAX_SILENCES = 2;
const FAREWELL = /\b(?:good-? ?bye|bye)\b/i;
const ASSENT = /\b(?:yes|yeah|yep|sure|ok(?:ay)?|correct|go ahead|please|do it|that['’]s right|i confirm)\b/i;
const NOTES = {
  silence: "[The agent says nothing. It is your turn to speak.]",
  unheard: "[The agent spoke, but you could not make out a word.]",
};

interface Turn {
  heard: string | undefined;
  /** The caller's sentences, as far as they were handed to the voice, or its command. */
  said: string[];
  waited?: "brief" | "hold";
}

/** A caller played by a language model, which knows the scenario's `caller` part and what it hears. One to a call. */
export class ModelCaller implements Caller {
  readonly listens = true;
  readonly #brief: string;
  readonly #model: ChatModel;
  readonly #usage: Usage;
  readonly #turns: Turn[] = [];

  /** Throws an `InputError` if the script gives a model nothing to pursue. */
  constructor(
    script: Script,
    model: ChatModel,
    private readonly language?: string,
  ) {
    this.#brief = briefOf(script);
    this.#model = model;
    this.#usage = noUsage(model);
  }

  async consider(heard: string | undefined, signal?: AbortSignal): Promise<Move> {
    const ending = this.#ending(heard);
    if (ending) return ending;
    const messages: Message[] = [
      { role: "system", content: callerPrompt(this.#brief, this.language) },
      ...this.#turns.flatMap(({ heard, said }): Message[] => [
        fromAgent(heard),
        { role: "assistant", content: said.join(" ") || "[WAIT]" },
      ]),
      fromAgent(heard),
    ];
    for (let drafts = 0; drafts < MAX_DRAFTS; drafts++) {
      signal?.throwIfAborted();
      const draft = new Draft(this.#model, { messages, signal, timeoutMs: TIMEOUT_MS, usage: this.#usage });
      const intention = await draft.intention();
      if (intention.kind === "speak") return this.#speak(heard, draft);
      if (intention.kind === "wait") return this.#wait(heard);
      if (intention.kind === "hang-up") return this.#leave(heard);
      if (intention.kind === "press") {
        const { keys } = intention;
        return { kind: "act", action: { dtmf: keys }, commit: this.#committing({ heard, said: [`[PRESS ${keys}]`] }) };
      }
    }
    throw new HarnessError(`model ${this.#model.id} gave the caller nothing to say, ${MAX_DRAFTS} times running`);
  }

  async review(record: CallRecord): Promise<CallRecord["caller"]> {
    const validity = await checkValidity(record, this.#brief, this.#model, this.#usage);
    return { usage: { ...this.#usage }, ...validity };
  }

  /** The endings that need no asking. */
  #ending(heard: string | undefined): Move | undefined {
    const agentIsDone = heard === undefined || (FAREWELL.test(heard) && !heard.includes("?"));
    if (agentIsDone && FAREWELL.test(this.#lastLine())) return hangUp("finished");
    if (heard === undefined && this.#silences() >= MAX_SILENCES)
      return hangUp("no-reply", "the agent stopped answering");
    if (this.#turns.filter(({ waited }) => !waited).length < MAX_TURNS) return undefined;
    return hangUp("stuck", `the conversation had not ended after ${MAX_TURNS} turns`);
  }

  #speak(heard: string | undefined, draft: Draft): Move {
    const said: string[] = [];
    async function* noting() {
      for await (const sentence of draft.sentences()) {
        said.push(sentence);
        yield sentence;
      }
    }
    return { kind: "speak", sentences: noting(), commit: this.#committing({ heard, said }) };
  }

  #wait(heard: string | undefined): Move {
    const inEnglish = isEnglish(this.language);
    const hasWaited = this.#turns.at(-1)?.waited === "brief";
    if (heard === undefined && inEnglish && !hasWaited) return this.#say(heard, LINES.stillThere);
    const patience = heard === undefined || (inEnglish && putsOnHold(heard)) ? "hold" : "brief";
    return { kind: "listen", patience, commit: this.#committing({ heard, said: [], waited: patience }) };
  }

  /** A model is apt to leave as soon as it has agreed, before the agent has acted. The caller stays, then says goodbye. */
  #leave(heard: string | undefined): Move {
    // Only the model can tell an agreement or a goodbye in another language.
    if (!isEnglish(this.language)) return hangUp("finished");
    const line = this.#lastLine();
    const justAgreed = !this.#turns.at(-1)?.waited && ASSENT.test(line);
    const agentGoesOn = heard !== undefined && !heard.includes("?") && !FAREWELL.test(heard);
    if (agentGoesOn && (justAgreed || putsOnHold(heard))) return this.#wait(heard);
    return FAREWELL.test(line) ? hangUp("finished") : this.#say(heard, LINES.goodbye, true);
  }

  #say(heard: string | undefined, line: string, closing = false): Move {
    return { kind: "act", action: { say: line }, closing, commit: this.#committing({ heard, said: [line] }) };
  }

  #committing(turn: Turn): () => void {
    return () => void this.#turns.push(turn);
  }

  #lastLine(): string {
    return this.#turns.findLast(({ waited }) => !waited)?.said.join(" ") ?? "";
  }

  /** How often the agent has let its time pass since it last spoke. A brief wait is too short to count. */
  #silences(): number {
    const lastHeard = this.#turns.findLastIndex(({ heard }) => heard !== undefined);
    return this.#turns.length - 1 - lastHeard - (this.#turns[lastHeard]?.waited === "brief" ? 1 : 0);
  }
}

function fromAgent(heard: string | undefined): Message {
  return { role: "user", content: heard === undefined ? NOTES.silence : heard.trim() || NOTES.unheard };
}

const putsOnHold = (heard: string) => asksToWait(sentences(heard).at(-1)?.text ?? "");
