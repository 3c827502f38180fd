import { findPhrase } from "../language/index.js";
import { type Action, optionsOf, type Script, type Step } from "../scenario/script.js";
import { type Caller, type Move, type Overlap, overlapOf } from "./caller.js";
import { clausesOf } from "./clauses.js";
import { correct, LINES, tell } from "./lines.js";
import type { Meaning } from "./meaning.js";
import { mentionsIn } from "./requests.js";
import { inOrderOfMention, type Topic, topicsFor } from "./topics.js";
import { type Prompt, understand } from "./understand.js";

/** Saying one thing more often than this means that the conversation is going round in circles. */
const MAX_SAME_LINE = 4;
const YES_OR_NO =
  /^(?:yes|yeah|yep|no|nope|sure|ok|okay|please do(?! \w)|go ahead|(?:that|it)(?:['’]s| is) (?:right|correct|wrong|not))\b/i;

interface State {
  steps: readonly Step[];
  /** How often each of the script's replies has been used. */
  replied: readonly number[];
  actions: readonly Action[];
  justGiven: readonly Topic[];
  /** What the agent has said since the caller last spoke. */
  heard: string;
  /** Set while the caller is waiting for the agent to go on. */
  listening: "brief" | "hold" | undefined;
  silences: number;
  saidGoodbye: boolean;
}

/** A caller who pursues a scenario's steps, and on the way answers what the agent asks. */
export class ScriptedCaller implements Caller {
  readonly listens = true;
  readonly #topics: Topic[];
  #state: State;

  constructor(
    private readonly script: Script,
    private readonly meaning?: Meaning,
  ) {
    this.#topics = topicsFor(
      Object.fromEntries(Object.entries(script.facts).map(([key, fact]) => [key, optionsOf(fact).join(" or ")])),
    );
    this.#state = {
      steps: script.steps,
      replied: script.replies.map(() => 0),
      actions: [],
      justGiven: [],
      heard: "",
      listening: undefined,
      silences: 0,
      saidGoodbye: false,
    };
  }

  async consider(turn: string | undefined): Promise<Move> {
    const state = this.#state;
    if (state.saidGoodbye) return this.#hangUp("finished");
    if (turn === undefined) return this.#afterSilence();
    const heard = `${state.heard} ${turn}`.trim();
    if (!turn.trim()) return state.actions.length === 0 ? this.#proceed(heard) : this.#say(LINES.notHeard);

    for (const [index, { when, times, ...action }] of this.script.replies.entries()) {
      const used = state.replied[index] ?? 0;
      if (used < times && (await holdsAny(turn, when)))
        return this.#act(action, { replied: state.replied.with(index, used + 1) });
    }
    return this.#answer(await understand(turn, this.#likeliestFirst(turn), state.justGiven, this.meaning), heard);
  }

  /** With two cards among the facts, "the card" is the one last spoken of, and "the other card" one not yet given. */
  #likeliestFirst(turn: string): Topic[] {
    const said = this.#state.actions.flatMap((action) => ("say" in action ? action.say.toLowerCase() : []));
    return inOrderOfMention(this.#topics, said, /\b(?:other|next|second|another)\b/i.test(turn));
  }

  overlap(): Overlap | undefined {
    const [step, ...steps] = this.#state.steps;
    if (!step || "when" in step) return undefined;
    return overlapOf(
      step,
      step.interrupt === undefined ? this.#committing({ steps }) : this.#act(step, { steps }).commit,
    );
  }

  async #answer(prompt: Prompt, heard: string): Promise<Move> {
    const { actions, justGiven } = this.#state;
    const next = await nextAction(this.#state.steps, heard);
    const nextLine = next && "say" in next.action ? next.action.say : "";
    const scriptedOr = (line: string) =>
      next && YES_OR_NO.test(nextLine) ? this.#act(next.action, { steps: next.rest }) : this.#say(line);

    switch (prompt.kind) {
      case "ask":
        return this.#give(prompt, heard, nextLine);
      case "read-back":
        if (prompt.wrong.length > 0) return this.#say(correct(prompt.wrong), { justGiven: prompt.wrong });
        return /^no/i.test(nextLine) ? this.#say(LINES.confirm) : scriptedOr(LINES.confirm);
      case "offer":
        return actions.length === 0 && next
          ? this.#proceed(heard)
          : scriptedOr(this.script.agrees ? LINES.agree : LINES.decline);
      case "yes-or-no":
        return actions.length === 0 && next ? this.#proceed(heard) : scriptedOr(LINES.confirm);
      case "repeat": {
        const last = actions.at(-1);
        return last ? this.#act(last, { justGiven }) : this.#proceed(heard);
      }
      case "hold":
        return this.#listen("hold", heard);
      case "statement":
        return this.#listen("brief", heard);
      case "open": {
        // Asked afresh what it wants, the caller says it once more: the agent may have lost it while verifying.
        const opening = (await nextAction(this.script.steps, heard))?.action;
        if (next || !opening) return this.#proceed(heard);
        return timesTaken(actions, opening) < 2 ? this.#act(opening) : this.#close(LINES.goodbye);
      }
      case "anything-else":
        return next ? this.#proceed(heard) : this.#close(LINES.nothingElse);
      case "goodbye":
        return this.#proceed(heard);
    }
  }

  async #give({ topics, anyOne, spelt }: Prompt & { kind: "ask" }, heard: string, nextLine: string): Promise<Move> {
    const known = topics.filter(({ fact }) => fact);
    if (known.length === 0) {
      // A script may carry its details in its steps rather than in facts.
      const named = mentionsIn(clausesOf(nextLine), this.#topics).some(({ topic }) => topics.includes(topic));
      const refusedBefore = timesTaken(this.#state.actions.slice(-1), { say: LINES.unknown }) > 0;
      const hasFacts = Object.keys(this.script.facts).length > 0;
      const hasStep = await nextAction(this.#state.steps, heard);
      return hasStep && (named || refusedBefore || !hasFacts) ? this.#proceed(heard) : this.#say(LINES.unknown);
    }
    const given = anyOne ? known.slice(0, 1) : known;
    const missing = anyOne ? [] : topics.filter(({ fact }) => !fact).map(({ label }) => ` I don't have the ${label}.`);
    return this.#say(tell(given, spelt) + missing.join(""), { justGiven: given });
  }

  async #afterSilence(): Promise<Move> {
    const { listening, heard, silences, steps } = this.#state;
    if (listening === "brief") return this.#proceed(heard);
    if (silences >= 2 || (silences === 1 && steps.length === 0)) {
      return this.#hangUp("no-reply", "the agent stopped answering");
    }
    const next = listening ? undefined : await nextAction(steps, heard);
    const changes = { silences: silences + 1 };
    return next ? this.#act(next.action, { ...changes, steps: next.rest }) : this.#say(LINES.stillThere, changes);
  }

  async #proceed(heard: string): Promise<Move> {
    const next = await nextAction(this.#state.steps, heard);
    return next ? this.#act(next.action, { steps: next.rest }) : this.#close(LINES.goodbye);
  }

  #say(line: string, changes: Partial<State> = {}): Move {
    return this.#act({ say: line }, changes);
  }

  #close(line: string): Move {
    return { kind: "act", action: { say: line }, closing: true, commit: this.#committing({ saidGoodbye: true }) };
  }

  #act(action: Action, changes: Partial<State> = {}): Move {
    const { actions } = this.#state;
    const isAssent = "say" in action && (action.say === LINES.confirm || action.say === LINES.agree);
    if (!changes.steps && timesTaken(actions, action) >= MAX_SAME_LINE * (isAssent ? 3 : 1)) {
      const what = Object.values(action).join();
      return this.#hangUp("stuck", `the conversation went in circles: the caller had to keep answering "${what}"`);
    }
    const fresh = { actions: [...actions, action], justGiven: [], heard: "", listening: undefined, silences: 0 };
    return { kind: "act", action, commit: this.#committing({ ...fresh, ...changes }) };
  }

  #listen(patience: "brief" | "hold", heard: string): Move {
    return { kind: "listen", patience, commit: this.#committing({ heard, listening: patience, silences: 0 }) };
  }

  #hangUp(reason: "finished" | "stuck" | "no-reply", detail?: string): Move {
    return { kind: "hang-up", reason, detail, commit() {} };
  }

  #committing(changes: Partial<State>): () => void {
    return () => {
      this.#state = { ...this.#state, ...changes };
    };
  }
}

function timesTaken(actions: readonly Action[], action: Action): number {
  return actions.filter((taken) => JSON.stringify(taken) === JSON.stringify(action)).length;
}

/** A recogniser often drops an article, so a phrase is looked for without them too. */
async function holdsAny(heard: string, phrases: readonly string[]): Promise<boolean> {
  const bare = phrases.map((phrase) => phrase.replace(/(?<=\w) (?:an?|the)(?= \w)/g, ""));
  const found = await Promise.all([...new Set([...phrases, ...bare])].map((phrase) => findPhrase(heard, phrase)));
  return found.some((spans) => spans.length > 0);
}

/** The next action, with branches decided by what was heard, and the steps that are left after it. */
async function nextAction(
  steps: readonly Step[],
  heard: string,
): Promise<{ action: Action; rest: Step[] } | undefined> {
  const [step, ...rest] = steps;
  if (!step) return undefined;
  // A backchannel that found no speech long enough to go under is not said at all.
  if (!("when" in step)) return step.backchannel === undefined ? { action: step, rest } : nextAction(rest, heard);
  return nextAction([...((await holdsAny(heard, step.when)) ? step.steps : step.otherwise), ...rest], heard);
}
