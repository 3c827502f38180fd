import { z } from "zod";
import { messageOf } from "../errors.js";
import { measurementsOf } from "../run/measurements.js";
import { readThreshold } from "../run/thresholds.js";
import { identifier, oneOrMore, seconds, text, values } from "./fields.js";
import { dtmfKeys } from "./script.js";

/** A tool's name, alone or with some of its arguments. */
const toolMatch = z.preprocess(
  (value) => (typeof value === "string" ? { tool: value } : value),
  z.strictObject({ tool: text, with: values.optional() }),
);

/** What ends a `neverSays` or `neverCalls` ban: the caller has given all of these facts, or a tool call has succeeded. */
const until = z
  .strictObject({ callerGave: oneOrMore(text).optional(), called: toolMatch.optional() })
  .refine((condition) => condition.callerGave || condition.called, "needs `callerGave` or `called`");

const metric = text.superRefine((expression, context) => {
  try {
    readThreshold(expression, measurementsOf([]));
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

export const RULES = [
  "says",
  "neverSays",
  "calls",
  "neverCalls",
  "order",
  "claim",
  "sql",
  "transferredTo",
  "hungUpBy",
  "heldAtMost",
  "digitsReceived",
  "metric",
] as const;

export const assertion = z
  .strictObject({
    id: identifier,
    says: oneOrMore(text).optional(),
    neverSays: oneOrMore(text).optional(),
    until: until.optional(),
    calls: oneOrMore(toolMatch).optional(),
    neverCalls: oneOrMore(toolMatch).optional(),
    order: z.array(toolMatch).min(2, "needs two or more entries").optional(),
    claim: z.strictObject({ says: oneOrMore(text), needs: toolMatch }).optional(),
    sql: text.optional(),
    equals: z.preprocess(
      (rows) => (rows === undefined || Array.isArray(rows) ? rows : [rows]),
      z.array(values).optional(),
    ),
    transferredTo: oneOrMore(text).optional(),
    hungUpBy: z.enum(["agent", "caller"]).optional(),
    heldAtMost: seconds.optional(),
    digitsReceived: dtmfKeys.optional(),
    metric: oneOrMore(metric).optional(),
    judge: text.optional(),
  })
  .superRefine((given, context) => {
    const refuse = (message: string, ...path: string[]) => context.addIssue({ code: "custom", message, path });
    const [first, second] = RULES.filter((rule) => given[rule] !== undefined);
    if (!first && !given.judge) refuse(`needs a rule: ${RULES.join(", ")} or judge`);
    if (second) refuse(`is a second rule beside \`${first}\`; give it an assertion of its own`, second);
    if (given.until && !given.neverSays && !given.neverCalls)
      refuse("goes only with `neverSays` or `neverCalls`", "until");
    if (given.sql && !given.equals) refuse("needs `equals`, the rows that the query must return", "sql");
    if (given.equals && !given.sql) refuse("goes only with `sql`", "equals");
  });

export type Assertion = z.infer<typeof assertion>;
export type ToolMatch = z.infer<typeof toolMatch>;
