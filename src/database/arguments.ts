import { z } from "zod";
import type { ToolDefinition, ToolParameter } from "../input/tool-definition.js";

export type Arguments = Record<string, unknown>;

const numberFromText = (value: unknown) =>
  typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;

/** Models and platforms' templates are loose about quotes, so a value is accepted with or without them. */
const TYPES = {
  string: {
    expected: "text",
    schema: z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string()),
  },
  integer: { expected: "a whole number that fits 32 bits", schema: z.preprocess(numberFromText, z.int32()) },
  number: { expected: "a number", schema: z.preprocess(numberFromText, z.number()) },
  boolean: {
    expected: "true or false",
    schema: z.union([z.boolean(), z.stringbool({ truthy: ["true"], falsy: ["false"] })]),
  },
} satisfies Record<ToolParameter["type"], { expected: string; schema: z.ZodType }>;

/**
 * `values` holds what was sent, each as its declared type where it could be read so. `error` tells the agent every
 * mistake at once.
 */
export function readArguments(tool: ToolDefinition, sent: Arguments): { values: Arguments; error?: string } {
  const values = new Map(Object.entries(sent));
  const mistakes = Object.keys(sent)
    .filter((name) => !Object.hasOwn(tool.parameters, name))
    .map((name) => `${name} is not an argument of ${tool.name}`);
  for (const [name, parameter] of Object.entries(tool.parameters)) {
    const given = values.get(name);
    if (given === undefined || given === null) {
      if (!parameter.optional) mistakes.push(`${name} is required`);
      continue;
    }
    const { schema, expected } = TYPES[parameter.type];
    const { success, data } = schema.safeParse(given);
    if (success) values.set(name, data);
    if (parameter.enum && !parameter.enum.some((allowed) => allowed === data)) {
      mistakes.push(`${name} must be one of: ${parameter.enum.join(", ")}`);
    } else if (!success) mistakes.push(`${name} must be ${expected}`);
  }
  return { values: Object.fromEntries(values), error: mistakes.length > 0 ? mistakes.join("; ") : undefined };
}
