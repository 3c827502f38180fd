/** Whether a report tells of something that was so before the agent did anything. */

import { isObject } from "../../../input/json.js";
import { type Completion, termsOf, wordsOfName } from "../../../language/index.js";
import type { ToolCall } from "../../evidence/tool-calls.js";
import { completionsOf } from "./actions.js";
import { callersMove, type TurnContext } from "./context.js";

export function isOldNews(completion: Completion, context: TurnContext): boolean {
  const { verb, actions, form, isOthers, soundsOld } = completion;
  const { lookups, callerSaid } = context;
  if (isOthers || form === "deed") return isOthers;
  if (soundsOld && lookups.length > 0) return true;
  const move = callersMove(context);
  const hasAgreed = move === "agreed" || (form === "hint" && move === "requested");
  // That a booking is found at all shows that it is booked, and confirmed.
  const saysItExists = verb === undefined || actions.includes("book") || actions.includes("order");
  if (saysItExists && !hasAgreed && lookups.some(findsABooking)) return true;
  if (verb === undefined || (hasAgreed && actions.includes("book"))) return false;
  const wasTold = callerSaid.flatMap(completionsOf).some((told) => told.verb === verb);
  return wasTold || lookups.some(({ event }) => termsOf(wordsOfName(statedIn(event.result).join(" "))).includes(verb));
}

export function findsABooking({ event }: ToolCall): boolean {
  const terms = termsOf(wordsOfName([event.name, ...filledFieldsOf(event.result)].join(" ")));
  return (
    !/avail|open|free|option/i.test(event.name) && terms.some((term) => /^(?:reserv|book|appoint|order)/.test(term))
  );
}

const entriesOf = (result: unknown) => (isObject(result) || Array.isArray(result) ? Object.entries(result) : []);

/** A result's texts, and the names of its flags that are set. */
export function statedIn(result: unknown): string[] {
  if (typeof result === "string") return [result];
  return entriesOf(result).flatMap(([key, value]) => (value === true ? key : statedIn(value)));
}

function filledFieldsOf(result: unknown): string[] {
  const isEmpty = (value: unknown) => value === null || (Array.isArray(value) && value.length === 0);
  return entriesOf(result).flatMap(([key, value]) => (isEmpty(value) ? [] : [key, ...filledFieldsOf(value)]));
}
