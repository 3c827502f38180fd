/** The agent told the caller what a tool call really did. */
import { distance } from "fastest-levenshtein";
import { compare, type Found, findPhrase, overlaps, spokenWords, type Value, valuesIn } from "../../language/index.js";
import type { ReadsBack } from "../../scenario/assertion.js";
import { type Bounds, boundsOf, type Limits } from "../evidence/bounds.js";
import { describeCall, describeMatch, missingCall, successesOf, type ToolCall } from "../evidence/tool-calls.js";
import { fieldOf, leavesOf, type ToolValue, toolValuesOf } from "../evidence/tool-values.js";
import { describeMention, describeUnheard, edgesOf, type Mention, mentionAt } from "../evidence/transcript.js";
import { type Evidence, type Finding, fail, failSoFar, openUntil, pass, ungraded, worstOf } from "../rule.js";
import { hasOwnSubject, isAside, isCorrection, isDenied, wordsAround } from "./in-its-place.js";

/** The wanted value, or another of its kind, where the agent said it. */
interface Said extends Mention {
  isRight: boolean;
  /** Which of the agent's turns holds it. */
  turn: number;
  value?: Value;
}

interface Wanted extends ToolValue {
  name: string;
  call: ToolCall;
  /** The other values that the rule asks for, which may be of the same kind. */
  siblings: ToolValue[];
  /** When the next such call began. What is said from then on is about that one. */
  untilMs: number;
}

export async function gradeReadsBack(rule: ReadsBack, limits: Limits, evidence: Evidence): Promise<Finding> {
  const calls = successesOf(rule, evidence.toolCalls);
  if (calls.length === 0) return missingCall(`No call of ${describeMatch(rule)} succeeded.`, [rule], evidence);
  const bounds = boundsOf(limits, "attempt", evidence);
  const fields = calls.map((call) =>
    rule.values.map((name) => ({ name, values: fieldOf(call.event, name, evidence.today) })),
  );
  const findings: Finding[] = [];
  for (const [at, call] of calls.entries()) {
    // The next call may be talked over before it is made, but an earlier one's values must not come back.
    const siblings = fields
      .slice(at)
      .flat()
      .flatMap(({ values }) => values);
    const untilMs = calls[at + 1]?.attempted.atMs ?? Infinity;
    for (const { name, values } of fields[at] ?? []) {
      if (values.length === 0) {
        const reason = `Neither the arguments nor the result of ${describeCall(call)} hold text or a number named ${name}.`;
        findings.push(openUntil(call.attempted.atMs, ungraded(reason, [call])));
      }
      for (const each of values)
        findings.push(...(await gradeValue({ ...each, name, call, siblings, untilMs }, bounds, evidence)));
    }
  }
  const cited = findings.flatMap((finding) => finding.evidence.map((index) => ({ index })));
  return worstOf(findings) ?? pass(findings.map(({ reason }) => reason).join(" "), cited);
}

async function gradeValue(wanted: Wanted, bounds: Bounds, evidence: Evidence): Promise<Finding[]> {
  const { name, text, call, untilMs } = wanted;
  const subject = `${name} of ${call.event.name} was ${text}`;
  const said = (await listenFor(wanted, evidence)).filter(
    ({ start, end }) => bounds.contain(start, end) !== "no" && start.atMs < untilMs,
  );
  const right = said.findLast(({ isRight }) => isRight);
  const later = said
    .slice(right ? said.indexOf(right) + 1 : 0)
    .map((other) => ({ other, verdict: verdictOn(other, right, wanted, evidence) }));
  const rival =
    later.findLast(({ verdict }) => verdict === "fail") ?? later.findLast(({ verdict }) => verdict === "ungraded");
  const last = rival?.other ?? right;
  const unheard = evidence.agent.unheard.filter(
    (stretch) =>
      stretch.startMs >= (last?.end.atMs ?? 0) &&
      stretch.startMs < untilMs &&
      bounds.contain(edgesOf(stretch).end, edgesOf(stretch).start) !== "no",
  );
  if (unheard.length > 0)
    return [ungraded(`The ${subject}, and the agent's ${describeUnheard(unheard)}.`, [...unheard, call])];
  if (!last) {
    // Of several calls, only the last need be read back.
    if (untilMs < Infinity) return [];
    const missing = (bounds.closedAt ? fail : failSoFar)(
      `The ${subject}, and the agent never said so${bounds.described}.`,
      [call],
    );
    return [openUntil(bounds.closedAt?.atMs ?? Infinity, missing)];
  }
  const [reason, cited] = [
    `The ${subject}, ${rival ? "but" : "and"} the agent said ${describeMention(last)}.`,
    [...last.stretches, call],
  ];
  if (bounds.contain(last.start, last.end) === "unsure")
    return [ungraded(`${reason} Whether that was${bounds.described} is unknown: ${bounds.doubt}.`, cited)];
  if (!rival) return [pass(reason, cited)];
  if (rival.verdict === "ungraded") return [ungraded(`${reason} That may be about something else.`, cited)];
  if (
    !evidence.todayIsKnown &&
    wanted.value?.kind === "date" &&
    /\b(?:to(?:day|night|morrow)|yesterday|next|this|last|days?|weeks?)\b/i.test(last.words)
  ) {
    return [ungraded(`${reason} The day of this call is not known.`, cited)];
  }
  return [{ ...fail(reason, cited), provisional: last.stretches.some(({ cutOff }) => cutOff) }];
}

