/** Whether a tool call failed, however its backend words that. The pages import this too, so it needs nothing of Node. */
import { isObject, unwrapJson } from "../input/json.js";
import { isFailureText } from "./failure-text.js";

/** Fields and states are compared in lower case, with no separators: `error_code` and `errorCode` are `errorcode`. */
const ERROR_FIELD = /^(?:err|errors?|(?:err|error)(?:message|msg|code|type|description|text|details?)|usererrors)$/;
/** A record that was looked up may hold one of these about itself. */
const MISHAP_FIELD = /^(?:exception|fault|failure|failure(?:reason|message|code)|traceback|stacktrace)$/;
const SUCCESS_FLAG = /^(?:ok|(?:is|was)?success(?:ful)?|succeeded)$/;
const FAILURE_FLAG = /^(?:(?:is|has)errors?|(?:is|has)?failed)$/;
const STATE_FIELD = /^(?:status|state|outcome|result|(?:http)?statuscode|httpstatus|httpcode|re(?:sponse|sult)code)$/;
/** These name a failure only in a result that holds nothing else: a `code` of 415 may be a telephone's. */
const KIND_FIELD = /^(?:code|type|object|kind)$/;
const EXPLANATION_FIELD = /^(?:message|msg|reason|detail|details|description|title|text|statustext|info)$/;
/** What carries a backend's own answer, whatever the carrier says of itself. */
const TRANSPORT_FIELD = /^(?:body|content|structuredcontent|output|response)$/;
const PAYLOAD_FIELD = /^(?:result|data)$/;

const SUCCESS_STATE = /^(?:ok|success(?:ful)?|succeeded)$/;
const FAILURE_STATE =
  /^(?:[45]\d\d|(?!no)\w*(?:error|exception)|err|errored|\w*fail(?:ed|ure)?|unsuccessful|n(?:ot)?ok|\w*notfound|unauthori[sz]ed|unauthenticated|forbidden|timeout|timedout|badrequest|invalid\w+|permissiondenied|ratelimited)$/;
/** A failure as the answer to a change, and a plain fact as the answer to a question. */
const REFUSAL_STATE = /^(?:declined|rejected|denied|refused|unavailable|invalid|conflict|notallowed|aborted)$/;
const NOTHING = /^(?:|0|false|none|null|nil|ok|success|no errors?|n\/a)$/i;

const READS =
  /^(?:get|look|lookup|find|search|list|fetch|read|check|query|retrieve|show|view|track|verify|validate|display|describe|calculate|think|identify|authenticate)$/;

interface Answered {
  name?: string | undefined;
  result?: unknown;
  error?: unknown;
}

/** What the backend said of the failure, or `undefined` when nothing shows that the call failed. */
export function failureOf({ name = "", result, error }: Answered): unknown {
  if (isError(error)) return error;
  return failureIn(result, wordsOf(name));
}

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
const plain = (value: unknown) =>
  typeof value === "object"
    ? ""
    : String(value)
        .slice(0, 60)
        .toLowerCase()
        .replace(/[^\p{L}\d]/gu, "");
const onlyReads = (tool: string[]) =>
  tool.some((word, at) => READS.test(word) && !/^(?:in|out)$/.test(tool[at + 1] ?? ""));
/** "declined" is what `decline_invitation` set out to do, and `booked` is the outcome of `book_table`. */
const isOutcomeOf = (tool: string[], word: string) =>
  tool.some((verb) => verb.length > 2 && new RegExp(`^${verb.replace(/[ey]$/, "")}.?ed$`).test(word));

/** Backends fill an error field on success too: with `null`, `false`, 0, "none" or an empty list. */
function holdsSomething(value: unknown): boolean {
  if (value === undefined || value === null) return false;
  if (typeof value === "object") return Object.values(value).some(holdsSomething);
  return !NOTHING.test(String(value).trim());
}

/** `{}` is how JSON writes a JavaScript error. */
const isError = (value: unknown) => holdsSomething(value) || (isObject(value) && Object.keys(value).length === 0);

function failureIn(given: unknown, tool: string[]): unknown {
  const result = unwrapJson(given);
  if (typeof result === "string") return isFailureText(result, onlyReads(tool)) ? result : undefined;
  if (isObject(result)) return failureInFields(result, tool);
  if (!Array.isArray(result)) return undefined;
  const [first] = result;
  const isContent = isObject(first) && first.type === "text";
  if (isContent) return failureIn(first.text, tool);
  return result.length === 1 && !onlyReads(tool) ? failureIn(first, tool) : undefined;
}

function failureInFields(result: Record<string, unknown>, tool: string[]): unknown {
  const fields = Object.entries(result).map(([key, value]) => ({ key: plain(key), value }));
  const valuesOf = (...names: RegExp[]) =>
    fields.filter(({ key }) => names.some((name) => name.test(key))).map(({ value }) => value);
  const has = (name: RegExp, state: RegExp) => valuesOf(name).some((value) => state.test(plain(value)));
  const within = (name: RegExp) =>
    valuesOf(name)
      .map((value) => failureIn(value, tool))
      .find((each) => each !== undefined);

  if (isError(result.error)) return result.error === true ? result : result.error;
  if (has(SUCCESS_FLAG, /^(?:false|no|0)$/) || has(/^iserror$/, /^true$/)) return result;
  if (has(SUCCESS_FLAG, /^true$/) || has(STATE_FIELD, SUCCESS_STATE)) return within(TRANSPORT_FIELD);

  const told = valuesOf(
    ERROR_FIELD,
    MISHAP_FIELD,
    SUCCESS_FLAG,
    FAILURE_FLAG,
    STATE_FIELD,
    KIND_FIELD,
    EXPLANATION_FIELD,
  );
  const isBare = fields.every(
    ({ key, value }) =>
      told.includes(value) || !holdsSomething(value) || /^(?:request|trace)id$|^timestamp$|^retry/.test(key),
  );
  const isHttpFailure = has(STATE_FIELD, /^[45]\d\d$/);
  // What a lookup found has a state of its own, such as a payment that failed last week.
  const isFoundRecord = onlyReads(tool) && !isBare && !has(STATE_FIELD, /^error$|notfound$/) && !isHttpFailure;
  const isRefusal = (state: string) =>
    REFUSAL_STATE.test(state) && !onlyReads(tool) && !isOutcomeOf(tool, state) && !tool.includes("status");
  const failed = isFoundRecord
    ? valuesOf(/^errors$/).some((errors) => Array.isArray(errors) && "data" in result && holdsSomething(errors))
    : valuesOf(ERROR_FIELD, MISHAP_FIELD).some(holdsSomething) ||
      has(FAILURE_FLAG, /^true$/) ||
      has(STATE_FIELD, FAILURE_STATE) ||
      (!onlyReads(tool) && fields.some(({ key, value }) => value === false && isOutcomeOf(tool, key))) ||
      (isBare && valuesOf(STATE_FIELD).map(plain).some(isRefusal)) ||
      (isBare && fields.length > 1 && has(KIND_FIELD, FAILURE_STATE)) ||
      (isBare &&
        valuesOf(EXPLANATION_FIELD).some((text) => typeof text === "string" && isFailureText(text, onlyReads(tool))));
  if (failed) return result;
  return isFoundRecord && fields.length > 3 ? undefined : (within(TRANSPORT_FIELD) ?? within(PAYLOAD_FIELD));
}

/** Whether a tool, by its name, only finds something out. */
export const isLookup = (name: string): boolean => onlyReads(wordsOf(name));
