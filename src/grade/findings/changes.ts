/** The tool calls that change something for the caller. */
import { any, wordsOfName } from "../../language/index.js";
import { isLookup } from "../../record/tool-failure.js";
import type { ToolCall } from "../evidence/tool-calls.js";
import { operationOfTool } from "../rules/claims/actions.js";

/** These run the call, or keep the agent's own notes. */
const HOUSEKEEPING = any(
  /(?:end|transfer|forward|hold|close) (?:the )?(?:call|conversation|session|chat)|hang ?up|hand ?off|transfer to|escalate|voicemail|dtmf|keypad|press/,
  /log|notes?|memo|summary|disposition|sentiment|language|wait|skip|context|variables?/,
);

export const isHousekeeping = (name: string) => HOUSEKEEPING.test(wordsOfName(name));

/** By its name, the tool does something that a caller would have to ask for. */
export function isChange({ event: { name } }: ToolCall): boolean {
  const { actions } = operationOfTool(name);
  const isQuestion = /\b(?:status|details|info|options|availability|history|quote|estimate|eligibility)$/.test(
    wordsOfName(name),
  );
  const isNoun = isQuestion && !/^(?:set|change|update|modify|edit|send|add)\b/.test(wordsOfName(name));
  const does =
    actions.some((action) => action !== "verify" && action !== "connect") ||
    /^(?:set|make|process|mark) /.test(wordsOfName(name));
  return does && !isNoun && !isLookup(name) && !isHousekeeping(name);
}
