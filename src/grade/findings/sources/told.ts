/** All that the agent was told, by its policy, the caller and its tools, and when. */
import { isObject, unwrapJson } from "../../../input/json.js";
import { type Found, valuesIn, wordsOfName } from "../../../language/index.js";
import { type CallRecord, isInText } from "../../../record/record.js";
import { happenedBy, type Moment } from "../../evidence/moment.js";
import type { ToolCall } from "../../evidence/tool-calls.js";
import { leavesOf } from "../../evidence/tool-values.js";
import { describeUnheard, type Turn } from "../../evidence/transcript.js";
import type { Evidence } from "../../rule.js";
import type { PackOutline } from "../call.js";
import { amountsInResult, countsIn, type FieldAmount } from "./amounts.js";
import { codesIn, emailsIn, type SaidCode, spokenForms, writtenForm } from "./codes.js";

interface Contents {
  at: Moment;
  cited: { index: number }[];
  text: string;
  /** What codes are looked for in. */
  characters: string;
  values: Found[];
}

export type Said = Contents & { by: "caller"; turn: Turn; codes: SaidCode[] };
export type Result = Contents & {
  by: "result";
  call: ToolCall;
  /** The words of its fields' names. */
  fields: string;
  amounts: FieldAmount[];
  counts: number[];
};
export type Source = Said | Result | (Contents & { by: "policy" });

export interface Told {
  /** The sources that the agent may have had by then, earliest first. */
  by(moment: Moment): Source[];
  /** Why it may have been told more by then than the record holds. */
  gapBy(moment: Moment, except?: ToolCall): string | undefined;
  /** Without a pack's policy or a whole transcript, the agent has a prompt that we have not seen. */
  policyIsKnown: boolean;
}

const FROM_THE_START: Moment = { atMs: -Infinity, uncertaintyMs: 0 };
/** Prose in a result is read for values up to this length. Codes are looked for in all of it. */
const LONGEST_PROSE = 20_000;

export function toldIn(record: CallRecord, evidence: Evidence, pack: PackOutline | undefined): Told {
  const { caller, keys, toolCalls, today } = evidence;
  const tools = pack?.tools.map(({ description, parameters }) => `${description} ${JSON.stringify(parameters)}`) ?? [];
  const sources: Source[] = [
    policySource([record.policy ?? pack?.policy ?? "", ...tools].join("\n"), today),
    policySource(linesOwnText(record), today, []),
    ...[...caller.turns, ...keys.turns].map((turn) => callerSource(turn, today)),
    ...toolCalls.map((call) => resultSource(call, today)),
  ].sort((a, b) => a.at.atMs - b.at.atMs || 0);
  return {
    by: (moment) => sources.filter(({ at }) => happenedBy(at, moment) !== "no"),
    gapBy: (moment, except) => gapBy(moment, except, evidence),
    policyIsKnown: (record.policy ?? pack?.policy) !== undefined || isWholeChat(record),
  };
}

/** A chat transcript holds all that its model was sent. A vendor's account of a call may leave the prompt out. */
const isWholeChat = (record: CallRecord) => isInText(record) && record.source !== undefined && !record.source.platform;

function gapBy(
  moment: Moment,
  except: ToolCall | undefined,
  { toolCallsReachUs, toolsUnread, caller, toolCalls }: Evidence,
) {
  if (!toolCallsReachUs) return "nothing shows that this agent's tool calls reach dialbench";
  if (toolsUnread) return toolsUnread;
  const unheard = caller.unheard.filter(({ startMs }) => startMs < moment.atMs);
  if (unheard.length > 0) return `the caller's ${describeUnheard(unheard)}`;
  const bare = toolCalls.find(
    (call) =>
      call !== except &&
      call.event.result === undefined &&
      call.outcome !== "failed" &&
      happenedBy(call.finished, moment) !== "no",
  );
  return bare && `the record holds no result for ${bare.event.name}`;
}

/** An agent can read the call's id, both numbers and the SIP headers without being told them. */
function linesOwnText({ id, connection, agent, sip = [] }: CallRecord): string {
  const invite = sip.find(({ text }) => text.startsWith("INVITE"))?.text.split(/\r?\n\r?\n/)[0];
  return [id, connection.from, agent.target, invite].join("\n");
}

/** Call after call has the same policy, which is long. */
let lastPolicy = { key: "", values: [] as Found[] };

function valuesInPolicy(text: string, today: string): Found[] {
  const key = today + text;
  // A rule that speaks of "today" does not say which day the call was on.
  const isFixed = ({ kind, start, end }: Found, line: string) =>
    kind !== "date" || !namesNoDate(line.slice(start, end));
  if (lastPolicy.key !== key) lastPolicy = { key, values: valuesInLines(text, today, isFixed) };
  return lastPolicy.values;
}

/** "Tomorrow", "in two days" and "24/7" are read as dates too, but name none. */
export const namesNoDate = (words: string) =>
  /day(?:['’]s)?$|tomorrow|tonight|^in |from now|week$|^\d\d?\/\d\d?$/i.test(words);

const valuesInLines = (text: string, today: string, keeps = (_value: Found, _line: string) => true) =>
  text
    .split("\n")
    .flatMap((line) => valuesIn(line.slice(0, LONGEST_PROSE), { today }).filter((each) => keeps(each, line)));

function policySource(text: string, today: string, values = valuesInPolicy(text, today)): Source {
  return { by: "policy", at: FROM_THE_START, cited: [], text, characters: writtenForm(text), values };
}

function callerSource(turn: Turn, today: string): Said {
  const { text, stretches } = turn;
  const at = { atMs: stretches[0]?.startMs ?? 0, uncertaintyMs: 0 };
  const values = valuesIn(text, { today });
  return {
    by: "caller",
    at,
    cited: stretches,
    text,
    characters: spokenForms(text),
    values,
    codes: [...codesIn(text, values), ...emailsIn(text)],
    turn,
  };
}

function resultSource(call: ToolCall, today: string): Result {
  const answer = [call.event.result, call.event.error];
  const texts = [...new Set([...leavesOf(answer).map(({ leaf }) => String(leaf)), ...keysOf(answer)])];
  const prose = texts.filter((text) => /\s|[$£€/]/.test(text)).join("\n");
  const text = texts.join("\n");
  return {
    by: "result",
    at: call.finished,
    cited: [call],
    text,
    characters: writtenForm(text),
    values: valuesInLines(prose.slice(0, LONGEST_PROSE), today),
    call,
    fields: wordsOfName([...new Set(keysOf(answer))].join(" ").slice(0, LONGEST_PROSE)),
    amounts: amountsInResult(answer),
    counts: countsIn(call.event.result),
  };
}

/** A result may be keyed by its ids. */
export function keysOf(given: unknown): string[] {
  const data = unwrapJson(given);
  if (Array.isArray(data)) return data.flatMap(keysOf);
  return isObject(data) ? Object.entries(data).flatMap(([key, value]) => [key, ...keysOf(value)]) : [];
}
