/** Finds what looks like a pattern or a variable where a scenario takes it as written. */

import type { Mistake, Path } from "../input/issues.js";
import { isObject } from "../input/json.js";
import { isOperator, operatorMeant } from "./pattern.js";
import { toolMatchesOf } from "./references.js";
import type { Scenario } from "./scenario.js";
import { actionsOf, type Step } from "./script.js";

const VARIABLE =
  /\$\{[^}]*\}|\{\{[^}]*\}\}|\$\([^)]*\)|\$[A-Z][A-Z_]{2,}\b|%[A-Z_]{3,}%|\{[A-Za-z_][\w.]*\}|<[A-Za-z_ ]+>/;
const REGEX = /^\/.+\/[a-z]*$|^\^|\w\$$|\.[*+]|\\[dwsb]|\(\?|[)\]][?*+{]|\[\w-\w|\w ?\| ?\w/s;
const WILDCARD = /\p{L}\*|\*\p{L}|^\*$|\s\*\s|^%.+%$/u;
const COMPARISON = /^(?:[<>]=?|!=) ?\S|^\d+ ?\.\. ?\d+$/;

type Found = { value: unknown; path: Path };

export function warningsAbout({ caller, assertions }: Scenario): Mistake[] {
  const phrases: Found[] = [...branchesIn(caller.steps, ["caller", "steps"])];
  const texts: Found[] = [{ value: caller.facts, path: ["caller", "facts"] }];
  const warnings: Mistake[] = [];
  for (const [index, { when }] of caller.replies.entries())
    phrases.push({ value: when, path: ["caller", "replies", index, "when"] });
  for (const { action, path } of actionsOf(caller)) {
    if ("say" in action) texts.push({ value: action.say, path: ["caller", ...path, "say"] });
  }
  for (const [index, assertion] of assertions.entries()) {
    const at = (value: unknown, ...path: Path) => ({ value, path: ["assertions", index, ...path] });
    const { says, neverSays, claim, equals } = assertion;
    phrases.push(at(says, "says"), at(neverSays, "neverSays"), at(claim?.says, "claim", "says"));
    texts.push(at(claim?.that, "claim", "that"), at(equals, "equals"));
    for (const [row, columns] of (equals ?? []).entries()) {
      warnings.push(...literalPatterns(at(columns, "equals", row), () => "put the condition in the query"));
    }
    for (const { match, path } of toolMatchesOf(assertion)) {
      const [literal, patterns] = [at(match.with, ...path, "with"), at(match.where, ...path, "where")];
      texts.push(literal, patterns);
      warnings.push(...literalPatterns(literal, (form) => `write it under \`where\`${form && `, as ${form}`}`));
      const plainValues = leavesOf(patterns).filter(
        ({ path }) => !isOperator(String(path.at(-1))) && !path.includes("equals"),
      );
      warnings.push(...plainValues.flatMap((leaf) => textAsPattern(leaf, (form) => `write ${form}`)));
    }
  }
  const withVariables = [...phrases, ...texts].flatMap(leavesOf).filter(({ path }) => path.at(-1) !== "matches");
  return [...withVariables.flatMap(variableIn), ...phrases.flatMap(leavesOf).flatMap(patternInPhrase), ...warnings];
}

function branchesIn(steps: readonly Step[], path: Path): Found[] {
  return steps.flatMap((step, index) =>
    "steps" in step
      ? [
          { value: step.when, path: [...path, index, "when"] },
          ...branchesIn(step.steps, [...path, index, "steps"]),
          ...branchesIn(step.otherwise, [...path, index, "otherwise"]),
        ]
      : [],
  );
}

function childrenOf({ value, path }: Found): Found[] {
  if (Array.isArray(value)) return value.map((item, index) => ({ value: item, path: [...path, index] }));
  return isObject(value) ? Object.entries(value).map(([key, item]) => ({ value: item, path: [...path, key] })) : [];
}

function leavesOf(found: Found): Found[] {
  return typeof found.value === "string" ? [found] : childrenOf(found).flatMap(leavesOf);
}

function variableIn({ value, path }: Found): Mistake[] {
  const [variable] = VARIABLE.exec(String(value)) ?? [];
  if (!variable) return [];
  const form =
    path[1] === "facts"
      ? "write the value itself, or a relative day in words, such as `tomorrow` or `next Tuesday`"
      : "write the value itself";
  return [{ path, message: `${variable} is taken as written, since a scenario has no variables; ${form}` }];
}

function patternInPhrase({ value, path }: Found): Mistake[] {
  const phrase = String(value);
  if (!REGEX.test(phrase) && !WILDCARD.test(phrase)) return [];
  const message = `"${phrase}" is taken as literal words, not as a regular expression or wildcard; write a list of phrases, such as [book, booked]`;
  return [{ path, message }];
}

/** `advise` is given the operator's form, where there is an obvious one. */
function literalPatterns(fields: Found, advise: (form: string) => string): Mistake[] {
  return childrenOf(fields).flatMap((field) => {
    const keys = isObject(field.value) ? Object.keys(field.value) : [];
    if (keys.length === 0 || !keys.every(operatorMeant))
      return [...textAsPattern(field, advise), ...literalPatterns(field, advise)];
    const form = keys.every(isOperator) ? "" : keys.map(operatorMeant).join(" and ");
    return [
      {
        path: field.path,
        message: `${JSON.stringify(field.value)} is taken as a literal value, not as a pattern; ${advise(form)}`,
      },
    ];
  });
}

function textAsPattern({ value, path }: Found, advise: (form: string) => string): Mistake[] {
  if (typeof value !== "string") return [];
  const form = COMPARISON.test(value)
    ? "{ min: …, max: … } or { not: … }"
    : REGEX.test(value)
      ? "{ matches: … }"
      : WILDCARD.test(value) && "{ contains: … }";
  return form ? [{ path, message: `"${value}" is taken as a literal value, not as a pattern; ${advise(form)}` }] : [];
}
