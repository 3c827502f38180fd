import { z } from "zod";
import { toolDefinition } from "../tools/definition.js";
import { assertion } from "./assertion.js";
import { conditions } from "./conditions.js";
import { identifier, oneOrMore, text, values } from "./fields.js";
import { script } from "./script.js";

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
  id: identifier,
  group: identifier.optional(),
  description: text.optional(),
  seed: seed.optional(),
  conditions: conditions.optional(),
  followTransfers: oneOrMore(text).optional(),
  caller: script,
  assertions: z.array(assertion).min(1, "must not be empty").superRefine(uniqueBy("id")),
});

export const pack = z
  .strictObject({
    name: identifier,
    version: text,
    description: text.optional(),
    policy: text.optional(),
    schema: text.optional(),
    seed: seed.optional(),
    tools: z.array(toolDefinition).superRefine(uniqueBy("name")).default([]),
  })
  .refine(({ schema, seed, tools }) => schema || !(seed || tools.length), {
    path: ["schema"],
    message: "is missing: `seed` and `tools` need tables",
  });

export type Scenario = z.infer<typeof scenario>;
export type Pack = z.infer<typeof pack>;
