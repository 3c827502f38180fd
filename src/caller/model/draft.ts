import { EventEmitter, once } from "node:events";
import { sentences } from "../../language/index.js";
import { speakable, withoutThinking } from "../../providers/model/speakable.js";
import type { ChatModel, ChatRequest } from "../../providers/model/types.js";
import { dtmfKeys } from "../../scenario/script.js";

/** About 40 s of speech. A model that runs past this is stopped at its last whole sentence. */
const MAX_TURN_CHARACTERS = 600;
/** Models also write a command as a stage direction: "(waits)", "*hangs up*". */
const COMMAND = /^[^\p{L}\p{N}]*(?:caller:\W*)?[[(*] *(?:(wait|hold)|(hang)|press(?:es)?\b:?)([^\])]*)[\])]/iu;
const BARE_COMMAND = /^\W*(?:(WAIT|HOLD|[Ww]aits|[Hh]olds)|(HANG[ _]?UP|[Hh]angs up)|PRESS ([\d*# ]+))\W*$/;
/** Until the first word has ended, it may turn out to be a speaker's name or a command. */
const SPEECH_HAS_BEGUN = /^(?!HANG|PRESS|WAIT|HOLD).*[\p{L}\p{N}][^\p{L}\p{N}:]/u;

export type Intention = { kind: "speak" | "wait" | "hang-up" | "nothing" } | { kind: "press"; keys: string };

/** One turn of the caller's, as the model writes it. It is read to its end however slowly it is spoken. */
export class Draft {
  readonly #changes = new EventEmitter();
  readonly #stop = new AbortController();
  readonly #signal: AbortSignal | undefined;
  #answer = "";
  #words = "";
  #state: "growing" | "whole" | "cut" | { error: unknown } = "growing";

  constructor(model: ChatModel, request: ChatRequest) {
    const { signal } = request;
    const either = signal ? AbortSignal.any([signal, this.#stop.signal]) : this.#stop.signal;
    this.#signal = signal;
    void model.reply({ ...request, signal: either, onText: (answer) => this.#update("growing", answer) }).then(
      ({ text, truncated }) => this.#update(truncated ? "cut" : "whole", text),
      (error: unknown) => this.#update({ error }, this.#answer),
    );
  }

  /** Words that come with a hang-up are spoken in its place: they may be the yes that the agent is waiting for. */
  async intention(): Promise<Intention> {
    for (; ; await once(this.#changes, "change")) {
      this.#signal?.throwIfAborted();
      if (typeof this.#state === "object") throw this.#state.error;
      const growing = this.#state === "growing";
      const command = commandIn(withoutThinking(this.#answer), growing);
      if (command && (command.kind !== "hang-up" || BARE_COMMAND.test(this.#words))) return command;
      const wordEnded = !growing || this.#answer.endsWith(" ");
      if (SPEECH_HAS_BEGUN.test(this.#words + (wordEnded ? " " : ""))) return { kind: "speak" };
      if (!growing) return command ?? { kind: "nothing" };
    }
  }

  async *sentences(): AsyncGenerator<string> {
    try {
      for (let given = 0; ; ) {
        this.#signal?.throwIfAborted();
        const end = this.#wholeSentenceEnds().find((offset) => offset > given);
        if (end !== undefined) {
          const sentence = this.#words.slice(given, end).trim();
          given = end;
          yield sentence;
        } else if (typeof this.#state === "object") throw this.#state.error;
        else if (this.#state === "growing") await once(this.#changes, "change");
        else return;
      }
    } finally {
      this.#stop.abort();
    }
  }

  /** A sentence is whole once the next has begun, since a stop may be that of "Dr." or "1.50". */
  #wholeSentenceEnds(): number[] {
    const words = this.#words;
    const ends = sentences(words)
      .slice(0, -1)
      .flatMap(({ end }) => (words[end] === " " ? end : []));
    const restIsWhole = this.#state === "whole" || (this.#state === "cut" && ends.length === 0);
    return restIsWhole ? [...ends, words.length] : ends;
  }

  #update(state: "growing" | "whole" | "cut" | { error: unknown }, answer: string): void {
    if (this.#state !== "growing") return;
    const words = speakable(answer, state !== "whole");
    const tooLong = words.length > MAX_TURN_CHARACTERS;
    this.#answer = answer;
    this.#words = words.slice(0, MAX_TURN_CHARACTERS);
    this.#state = tooLong ? "cut" : state;
    if (tooLong) this.#stop.abort();
    this.#changes.emit("change");
  }
}

function commandIn(answer: string, growing: boolean): Intention | undefined {
  const match = COMMAND.exec(answer) ?? (growing ? null : BARE_COMMAND.exec(answer));
  if (!match) return undefined;
  const [, wait, hangUp, keys] = match;
  if (wait || hangUp) return { kind: wait ? "wait" : "hang-up" };
  const { data } = dtmfKeys.safeParse(keys?.replaceAll(",", ""));
  return data === undefined ? undefined : { kind: "press", keys: data };
}
