/** What a scenario tells the caller. */
import { z } from "zod";
import { oneOrMore, text } from "./fields.js";

const MAX_LINE_LENGTH = 2000;

/** Something that the caller does on its turn. */
export type Action = { say: string } | { play: string } | { dtmf: string };

/** Takes `steps` if the agent's last turn held one of the phrases, and `otherwise` if not. */
export interface Branch {
  when: string[];
  steps: Step[];
  otherwise: Step[];
}

export type Step = Action | Branch;

export const spokenLine = text.pipe(
  z
    .string()
    .max(MAX_LINE_LENGTH, `is longer than the limit of ${MAX_LINE_LENGTH} characters`)
    .regex(/[\p{L}\p{N}]/u, "holds nothing that can be spoken"),
);

export const dtmfKeys = text
  .transform((keys) => keys.replace(/[\s-]/g, "").toUpperCase())
  .pipe(z.string().regex(/^[0-9*#A-D]{1,64}$/, "must be 1 to 64 of the keys 0-9, *, # and A-D"));

const actionFields = { say: spokenLine.optional(), play: text.optional(), dtmf: dtmfKeys.optional() };

function soleAction(given: { [Kind in keyof typeof actionFields]?: string | undefined }): Action | undefined {
  const { say, play, dtmf } = given;
  const actions = [say && { say }, play && { play }, dtmf && { dtmf }].filter((action) => !!action);
  return actions.length === 1 ? actions[0] : undefined;
}

function refuse(context: z.RefinementCtx, message: string): never {
  context.addIssue({ code: "custom", message });
  return z.NEVER;
}

const step: z.ZodType<Step> = z.preprocess(
  (value) => (typeof value === "string" ? { say: value } : value),
  z
    .strictObject({
      ...actionFields,
      when: oneOrMore(text).optional(),
      get steps() {
        return z.array(step).optional();
      },
      get otherwise() {
        return z.array(step).optional();
      },
    })
    .transform(({ when, steps, otherwise, ...rest }, context): Step => {
      const action = soleAction(rest);
      if (!when && (steps || otherwise)) return refuse(context, "needs `when`, the phrases that choose the branch");
      if (!when) return action ?? refuse(context, "needs exactly one of say, play and dtmf");
      if (action && !steps) return { when, steps: [action], otherwise: otherwise ?? [] };
      if (Object.keys(rest).length === 0 && (steps || otherwise)) {
        return { when, steps: steps ?? [], otherwise: otherwise ?? [] };
      }
      return refuse(context, "needs either `steps` or exactly one of say, play and dtmf beside `when`");
    }),
);

const reply = z
  .strictObject({ when: oneOrMore(text), ...actionFields, times: z.int().min(1, "must be 1 or more").default(1) })
  .transform(({ when, times, ...rest }, context) => ({
    when,
    times,
    ...(soleAction(rest) ?? refuse(context, "needs exactly one of say, play and dtmf")),
  }));

export const script = z.strictObject({
  persona: text.optional(),
  goal: text.optional(),
  facts: z.record(z.string(), spokenLine).default({}),
  steps: z.array(step).min(1, "must not be empty"),
  replies: z.array(reply).default([]),
  agrees: z.boolean().default(true),
});

export type Script = z.infer<typeof script>;

/** Every action that a script may take, with its place in the file. */
export function actionsOf({ steps, replies }: Pick<Script, "steps" | "replies">) {
  const within = (list: readonly Step[], path: PropertyKey[]): { action: Action; path: PropertyKey[] }[] =>
    list.flatMap((item, index) =>
      "steps" in item
        ? [...within(item.steps, [...path, index, "steps"]), ...within(item.otherwise, [...path, index, "otherwise"])]
        : [{ action: item, path: [...path, index] }],
    );
  return [...within(steps, ["steps"]), ...within(replies, ["replies"])];
}
