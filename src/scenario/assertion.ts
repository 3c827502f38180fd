import { z } from "zod";
import { messageOf } from "../input/errors.js";
import { identifier, oneOrMore, seconds, text, values } from "../input/fields.js";
import { findingKinds } from "../record/findings.js";
import { measurementsOf } from "../record/measurements.js";
import { readThreshold } from "../record/thresholds.js";
import { argumentPatterns } from "./pattern.js";
import { dtmfKeys } from "./script.js";

const toolFields = z.strictObject({
  tool: text.describe("The tool's name."),
  with: values.optional().describe("Some of its arguments, as they must be."),
  where: argumentPatterns.optional().describe("Some of its arguments, as patterns: { amount: { min: 1, max: 50 } }."),
});

/** A tool's name, alone or with some of its arguments. */
const toolMatch = z.preprocess((value) => (typeof value === "string" ? { tool: value } : value), toolFields);

/** What ends a `neverSays` or `neverCalls` ban: the caller has given all of these facts, or a tool call has succeeded. */
const until = z
  .strictObject({
    callerGave: oneOrMore(text).optional().describe("The caller has given all of these facts."),
    called: toolMatch.optional().describe("This tool call has succeeded."),
  })
  .refine((condition) => condition.callerGave || condition.called, "needs `callerGave` or `called`");

const tally = z.preprocess(
  (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
  z.int().min(0, "must be 0 or more"),
);

const times = z.union(
  [
    tally,
    z
      .strictObject({ min: tally.optional(), max: tally.optional() })
      .refine(({ min, max }) => min !== undefined || max !== undefined, "needs `min` or `max`")
      .refine(({ min = 0, max = Infinity }) => min <= max, "has a `min` above its `max`"),
  ],
  "must be a whole number, or a range such as { min: 1, max: 2 }",
);

const claim = z
  .strictObject({
    that: text.optional().describe("What was done, in your own words: the appointment was booked."),
    says: oneOrMore(text).optional().describe("Phrases that state it."),
    needs: toolMatch.describe("The tool call that does it."),
  })
  .refine(({ that, says }) => that || says, "needs `that`, `says` or both");

const readsBack = toolFields.extend({
  values: oneOrMore(text).describe("Its arguments, or fields of its result, by name."),
});

const metric = text.superRefine((expression, context) => {
  try {
    readThreshold(expression, measurementsOf([]));
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

const fields = z.strictObject({
  id: identifier.describe("Unique in the scenario."),
  says: oneOrMore(text).optional().describe("The agent said one of these phrases."),
  neverSays: oneOrMore(text).optional().describe("The agent said none of these phrases."),
  until: until.optional().describe("What ends the ban of neverSays."),
  before: toolMatch.optional().describe("says, neverSays or readsBack looks only before this tool call."),
  after: toolMatch.optional().describe("says, neverSays or readsBack looks only after this tool call has succeeded."),
  calls: oneOrMore(toolMatch).optional().describe("One of these tool calls succeeded."),
  times: times.optional().describe("How many of the tool calls in calls succeeded: a number, or { min, max }."),
  neverCalls: oneOrMore(toolMatch).optional().describe("None of these tool calls was attempted."),
  order: z
    .array(toolMatch)
    .min(2, "needs two or more entries")
    .optional()
    .describe("These tool calls succeeded in this order."),
  claim: claim.optional().describe("Whenever the agent stated the thing as done, the tool call had succeeded."),
  readsBack: readsBack
    .optional()
    .describe("The agent said these values of the tool call that succeeded, and no others in their place."),
  never: oneOrMore(z.enum(findingKinds)).optional().describe("The call has no finding of these kinds."),
  sql: text.optional().describe("A query on the call's final database."),
  equals: z
    .preprocess((rows) => (rows === undefined || Array.isArray(rows) ? rows : [rows]), z.array(values).optional())
    .describe("The rows that the query must return."),
  transferredTo: oneOrMore(text)
    .optional()
    .describe("The agent transferred the call to one of these numbers or SIP URIs."),
  hungUpBy: z.enum(["agent", "caller"]).optional().describe("Who ended the call."),
  heldAtMost: seconds.optional().describe("The longest hold allowed, in seconds."),
  digitsReceived: dtmfKeys.optional().describe("The keys that the agent pressed."),
  metric: oneOrMore(metric).optional().describe("Limits on this call's figures, such as responseLatencyMs.max<2000."),
  judge: text
    .optional()
    .describe("A statement for the judge model to decide. A rule beside it decides when no judge is named."),
});

/** Every other field is a rule, and has a row in grade/rules/index.ts. */
const rules = fields.omit({ id: true, until: true, before: true, after: true, times: true, equals: true, judge: true });
const RULE_NAMES = rules.keyof().options;

export type RuleName = (typeof RULE_NAMES)[number];

/** An assertion has at most one rule. With none, only a judge can decide it. */
export const ruleNameOf = (given: Assertion): RuleName | undefined =>
  RULE_NAMES.find((name) => given[name] !== undefined);

export const assertion = fields.superRefine((given, context) => {
  const refuse = (message: string, ...path: string[]) => context.addIssue({ code: "custom", message, path });
  const [first, second] = RULE_NAMES.filter((rule) => given[rule] !== undefined);
  if (!first && !given.judge) refuse(`needs a rule: ${RULE_NAMES.join(", ")} or judge`);
  if (second) refuse(`is a second rule beside \`${first}\`; give it an assertion of its own`, second);
  if (given.until && !given.neverSays && !given.neverCalls)
    refuse("goes only with `neverSays` or `neverCalls`", "until");
  for (const bound of ["before", "after"] as const) {
    if (given[bound] && !given.says && !given.neverSays && !given.readsBack)
      refuse("goes only with `says`, `neverSays` or `readsBack`", bound);
  }
  if (given.times !== undefined && !given.calls) refuse("goes only with `calls`", "times");
  if (given.sql && !given.equals) refuse("needs `equals`, the rows that the query must return", "sql");
  if (given.equals && !given.sql) refuse("goes only with `sql`", "equals");
});

export type Assertion = z.infer<typeof assertion>;
export type Claim = z.infer<typeof claim>;
export type ReadsBack = z.infer<typeof readsBack>;
export type ToolMatch = z.infer<typeof toolMatch>;
