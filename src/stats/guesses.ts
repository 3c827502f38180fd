/** The guesses behind a miss that was the caller's, each with what to add to the scenario so that it need not guess. */
import { stringify } from "yaml";
import { sentences, spokenWords } from "../language/index.js";
import { missedByGuess } from "../record/ending.js";
import type { CallEvent, CallRecord } from "../record/record.js";

const PHRASE_WORDS = 4;
const ANSWER = "WHAT THE CALLER SHOULD SAY";

export interface Guess {
  /** An index into the record's events. */
  event: number;
  agentTurn: string;
  answer: string;
  /** YAML to paste under `caller`. Absent where the agent's turn held no words to listen for. */
  reply: string | undefined;
}

export const GUESS_NOTICE = "This miss is the caller's, who had to guess an answer.";

/** None, unless the call missed only for what these guesses could have caused. */
export function guessesToMend(record: CallRecord): Guess[] {
  if (!missedByGuess(record)) return [];
  const blamed = new Set(record.grade?.assertions.flatMap(({ guesses = [] }) => guesses));
  return record.events.flatMap((event, index) => {
    if (!blamed.has(index) || (event.type !== "speech" && event.type !== "dtmf")) return [];
    const asked = typeof event.asked === "string" ? event.asked : "";
    const agentTurn = agentTurnBefore(record.events.slice(0, index)) || oneLine(asked);
    const answer = oneLine(event.type === "dtmf" ? event.digits : (event.text ?? ""));
    return { event: index, agentTurn, answer, reply: replyEntry(asked || agentTurn, agentTurn) };
  });
}

/** For the terminal and for files of plain text. */
export function guessLines({ agentTurn, answer, reply }: Guess): string[] {
  const advice = reply ? ["To answer it, add this under `caller` in the scenario:", ...reply.split("\n")] : [];
  return [`The agent said: ${agentTurn}`, `The caller guessed: ${answer}`, ...advice];
}

/** A `replies` entry that is set off by `turn`, of which `asked` is the part that the caller could not answer. */
export function replyEntry(asked: string, turn: string): string | undefined {
  const when = phraseOf(oneLine(asked), turn) ?? (spokenWords(turn).length > 0 ? oneLine(turn) : undefined);
  const style = { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 } as const;
  return when && stringify({ replies: [{ when, say: ANSWER }] }, style).trimEnd();
}

/** A question's subject tends to come last. Numbers are avoided, since they change from call to call. */
function phraseOf(asked: string, turn: string): string | undefined {
  const all = sentences(asked);
  const question = all.findLast(({ text }) => text.includes("?")) ?? all.at(-1);
  const words = question?.text.split(" ") ?? [];
  const heard = ` ${spokenWords(turn).join(" ")} `;
  for (let length = PHRASE_WORDS; length > 0; length--) {
    for (let from = words.length - length; from >= 0; from--) {
      const phrase = words
        .slice(from, from + length)
        .join(" ")
        .replace(/^["'*_ ]+|[?!.,:;*_ ]+$/g, "");
      const wanted = spokenWords(phrase).join(" ");
      // "I can" is not heard in "I can not".
      const isNegated = heard.includes(` ${wanted} not `) || heard.includes(` ${wanted} never `);
      if (wanted && !/\d/.test(wanted) && !isNegated && heard.includes(` ${wanted} `)) return phrase;
    }
  }
  return undefined;
}

function agentTurnBefore(earlier: readonly CallEvent[]): string {
  const turns = earlier.filter(
    (event) => (event.type === "speech" || event.type === "dtmf") && event.manner !== "backchannel",
  );
  const own = turns.slice(turns.findLastIndex(({ speaker }) => speaker === "caller") + 1);
  return oneLine(own.map((event) => (event.type === "speech" && event.text) || "").join(" "));
}

const oneLine = (text: string) => text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
