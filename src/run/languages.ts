/** Gives each call its language, and refuses before dialling whatever knows only English. */
import { ruleOf } from "../grade/rules/index.js";
import { InputError } from "../input/errors.js";
import { isEnglish, languageName } from "../input/language.js";
import type { PlannedCall } from "./plan.js";

/** A scenario outweighs its pack, and the pack the project's `language`. */
export const languageOf = ({ scenario, pack }: Pick<PlannedCall, "scenario" | "pack">, byDefault: string | undefined) =>
  scenario?.language ?? pack?.pack.language ?? byDefault;

interface Players {
  /** The scripted caller would have to understand the agent. */
  scriptListens: boolean;
  hasJudge: boolean;
}

export function checkLanguages(plan: readonly PlannedCall[], players: Players): void {
  const mistakes = new Set(plan.flatMap((call) => mistakesIn(call, players)));
  if (mistakes.size > 0) throw new InputError([...mistakes].join("\n"));
}

function mistakesIn(call: PlannedCall, { scriptListens, hasJudge }: Players): string[] {
  if (!call.scenario || !call.language || isEnglish(call.language)) return [];
  const { scenario, file } = call;
  const onlyEnglish = `understands only English, and the call is in ${languageName(call.language)}`;
  const mistakes = scenario.assertions.flatMap((assertion, index) => {
    const rule = ruleOf(assertion);
    if (!rule?.needsEnglish || (assertion.judge && hasJudge)) return [];
    const advice = "use `says` or `neverSays` with `before` or `after`, or a `judge` statement and --judge MODEL";
    return file.error(["assertions", index, rule.name], `${onlyEnglish}; ${advice}`);
  });
  if (scriptListens && !scenario.caller.verbatim) {
    const advice = "give --caller MODEL, or add `verbatim: true` to take one step after each of the agent's turns";
    mistakes.unshift(file.error(["caller"], `the scripted caller ${onlyEnglish}; ${advice}`));
  }
  return mistakes.map(({ message }) => message);
}
