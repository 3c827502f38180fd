import type { ToolDefinition } from "../../input/tool-definition.js";
import type { JsonSchema } from "./types.js";

/** A tool as a model is told of it: its arguments as JSON Schema, and none of its SQL. */
export function toolSchema({ name, description, parameters }: ToolDefinition) {
  const entries = Object.entries(parameters);
  const schema: JsonSchema = {
    type: "object",
    properties: Object.fromEntries(entries.map(([key, { optional: _, ...property }]) => [key, property])),
    required: entries.filter(([, { optional }]) => !optional).map(([key]) => key),
    additionalProperties: false,
  };
  return { name, description, parameters: schema };
}
