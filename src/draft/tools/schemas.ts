/** Reads the definitions of an agent's tools, as its model or its platform is given them. */
import { z } from "zod";
import { InputError } from "../../input/errors.js";
import { isDeeperThan, isObject, MAX_DEPTH } from "../../input/json.js";
import { YamlFile } from "../../input/yaml-file.js";

type Json = Record<string, unknown>;

export interface Parameter {
  name: string;
  isRequired: boolean;
  /** JSON Schema, with references followed and `null` left out. */
  schema: Json;
}

export interface ToolSchema {
  name: string;
  description: string | undefined;
  parameters: Parameter[];
}

const MAX_TOOLS = 200;
/** Where OpenAI, Anthropic, MCP, Gemini and ElevenLabs put a tool's parameters. */
const SCHEMA_FIELD = /^(?:parameters|input_?schema|parameters_?json_?schema|api_?schema)$/i;
const LIST_FIELD = /(?:tools|functions|declarations)$/i;

/** The file is JSON or YAML. It may hold the tools alone, or a whole assistant that has them somewhere inside. */
export async function readToolSchemas(path: string): Promise<ToolSchema[]> {
  const content = (await YamlFile.read(path)).parse(z.unknown());
  if (isDeeperThan(MAX_DEPTH, content)) throw new InputError(`${path}: is nested more than ${MAX_DEPTH} deep`);
  const tools = [...new Map(toolsIn(content, Array.isArray(content)).map((tool) => [tool.name, tool])).values()];
  if (tools.length === 0)
    throw new InputError(`${path}: holds no tool; each needs a "name", and its "parameters" as JSON Schema`);
  if (tools.length > MAX_TOOLS) throw new InputError(`${path}: holds more than the limit of ${MAX_TOOLS} tools`);
  return tools;
}

/** In a list of tools, a name is enough. Elsewhere it may be the assistant's own. */
function toolsIn(value: unknown, isListed: boolean): ToolSchema[] {
  if (Array.isArray(value)) return value.flatMap((item) => toolsIn(item, isListed));
  if (!isObject(value)) return [];
  const fields = Object.entries(value);
  const schema = fields.find(([field]) => SCHEMA_FIELD.test(field))?.[1];
  const name = typeof value.name === "string" ? value.name.trim() : "";
  const description = typeof value.description === "string" ? value.description : undefined;
  if (name && isObject(schema)) return [{ name, description, parameters: parametersOf(schema) }];
  const inner = fields.flatMap(([field, item]) =>
    toolsIn(item, LIST_FIELD.test(field) || (isListed && /^(?:function|tool_?config)$/i.test(field))),
  );
  return inner.length === 0 && name && isListed ? [{ name, description, parameters: parametersOf(value) }] : inner;
}

function parametersOf(root: Json): Parameter[] {
  const parts = Object.entries(root).flatMap(([field, part]) =>
    /^(?:request_?body|query_?params)/i.test(field) ? [part] : [],
  );
  return [root, ...parts].filter(isObject).flatMap((part) => {
    const { properties, required } = resolved(part, root);
    return Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => ({
      name,
      isRequired: Array.isArray(required) && required.includes(name),
      schema: resolved(schema, root),
    }));
  });
}

/** Pydantic and Zod write an enum as a reference, and an optional value as a choice between it and `null`. */
function resolved(schema: unknown, root: Json, depth = 0): Json {
  if (!isObject(schema) || depth > MAX_DEPTH) return {};
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const referred =
    typeof $ref === "string"
      ? $ref.split("/").reduce<unknown>((at, key) => (key === "#" ? root : isObject(at) ? at[key] : undefined), {})
      : [anyOf, oneOf, allOf].flat().find((choice) => isObject(choice) && choice.type !== "null");
  const [type] = [own.type].flat().filter((each) => typeof each === "string" && each !== "null");
  return { ...resolved(referred, root, depth + 1), ...own, ...(type ? { type: String(type).toLowerCase() } : {}) };
}