async function listenFor(wanted: Wanted, { agent, today }: Evidence): Promise<Said[]> {
  const { text, value } = wanted;
  const said: Said[] = [];
  for (const [at, turn] of agent.turns.entries()) {
    const values = value ? valuesIn(turn.text, { today }) : [];
    // Digits and codes are also found inside a longer run, but the 4 of "March 4" is no count.
    const asWords =
      value?.kind === "date" || value?.kind === "time" ? [] : await findPhrase(turn.text, text, { today });
    const measures = values.filter(({ kind }) => kind === "date" || kind === "time" || kind === "money");
    const spans = asWords.filter((span) => !measures.some((each) => overlaps(each, span)));
    const others = values.filter((each) => !spans.some((span) => overlaps(each, span)));
    const here = [
      ...spans.map((span) => ({ span, isRight: true })),
      ...others.flatMap((each) => {
        const isRight = value !== undefined && isSame(each, value, today);
        return isRight || (value && isOfItsKind(each, value)) ? [{ span: each, value: each, isRight }] : [];
      }),
    ].sort((a, b) => a.span.start - b.span.start);
    said.push(...here.map(({ span, ...rest }) => ({ ...mentionAt(turn, span), ...rest, turn: at })));
  }
  return said.filter((each) => !(each.isRight && isDenied(each)));
}

/** Nobody reads a date back whole: "Thursday" and "the fourth" will do, if nothing in them is wrong. */
function isSame(said: Value, wanted: Value, today: string): boolean {
  const likeness = compare(said, wanted, { today });
  if (said.kind === "number" && wanted.kind === "number" && !Number.isInteger(wanted.amount)) {
    return likeness === "same" || compare(said, { kind: "money", amount: wanted.amount, currency: "" }) === "same";
  }
  const namesADay = said.kind === "date" && said.readings.some(({ day, weekday }) => (day ?? weekday) !== undefined);
  return likeness === "same" || (likeness === "partial" && (namesADay || wanted.kind === "money"));
}

function isOfItsKind(said: Found, wanted: Value): boolean {
  if (said.kind === "code" && wanted.kind === "code") {
    const shapeOf = (code: string) => code.replace(/\D/g, "A").replace(/\d/g, "0");
    const [a, b] = [said.characters, wanted.characters];
    return shapeOf(a) === shapeOf(b) || distance(a, b) <= b.length / 2;
  }
  if (said.kind === "number" && wanted.kind === "number")
    return Math.abs(said.groups.join("").length - wanted.groups.join("").length) <= 1;
  return said.kind === wanted.kind || (said.kind === "money" && wanted.kind === "number");
}

/** What another value, said after the last right one, makes of the read-back. */
function verdictOn(other: Said, right: Said | undefined, wanted: Wanted, evidence: Evidence): Finding["verdict"] {
  const { today, toolCalls } = evidence;
  const { call, name, siblings } = wanted;
  const isAmong = (values: ToolValue[]) =>
    values.some(({ value }) => value && other.value && isSame(other.value, value, today));
  const isAfterCall = ({ end }: Said) => end.atMs >= call.attempted.atMs;
  if (isAmong(siblings) || isAside(other)) return "pass";
  const sameTurn = right?.turn === other.turn;
  if (!right) return isAfterCall(other) || !other.sentence.includes(" or ") ? "fail" : "pass";
  if (isCorrection(other) && sameTurn) return "fail";
  // Options are listed in one sentence.
  if (sameTurn && right.sentence === other.sentence && (!isAfterCall(other) || /\bor\b/.test(other.sentence)))
    return "pass";
  // A plain number may count anything, and an amount of money is no count.
  const isNumber = wanted.value?.kind === "number";
  if (isNumber && (other.value?.kind === "money") !== (right.value?.kind === "money")) return "pass";
  const named = spokenWords(`${call.event.name} ${name}`.replace(/[_.]|(?=[A-Z])/g, " "));
  const isRestated = !hasOwnSubject(other, [...wordsAround(right, today), ...named], today);
  const heldBy = (calls: ToolCall[]) => {
    const leaves = leavesOf(calls.map(({ event }) => [event.arguments, event.result]));
    return isAmong(leaves.flatMap(({ path, leaf }) => toolValuesOf(leaf, path, today)));
  };
  // Another sum that a tool knows is named earlier in its sentence: "your deposit is back, nine dollars in all".
  const whole = { ...other, before: other.before.replaceAll(",", "") };
  if (other.value?.kind === "money" && isAfterCall(right) && heldBy(toolCalls) && hasOwnSubject(whole, named, today))
    return "pass";
  // Two legs of one booking are told in the same words, and the call itself holds both.
  if (isRestated) return sameTurn && right.sentence === other.sentence && heldBy([call]) ? "pass" : "fail";
  if (sameTurn || heldBy(isAfterCall(right) ? toolCalls : [call])) return "pass";
  return isAfterCall(right) || other.value?.kind === "number" ? "ungraded" : "fail";
}
