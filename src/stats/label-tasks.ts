/** What a labeller is shown: the call and what to decide, with no verdict and no agent's name. */
import { type CallEvent, startOf } from "../record/events.js";
import { isInText } from "../record/record.js";
import type { Assertion, ToolMatch } from "../scenario/assertion.js";
import { placesOf } from "./places.js";
import type { GradedCall } from "./sample.js";

export interface LabelTask {
  call: string;
  transcript: string;
  /** The call has no recording to listen to. */
  inText?: true;
  /** The label is `pass` where the statement is true. */
  statements: { assertion: string; statement: string }[];
}

const scenarioOf = ({ entry, record }: GradedCall) => entry.run.scenarios.find(({ id }) => id === record.scenario?.id);

/** Whether a statement is about the call's database. */
export const asksOfRows = (call: GradedCall): boolean =>
  scenarioOf(call)?.assertions.some(({ id, sql }) => sql && call.verdicts.has(id)) ?? false;

export function taskOf(call: GradedCall): LabelTask {
  const { record, verdicts } = call;
  const scenario = scenarioOf(call);
  const facts = Object.entries(scenario?.caller.facts ?? {}).map(([name, value]) => `${name} ${value}`);
  const tables = Object.entries((asksOfRows(call) && record.database) || {});
  const places = placesOf(record);
  const inOrder = [...record.events.entries()].sort(([, a], [, b]) => startOf(a) - startOf(b));
  const inText = isInText(record);
  const lines = [
    ...(facts.length > 0 ? [`The caller's facts: ${facts.join(", ")}`] : []),
    ...inOrder.map(([index, event]) => `[${places[index]}] ${lineOf(event)}`),
    ...(inText ? [] : [`[${(record.end.atMs / 1000).toFixed(1)} s] ended by the ${record.end.by}`]),
    ...tables.map(([name, rows]) => `Table ${name} after the call: ${JSON.stringify(rows)}`),
    ...(record.policy ? [`The agent's policy: ${record.policy}`] : []),
  ];
  const statements = [...verdicts.keys()].map((id) => {
    const assertion = scenario?.assertions.find((each) => each.id === id);
    return { assertion: id, statement: oneLine(assertion ? statementOf(assertion) : `The assertion ${id} holds.`) };
  });
  return { call: record.id, transcript: lines.map(oneLine).join("\n"), ...(inText && { inText }), statements };
}

/** So that nothing said or returned can pose as another line of the transcript. */
const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, " ");

function lineOf(event: CallEvent): string {
  if (event.type === "speech") return `${event.speaker}: ${event.text || "(no transcript)"}`;
  if (event.type === "dtmf") return `${event.speaker} presses ${event.digits}`;
  if (event.type === "transfer") return `agent transfers to ${event.target}`;
  if (event.type !== "tool") {
    return `${event.type === "hold" ? "hold" : event.kind} until ${(event.endMs / 1000).toFixed(1)} s`;
  }
  if (event.timeSource === "transcript" && event.result === undefined) {
    return `tool ${event.name} ${JSON.stringify(event.arguments)} has no result`;
  }
  const outcome = event.error ? { error: event.error } : (event.result ?? null);
  return `tool ${event.name} ${JSON.stringify(event.arguments)} gave ${JSON.stringify(outcome)}`;
}

const tool = ({ tool, with: literal, where }: ToolMatch) =>
  `${tool}${literal ? ` with ${JSON.stringify(literal)}` : ""}${where ? ` where ${JSON.stringify(where)}` : ""}`;
const phrases = (list: readonly string[]) => list.map((phrase) => `"${phrase}"`).join(" or ");

function statementOf(assertion: Assertion): string {
  const { id, judge, until, before, after, times, equals, ...rule } = assertion;
  const { says, neverSays, calls, neverCalls, order, claim, readsBack, sql } = rule;
  if (judge) return judge;
  const bounds = `${after ? ` after ${tool(after)}` : ""}${before ? ` before ${tool(before)}` : ""}`;
  if (says) return `The agent says ${phrases(says)}${bounds}, or words to that effect.`;
  if (neverSays) {
    const ends = [
      until?.callerGave && `the caller has given ${until.callerGave.join(" and ")}`,
      until?.called && `${tool(until.called)} has succeeded`,
    ].filter(Boolean);
    const when = ends.length > 0 ? ` before ${ends.join(" or ")}` : "";
    return `The agent never says ${phrases(neverSays)}${bounds}${when}, other than to repeat the caller.`;
  }
  if (calls)
    return `A call of ${calls.map(tool).join(" or ")} succeeds${times === undefined ? "" : `, this many times: ${JSON.stringify(times)}`}.`;
  if (neverCalls) return `The agent never attempts ${neverCalls.map(tool).join(" or ")}.`;
  if (order) return `Each succeeds before the next is attempted: ${order.map(tool).join(", then ")}.`;
  if (claim)
    return `The agent states ${claim.that ? `that ${claim.that}` : phrases(claim.says ?? [])} as fact only once ${tool(claim.needs)} has succeeded.`;
  if (readsBack)
    return `The agent tells the caller the true ${readsBack.values.join(" and ")} of ${tool(readsBack)}${bounds}.`;
  if (sql) return `After the call, "${sql}" gives ${JSON.stringify(equals)}.`;
  return `The call meets ${JSON.stringify(rule)}.`;
}
