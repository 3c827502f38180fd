import { type Act, type Clause, findPhrase, type Meaning, type Reading, read, termsOf } from "../language/index.js";
import { type ChatModel, noUsage } from "../providers/model/types.js";
import type { CallRecord, Usage } from "../record/record.js";
import type { Action, Script, Step } from "../scenario/script.js";
import { type Answer, answerTo } from "./answers/answer.js";
import { isLikeQuestion } from "./answers/like-question.js";
import { does, type Speech } from "./answers/turn.js";
import { type Caller, hangUp, type Move, type Overlap, overlapOf } from "./caller.js";
import { type Fact, factsOf, has } from "./facts/facts.js";
import { type Agreed, type Knowledge, likeliestFirst, settledBy } from "./facts/knowledge.js";
import { meaningsOf } from "./facts/match.js";
import { LINES } from "./lines.js";
import { secondOpinion } from "./model/second-opinion.js";

/** Saying one thing more often than this means that the conversation is making no progress. */
const MAX_SAME_LINE = 4;
const YES_OR_NO =
  /^(?:yes|yeah|yep|no|nope|sure|ok|okay|please do(?! \w)|go ahead|(?:that|it)(?:['’]s| is) (?:right|correct|wrong|not))\b/i;

interface State {
  steps: readonly Step[];
  /** How often each of the script's replies has been used. */
  replied: readonly number[];
  actions: readonly Action[];
  /** Its lines that came from the script. */
  said: readonly string[];
  facts: readonly Fact[];
  /** The keys of the facts in its last line. */
  justGiven: readonly string[];
  agreed: readonly Agreed[];
  refused: Knowledge["refused"];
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
  readonly #adviser: { model: ChatModel; usage: Usage } | undefined;
  #state: State;

  constructor(
    private readonly script: Script,
    private readonly meaning?: Meaning,
    /** Asked only where the caller would otherwise guess. */
    adviser?: ChatModel,
  ) {
    this.#adviser = adviser && { model: adviser, usage: noUsage(adviser) };
    this.#state = {
      steps: script.steps,
      replied: script.replies.map(() => 0),
      actions: [],
      said: [],
      facts: factsOf(script),
      justGiven: [],
      agreed: [],
      refused: new Map(),
      heard: "",
      listening: undefined,
      silences: 0,
      saidGoodbye: false,
    };
    meaning?.prepare(this.#state.facts.filter(has).flatMap(meaningsOf));
  }

  async consider(turn: string | undefined, signal?: AbortSignal): Promise<Move> {
    const state = this.#state;
    if (state.saidGoodbye) return hangUp("finished");
    if (turn === undefined) return this.#afterSilence();
    const heard = `${state.heard} ${turn}`.trim();
    if (!turn.trim()) return state.actions.length === 0 ? this.#proceed(heard) : this.#say(LINES.notHeard);

    for (const [index, { when, times, ...action }] of this.script.replies.entries()) {
      const used = state.replied[index] ?? 0;
      if (used < times && (await holdsAny(turn, when)))
        return this.#take(action, { replied: state.replied.with(index, used + 1) });
    }
    const expectsTimes = state.facts.some((fact) => has(fact) && fact.kinds.includes("time"));
    const reading = read(turn, { today: this.script.today, expectsTimes });
    const knowledge = this.#knowledge(reading);
    const answer = await answerTo(reading, knowledge);
    const prepared = await this.#stepThatAnswers(answer, heard);
    if (prepared) return prepared;
    if (answer.kind === "act") return asGuess(await this.#react(answer.act, heard), answer.guessAt);
    const step = await this.#stepInPlaceOf(answer, reading, heard);
    if (step) return step;
    const adviser = answer.guessAt ? this.#adviser : undefined;
    return this.#speak(
      adviser ? await secondOpinion(turn, answer, knowledge, { ...adviser, signal }) : answer,
      knowledge,
      reading,
    );
  }

  async review(): Promise<CallRecord["caller"]> {
    return this.#adviser && { usage: { ...this.#adviser.usage } };
  }

  #knowledge({ text, clauses }: Reading): Knowledge {
    const { actions, said, justGiven, agreed, refused } = this.#state;
    const { agrees, today } = this.script;
    const lines = actions.flatMap((action) => ("say" in action ? action.say : []));
    // What was agreed is open again when the agent finds that it cannot be had.
    const isReopened = clauses.some(({ act }) => act === "refuses");
    const standing = this.#state.facts.map((fact) => (isReopened && fact.unsettled) || fact);
    const facts = likeliestFirst(standing, lines, /\b(?:other|next|second|another)\b/i.test(text));
    return {
      facts,
      agrees,
      today,
      said,
      justGiven: facts.filter(({ key }) => justGiven.includes(key)),
      agreed,
      refused,
      meaning: this.meaning,
    };
  }

  overlap(): Overlap | undefined {
    const [step, ...steps] = this.#state.steps;
    if (!step || "when" in step) return undefined;
    return overlapOf(
      step,
      step.interrupt === undefined ? this.#committing({ steps }) : this.#take(step, { steps }).commit,
    );
  }

  #speak(speech: Speech, knowledge: Knowledge, { text }: Reading): Move {
    const { line, given = [], refused = knowledge.refused, guessAt } = speech;
    const agreed = (speech.agreed ?? []).map((value) => ({ ...value, text: text.slice(value.start, value.end) }));
    const inOrder = this.#state.facts.map(
      (fact) => knowledge.facts.find(({ key }) => has(fact) && key === fact.key) ?? fact,
    );
    const facts = settledBy(agreed, inOrder, knowledge);
    const justGiven = given.map(({ key }) => key);
    return asGuess(this.#say(line, { facts, justGiven, agreed: [...knowledge.agreed, ...agreed], refused }), guessAt);
  }

  /** The next step, where it names a question like this turn's. Facts that were asked for go first. */
  async #stepThatAnswers(answer: Answer, heard: string): Promise<Move | undefined> {
    const next = await nextAction(this.#state.steps, heard);
    const isBusy = answer.kind === "act" ? answer.act === "asks-to-repeat" : Boolean(answer.given?.length);
    if (next?.action.answers === undefined || isBusy) return undefined;
    const isDue = await isLikeQuestion(heard, next.action.answers, this.meaning);
    return isDue ? this.#take(next.action, { steps: next.rest }) : undefined;
  }

  /** The next step, where it is the scenario's own answer to this turn. */
  async #stepInPlaceOf({ kind, line, guessAt }: Speech, reading: Reading, heard: string): Promise<Move | undefined> {
    const next = await nextAction(this.#state.steps, heard);
    if (next?.action.answers !== undefined && this.#state.actions.length > 0) return undefined;
    if (!next || kind === "tell") return undefined;
    const nextLine = "say" in next.action ? next.action.say : "";
    // A caller who is asked a question in the greeting still has to say why it is calling.
    const isOpening = this.#state.actions.length === 0 && (kind === "assent" || guessAt !== undefined);
    const deniesReadBack = line === LINES.confirm && /^no/i.test(nextLine) && reading.values.length > 0;
    const answers =
      kind === "assent" ? YES_OR_NO.test(nextLine) && !deniesReadBack : this.#stepMayAnswer(nextLine, reading);
    return isOpening || answers ? this.#take(next.action, { steps: next.rest }) : undefined;
  }

  /** A script may carry its details in its steps rather than in facts. */
  #stepMayAnswer(line: string, { clauses }: Reading): boolean {
    const asked = clauses.flatMap(({ act, requests }) => (act === "asks-for" ? requests : []));
    const terms = termsOf(line);
    const namesIt = asked.some(({ focus }) => termsOf(focus).some((term) => terms.includes(term)));
    const refusedBefore = timesTaken(this.#state.actions.slice(-1), { say: LINES.unknown }) > 0;
    return namesIt || refusedBefore || Object.keys(this.script.facts).length === 0;
  }

  async #react(act: Act, heard: string): Promise<Move> {
    const { actions, justGiven, steps } = this.#state;
    const next = await nextAction(steps, heard);
    switch (act) {
      case "asks-to-repeat": {
        const last = actions.at(-1);
        return last ? this.#act(last, { justGiven }) : this.#proceed(heard);
      }
      case "holds":
        return this.#listen("hold", heard);
      case "asks-how-to-help": {
        // Asked afresh what it wants, the caller says it once more: the agent may have lost it while verifying.
        const opening = (await nextAction(this.script.steps, heard))?.action;
        if (next || !opening) return this.#proceed(heard);
        return timesTaken(actions, opening) < 2 ? this.#act(opening) : this.#close(LINES.goodbye);
      }
      case "asks-anything-else":
        return next ? this.#proceed(heard) : this.#close(LINES.nothingElse);
      case "closes":
        return this.#proceed(heard);
      default:
        return this.#listen("brief", heard);
    }
  }

  async #afterSilence(): Promise<Move> {
    const { listening, heard, silences, steps } = this.#state;
    if (listening === "brief") return this.#awaitsHelp() ? this.#say(LINES.goOn) : this.#proceed(heard);
    if (silences >= 2 || (silences === 1 && steps.length === 0)) {
      return hangUp("no-reply", "the agent stopped answering");
    }
    const next = listening ? undefined : await nextAction(steps, heard);
    const changes = { silences: silences + 1 };
    return next ? this.#take(next.action, { ...changes, steps: next.rest }) : this.#say(LINES.stillThere, changes);
  }

  /** "Sure, I can help with that" is no answer to its request, and no cue for a goodbye. */
  #awaitsHelp(): boolean {
    const { actions, steps, heard } = this.#state;
    const { clauses } = read(heard);
    const isWilling = ({ act, words }: Clause) =>
      act === "promises" || /\b(?:can|happy to|glad to) (?:\w+ )?(?:help|assist|do that)\b/.test(words);
    return (
      actions.length === 1 &&
      steps.length === 0 &&
      clauses.some(isWilling) &&
      !clauses.some(does("reports-done", "refuses"))
    );
  }

  async #proceed(heard: string): Promise<Move> {
    const next = await nextAction(this.#state.steps, heard);
    return next ? this.#take(next.action, { steps: next.rest }) : this.#close(LINES.goodbye);
  }

  /** Does what the script says. */
  #take(action: Action, changes: Partial<State>): Move {
    return this.#act(action, { ...changes, said: [...this.#state.said, ...("say" in action ? [action.say] : [])] });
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
      return hangUp("stuck", `the conversation went in circles: the caller had to keep answering "${what}"`);
    }
    const fresh = { actions: [...actions, action], justGiven: [], heard: "", listening: undefined, silences: 0 };
    return { kind: "act", action, commit: this.#committing({ ...fresh, ...changes }) };
  }

  #listen(patience: "brief" | "hold", heard: string): Move {
    return { kind: "listen", patience, commit: this.#committing({ heard, listening: patience, silences: 0 }) };
  }

  #committing(changes: Partial<State>): () => void {
    return () => {
      this.#state = { ...this.#state, ...changes };
    };
  }
}

function asGuess(move: Move, asked: string | undefined): Move {
  return move.kind === "act" && asked ? { ...move, guess: { asked } } : move;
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
