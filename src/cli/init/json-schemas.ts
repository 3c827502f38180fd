/** JSON Schemas of the files that users write, made from the schemas that read them. */
import { z } from "zod";
import { trunk } from "../../line/sip/trunk.js";
import { agentFile } from "../../platforms/agent-file.js";
import { CONFIG_FILE, SETTINGS } from "../../run/options/config.js";
import { RUN_OPTIONS } from "../../run/options/dial.js";
import { pack, scenario } from "../../scenario/scenario.js";

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Field = { zodSchema: z.core.$ZodType; jsonSchema: JsonSchema };

const SAMPLES = { string: "Some Text", number: 1, boolean: true, array: ["item"], object: {} };

export function jsonSchemas() {
  return {
    scenario: jsonSchemaOf(scenario, "dialbench scenario"),
    pack: jsonSchemaOf(pack, "dialbench pack"),
    agent: jsonSchemaOf(agentFile, "dialbench agent file"),
    dialbench: jsonSchemaOf(configFile(), CONFIG_FILE),
  };
}

/** Each setting is also an option, and takes that option's help. */
function configFile() {
  const fields = Object.entries({ ...SETTINGS, trunk }).map(([name, field]) => {
    const help = RUN_OPTIONS[name as keyof typeof SETTINGS | "trunk"].help;
    return [name, field.optional().describe(help)];
  });
  return z.strictObject(Object.fromEntries(fields));
}

function jsonSchemaOf(schema: z.ZodType, title: string): JsonSchema {
  const override = (field: Field) => {
    addShortForms(field);
    markRequired(field);
  };
  // Draft 7 is the newest that every editor's YAML support knows.
  return { title, ...z.toJSONSchema(schema, { target: "draft-7", io: "input", unrepresentable: "any", override }) };
}

/** zod takes some fields behind `z.preprocess` for optional, since the rewrite might supply a value. */
function markRequired({ zodSchema, jsonSchema }: Field): void {
  if (!(zodSchema instanceof z.ZodObject)) return;
  const required = Object.keys(zodSchema.shape).filter((name) => !zodSchema.shape[name].safeParse(undefined).success);
  if (required.length > 0) jsonSchema.required = required;
}

/**
 * A field's short forms (text for a step, one item for a list) are rewritten by `z.preprocess`, and zod describes only
 * the long form. Trying the rewrite on a value of each type shows which others it takes.
 */
function addShortForms({ zodSchema, jsonSchema }: Field): void {
  if (!(zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform)) return;
  const { description, ...long } = jsonSchema;
  const rewrite = zodSchema.in;
  const types = Object.entries(SAMPLES).flatMap(([type, sample]) =>
    rewrite.safeParse(sample).data === sample ? [] : type,
  );
  const takesLoneItem = long.items !== undefined && types.includes("object");
  const short = takesLoneItem ? [long.items] : types.map((type) => ({ type }));

  for (const key of Object.keys(long)) delete jsonSchema[key];
  Object.assign(jsonSchema, { anyOf: [long, ...short] });
}
