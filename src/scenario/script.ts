/** What a scenario tells the caller. */
import { z } from "zod";
import { calendarDay, count, oneOrMore, seconds, text } from "../input/fields.js";

export const MAX_LINE_LENGTH = 2000;

/** Something that the caller does on its turn. */
export type Action = ({ say: string } | { play: string } | { dtmf: string } | { silence: number }) & {
  /** Taken this many seconds into the agent's speech, as a turn of the caller's. */
  interrupt?: number;
  /** The same, but only to show that the caller is listening. */
  backchannel?: number;
  /** Taken in answer to a question like this one, in place of what the caller would say by itself. */
  answers?: string;
};

/** Takes `steps` if the agent's last turn held one of the phrases, and `otherwise` if not. */
export interface Branch {
  when: string[];
  steps: Step[];
  otherwise: Step[];
}

export type Step = Action | Branch;

const PAUSE = /\[\s*pause(?:\s+(\d\d?(?:\.\d+)?)\s*s?)?\s*\]/gi;

/** A line's words, and the seconds of each `[pause]` between them. */
export function partsOf(line: string): (string | number)[] {
  return line.split(PAUSE).flatMap((part: string | undefined, index): (string | number)[] => {
    if (index % 2 === 1) return [Number(part ?? 1)];
    return part && /[\p{L}\p{N}]/u.test(part) ? [part.trim()] : [];
  });
}

export const spokenLine = text.pipe(
  z
    .string()
    .max(MAX_LINE_LENGTH, `is longer than the limit of ${MAX_LINE_LENGTH} characters`)
    .regex(/[\p{L}\p{N}]/u, "holds nothing that can be spoken")
    .refine((line) => partsOf(line).some((part) => typeof part === "string"), "holds only a pause; use `silence`")
    .refine((line) => !/\[\s*pause/i.test(line.replace(PAUSE, "")), "must write a pause as [pause 1.5s], below 100 s"),
);

export const dtmfKeys = text
  .transform((keys) => keys.replace(/[\s-]/g, "").toUpperCase())
  .pipe(z.string().regex(/^[0-9*#A-D]{1,64}$/, "must be 1 to 64 of the keys 0-9, *, # and A-D"));

const actionFields = {
  say: spokenLine.optional().describe("Words to speak. [pause 1.5s] pauses within them."),
  play: text.optional().describe("A WAV file to play, from this file's folder."),
  dtmf: dtmfKeys.optional().describe("Keys to press: 0-9, *, # and A-D."),
  silence: seconds.optional().describe("Seconds to say nothing for."),
};
const ONE_ACTION = "exactly one of say, play, dtmf and silence";

function soleAction(given: z.infer<z.ZodObject<typeof actionFields>>): Action | undefined {
  const { say, play, dtmf, silence } = given;
  const actions = [say && { say }, play && { play }, dtmf && { dtmf }, silence && { silence }].filter(
    (action) => !!action,
  );
  return actions.length === 1 ? actions[0] : undefined;
}

function refuse(context: z.RefinementCtx, message: string): never {
  context.addIssue({ code: "custom", message });
  return z.NEVER;
}

export const step: z.ZodType<Step> = z.preprocess(
  (value) => (typeof value === "string" ? { say: value } : value),
  z
    .strictObject({
      ...actionFields,
      interrupt: seconds.optional().describe("Take this step so many seconds into the agent's speech."),
      backchannel: seconds.optional().describe("The same, but as a sound of listening that is not a turn."),
      answers: text.optional().describe("A question of the agent's. The step is the answer to any that is like it."),
      when: oneOrMore(text).optional().describe("Branch on whether the agent's last turn held one of these phrases."),
      get steps() {
        return z.array(step).optional().describe("Taken if a phrase was heard.");
      },
      get otherwise() {
        return z.array(step).optional().describe("Taken if none was.");
      },
    })
    .transform(({ when, steps, otherwise, interrupt, backchannel, answers, ...rest }, context): Step => {
      const sole = soleAction(rest);
      const action = sole && { ...sole, ...(answers && { answers }) };
      if (answers && !action) return refuse(context, `needs ${ONE_ACTION} beside \`answers\``);
      const over = interrupt === undefined ? backchannel !== undefined && { backchannel } : { interrupt };
      if (interrupt !== undefined && backchannel !== undefined) {
        return refuse(context, "is either an `interrupt` or a `backchannel`, not both");
      }
      if (over && (when || !action || "silence" in action)) {
        return refuse(context, "can speak over the agent only with say, play or dtmf, and without `when`");
      }
      if (over && action) return { ...action, ...over };
      if (!when && (steps || otherwise)) return refuse(context, "needs `when`, the phrases that choose the branch");
      if (!when) return action ?? refuse(context, `needs ${ONE_ACTION}`);
      if (action && !steps) return { when, steps: [action], otherwise: otherwise ?? [] };
      if (Object.keys(rest).length === 0 && (steps || otherwise)) {
        return { when, steps: steps ?? [], otherwise: otherwise ?? [] };
      }
      return refuse(context, `needs either \`steps\` or ${ONE_ACTION} beside \`when\``);
    }),
);

const reply = z
  .strictObject({
    when: oneOrMore(text).describe("Reply when the agent's turn holds one of these phrases."),
    ...actionFields,
    times: count.default(1).describe("How often the reply may be used in a call."),
  })
  .transform(({ when, times, ...rest }, context) => ({
    when,
    times,
    ...(soleAction(rest) ?? refuse(context, `needs ${ONE_ACTION}`)),
  }));

const fact = z.union([spokenLine, z.array(spokenLine).min(1, "must not be empty")], "must be text, or a list of texts");

/** One value, or several in order of preference. */
export type Fact = z.infer<typeof fact>;
export type Facts = Record<string, Fact>;

export const optionsOf = (given: Fact): string[] => [given].flat();

export const script = z.strictObject({
  persona: text.optional().describe("How a model caller behaves."),
  goal: text.optional().describe("What a model caller wants. The agent never sees it."),
  facts: z
    .record(z.string(), fact)
    .default({})
    .describe("What the caller knows, and gives when asked. A list is in order of preference."),
  about: z.record(z.string(), text).optional().describe("What a fact is, where its key does not say enough."),
  today: calendarDay.optional().describe("The day from which relative dates count, in place of the pack's."),
  steps: z.array(step).min(1, "must not be empty").describe("What the scripted caller does, in order."),
  replies: z.array(reply).default([]).describe("Answers to phrases, whenever they come."),
  agrees: z.boolean().default(true).describe("Whether the caller accepts the agent's offers."),
  verbatim: z.boolean().optional().describe("Take one step after each of the agent's turns, and say nothing else."),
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
