import type { z } from "zod";
import { InputError } from "../input/errors.js";
import { describeIssues, fieldName } from "../input/issues.js";

export function readArguments<Value>(schema: z.ZodType<Value>, given: object): Value {
  const result = schema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;
  const mistakes = describeIssues(schema, result.error.issues);
  throw new InputError(mistakes.map(({ path, message }) => `${fieldName(path)}: ${message}`).join("\n"));
}
