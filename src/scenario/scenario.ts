import { z } from "zod";
import { calendarDay, identifier, oneOrMore, text, values } from "../input/fields.js";
import { languageTag } from "../input/language.js";
import { toolDefinition } from "../input/tool-definition.js";
import { assertion } from "./assertion.js";
import { conditions } from "./conditions.js";
import { toolFailsWhen } from "./pattern.js";
import { script, step } from "./script.js";

/** SQL, or rows for each table. */
const seed = z.union([text, z.record(z.string(), z.array(values))], "must be SQL, or a list of rows for each table");

function uniqueBy<Key extends string>(key: Key) {
  return (items: readonly Record<Key, string>[], context: z.RefinementCtx) => {
    items.forEach((item, index) => {
      if (items.findIndex((other) => other[key] === item[key]) === index) return;
      context.addIssue({ code: "custom", path: [index, key], message: `"${item[key]}" is used twice` });
    });
  };
}

export const scenario = z.strictObject({
  id: identifier.describe("Unique among the scenarios of a run."),
  group: identifier.optional().describe("Results are also given by group, and --only selects one."),
  description: text.optional().describe("What the scenario tests, for its readers."),
  language: languageTag.optional().describe("The language of the call, such as es or pt-BR, in place of the pack's."),
  seed: seed.optional().describe("Rows added after the pack's seed: SQL, a .sql file, or rows by table."),
  conditions: conditions.optional().describe("A bad line or another voice: presets such as office+lossy, or settings."),
  followTransfers: oneOrMore(text)
    .optional()
    .describe("The numbers or SIP URIs to which the caller follows a transfer."),
  caller: script.describe("Who calls, and what they say."),
  assertions: z
    .array(assertion)
    .min(1, "must not be empty")
    .superRefine(uniqueBy("id"))
    .describe("The call passes when all of these do."),
});

/** For calls that have taken place already, which need no steps and may have no caller at all. */
export const gradingScenario = scenario.extend({
  caller: script.extend({ steps: z.array(step).default([]) }).prefault({}),
});

export const pack = z
  .strictObject({
    name: identifier.describe("Unique among the packs of a run."),
    version: text.describe("Recorded with each run."),
    description: text.optional().describe("What the pack covers, for its readers."),
    language: languageTag.optional().describe("The language of its calls, such as es or pt-BR. By default, English."),
    policy: text.optional().describe("The rules that the agent must follow: text, or a .md or .txt file."),
    today: calendarDay.optional().describe("The day from which relative dates count. By default, the day of the call."),
    schema: text.optional().describe("The tables of each call's database: PostgreSQL, or a .sql file."),
    seed: seed.optional().describe("The rows that each call starts with: SQL, a .sql file, or rows by table."),
    tools: z
      .array(toolDefinition)
      .superRefine(uniqueBy("name"))
      .default([])
      .describe("The tools that dialbench runs for the agent, on the call's own database."),
    toolFailsWhen: toolFailsWhen.optional(),
  })
  .refine(({ schema, seed, tools }) => schema || !(seed || tools.length), {
    path: ["schema"],
    message: "is missing: `seed` and `tools` need tables",
  });

export type Scenario = z.infer<typeof scenario>;
export type Pack = z.infer<typeof pack>;
