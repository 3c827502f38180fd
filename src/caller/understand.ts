/** Works out what an agent's turn wants from the caller. Set wordings decide first, and closeness in meaning after. */
import { sentences } from "../language/index.js";
import { type Clause, clausesOf, plain } from "./clauses.js";
import { type Act, CHECKS, CUES, SAMPLES, YES_OR_NO } from "./cues.js";
import type { Meaning } from "./meaning.js";
import { checkReadBack } from "./read-back.js";
import { type Mention, mentionsIn } from "./requests.js";
import type { Topic } from "./topics.js";

export type Prompt =
  /** `anyOne`: the agent offered a choice. */
  | { kind: "ask"; topics: Topic[]; anyOne: boolean; spelt: boolean }
  | { kind: "read-back"; wrong: Topic[] }
  | { kind: Act | "yes-or-no" };

const CHOICE = /\b(?:or|either|whichever|any one|one of|just as well|alternatively|take your pick|otherwise)\b/;
const NOT_A_CHOICE =
  /\b(?:say|speak|enter|type|keypad|voice) or (?:\w+ )?(?:say|speak|enter|type|key|voice)\b|\b(?:lost|debit|credit|stolen|yes) or \w+/g;
const MAX_ITEM_WORDS = 7;
const MIN_SIMILARITY = 0.4;

/** `justGiven` are the facts in the caller's last line. */
export async function understand(
  turn: string,
  topics: readonly Topic[],
  justGiven: readonly Topic[],
  meaning: Meaning | undefined,
): Promise<Prompt> {
  const clauses = clausesOf(turn);
  const lines = sentences(turn).map(({ text }) => ({ text, plain: plain(text).replace(/[,;:?.!]/g, "") }));
  const mentions = mentionsIn(clauses, topics);
  const readBack = await checkReadBack(turn, topics, [...justGiven, ...mentions.map(({ topic }) => topic)]);
  const stated = [...readBack.right, ...readBack.wrong];
  const isStated = (topic: Topic) => stated.some(({ named }) => named === topic.named);
  const wanted = (role: Mention["role"]) =>
    mentions.filter((mention) => mention.role === role && (!isStated(mention.topic) || asksAfresh(mention.clause)));
  const anyOne = CHOICE.test(plain(turn).replace(NOT_A_CHOICE, ""));
  const ask = (found: readonly { topic: Topic }[]): Prompt => ({
    kind: "ask",
    topics: [...new Set(found.map(({ topic }) => topic))],
    anyOne,
    spelt: /\bspell/i.test(turn),
  });

  const act = lastAct(lines.map((line) => line.plain));
  const asked = wanted("asked").filter(
    ({ clause }) =>
      act !== "offer" || !/\b(?:like me|want me|shall i|should i)\b/.test(clause.text) || asksAfresh(clause),
  );
  const named = wanted("named");
  if (asked.length > 0) {
    // The other items of a list, or of a choice, are asked for too.
    const isListed = ({ clause }: Mention) =>
      anyOne ||
      asked.some(
        (other) => other.clause.sentence === clause.sentence && clause.text.split(" ").length <= MAX_ITEM_WORDS,
      );
    return ask(mentions.filter((mention) => asked.includes(mention) || (named.includes(mention) && isListed(mention))));
  }

  const checks = lines.some((line) => CHECKS.test(line.plain) || line.text.trimEnd().endsWith("?"));
  const movesOn = act !== undefined && act !== "offer";
  if (stated.length > 0 && checks && !movesOn && (readBack.wrong.length > 0 || act !== "offer")) {
    return { kind: "read-back", wrong: readBack.wrong };
  }
  if (act && !(act === "repeat" && named.length > 0)) return { kind: act };
  if (named.length > 0) return ask(named);

  const last = lines.findLast((line) => line.text.trimEnd().endsWith("?")) ?? lines.at(-1);
  if (!last) return { kind: "statement" };
  const samples = [
    ...Object.entries(SAMPLES).flatMap(([kind, texts]) =>
      texts.map((text) => ({ text, label: { kind: kind as Act } })),
    ),
    ...topics.flatMap((topic) => topic.questions.map((text) => ({ text, label: ask([{ topic }]) }))),
  ];
  const isQuestion = last.text.trimEnd().endsWith("?");
  const nearest = await meaning?.nearest<Prompt>(isQuestion ? last.text : turn, samples);
  if (
    nearest &&
    nearest.similarity >= MIN_SIMILARITY &&
    nearest.label.kind !== "statement" &&
    !(nearest.label.kind === "ask" && YES_OR_NO.test(last.plain))
  )
    return nearest.label;
  if (YES_OR_NO.test(last.plain) || (isQuestion && CHECKS.test(last.plain))) return { kind: "yes-or-no" };
  return { kind: isQuestion ? "open" : "statement" };
}

/** "I have 4821 for the old card. What does the new one end in?" asks, although a value was stated. */
function asksAfresh(clause: Clause): boolean {
  return /^(?:and )?(?:what|which|where)\b/.test(clause.text) && !/\d{3}|\bend(?:s|ing) in \w/.test(clause.text);
}

/** A turn ends on what it wants, except that pleasantries and "hang on" do not outweigh a question before them. */
function lastAct(lines: readonly string[]): Act | undefined {
  const acts = lines.flatMap((line) => CUES.find(([, cue]) => cue.test(line))?.[0] ?? []);
  return acts.findLast((act) => act !== "hold" && act !== "goodbye") ?? acts.at(-1);
}
