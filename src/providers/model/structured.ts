import { z } from "zod";
import { HarnessError } from "../../input/errors.js";
import { parseJson } from "../../input/json.js";
import type { ChatModel, ChatRequest } from "./types.js";

/** What a server that does not enforce the schema lets a model put around its JSON. */
const WRAPPED = /^(?:<think>.*?<\/think>)?\s*(?:```(?:json)?(.*)```|(.*))$/s;

/** Asks for an answer of one shape. Anything else is a `HarnessError` that says what was wrong with it. */
export async function askFor<Answer>(
  model: ChatModel,
  name: string,
  shape: z.ZodType<Answer>,
  request: ChatRequest,
): Promise<Answer> {
  const { $schema: _, ...schema } = z.toJSONSchema(shape);
  const { text, refusal, truncated } = await model.reply({ ...request, format: { name, schema }, repeatable: true });
  const unusable = (why: string) => new HarnessError(`model ${model.id} ${why}`);
  if (refusal) throw unusable(`refused: ${refusal.slice(0, 200)}`);
  if (truncated) throw unusable("ran out of tokens before its answer was complete");

  const [, fenced, bare = ""] = WRAPPED.exec(text.trim()) ?? [];
  const json = parseJson(fenced ?? bare);
  if (json === undefined) throw unusable("did not answer in JSON");
  const { data, error } = shape.safeParse(json);
  if (!error) return data;
  const [issue] = error.issues;
  throw unusable(`answered in the wrong shape: ${issue?.path.join(".") || "answer"}: ${issue?.message.slice(0, 200)}`);
}

/**
 * One line of JSON, to put other people's words before a model. They cannot start a line of their own, nor spell a
 * chat template's control token, which some servers would obey.
 */
export function asData(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[<\u0085\u2028\u2029]|\[(?=\/?[A-Z_]+\])/g, escaped);
}
