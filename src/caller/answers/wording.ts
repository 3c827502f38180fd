/** Puts the answers to a turn's questions into one line. */
import { isMeasure } from "../facts/facts.js";
import type { Knowledge } from "../facts/knowledge.js";
import { choose, currentValuesOf, LINES, lack, spell, tell, WISH } from "../lines.js";
import type { Reply, Speech } from "./turn.js";

const ECHOES: Record<string, string> = { are: "am", were: "was", do: "do", did: "did", have: "have" };

/** `first` is what the caller says before them, if anything: a choice, a correction or a yes. */
export function speechOf(first: Speech | undefined, all: readonly Reply[], knowledge: Knowledge): Speech {
  // Once a choice is made or a mistake mended, "which would you like?" has had its answer.
  const isFurther = ({ sure, kind, fact }: Reply) =>
    sure &&
    kind === "fact" &&
    fact !== undefined &&
    !first?.given?.includes(fact) &&
    (fact.known !== undefined || !fact.kinds.some(isMeasure));
  const replies = first?.given ? all.filter(isFurther) : all;
  const guessAt = first?.guessAt ?? replies.find(({ sure }) => !sure)?.clause.text;
  const allAre = (kind: Reply["kind"]) => !first && replies.every((reply) => reply.kind === kind);
  const wantsAMoment = ({ fact, request }: Reply) =>
    !fact && /date|time/.test(request?.kinds.join() ?? "") && WISH.test(request?.words ?? "");
  if (allAre("lacking"))
    return {
      kind: "lack",
      line: knowledge.agrees && replies.every(wantsAMoment) ? LINES.anyTime : LINES.unknown,
      guessAt,
    };

  const told = replies.flatMap((reply) => (reply.kind === "fact" ? currentValuesOf([reply.fact], knowledge) : []));
  const question = replies.map(({ clause }) => clause.words).join(" ");
  const spelled = /\bspell/.test(question) ? told.filter(({ fact }) => fact.options[0]?.parts.length === 0) : [];
  const lines = replies.map((reply) => {
    if (reply.kind === "fact") return [tell(told, question), ...spelled.map(({ value }) => spell(value))].join(" ");
    if (reply.kind === "yes-or-no") return yesOrNo(reply, replies.length > 1);
    const label = reply.fact?.label ?? (reply.request?.kinds.includes("reference") ? reply.request.focus : undefined);
    return label ? lack(label) : LINES.cannotTell;
  });
  return {
    ...first,
    kind: first?.kind ?? (allAre("yes-or-no") || allAre("undecided") ? "assent" : "tell"),
    line: [...new Set(first ? [first.line, ...lines] : lines)].join(" "),
    given: [...(first?.given ?? []), ...told.map(({ fact }) => fact)],
    guessAt,
  };
}

function yesOrNo({ ground, clause: { act, words } }: Reply & { kind: "yes-or-no" }, isOneOfSeveral: boolean): string {
  if (!ground) return isOneOfSeveral ? LINES.cannotTell : LINES.doubt;
  if (ground.answer === "that-one") {
    if (act !== "asks-yes-or-no") return choose(ground.words);
    return `Yes, it ${/\b(?:was|were|been)\b/.test(words) ? "was" : "is"} ${ground.words}.`;
  }
  if (act === "offers") return ground.answer === "yes" ? LINES.agree : LINES.decline;
  const echo = ECHOES[/^(?:\w+ ){0,2}?(are|were|do|did|have) you\b/.exec(words)?.[1] ?? ""];
  if (ground.answer === "yes") return echo ? `Yes, I ${echo}.` : LINES.confirm;
  return echo ? `No, I ${echo} not.` : LINES.deny;
}
