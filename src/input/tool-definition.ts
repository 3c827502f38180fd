/** One entry of a pack's `tools` list. A parsed definition is plain JSON and parses again to itself. */
import { z } from "zod";
import { oneOrMore, text } from "./fields.js";
import { isQuery, placeholders, splitStatements, tablesWritten } from "./sql-text.js";

const parameter = z.preprocess(
  (value) => (typeof value === "string" ? { type: value } : value),
  z
    .strictObject({
      type: z.enum(["string", "integer", "number", "boolean"]).default("string"),
      description: text.optional(),
      enum: z.array(text).min(1, "must not be empty").optional(),
      /** An omitted argument is NULL in SQL. */
      optional: z.boolean().default(false),
    })
    .refine((value) => !value.enum || value.type === "string", { path: ["enum"], error: "needs type: string" }),
);

const refusal = z.strictObject({
  /** A SQL condition, as it would follow WHERE. */
  when: text,
  error: text,
});

const shape = z.strictObject({
  // The names that model providers accept for a function.
  name: text.pipe(z.string().regex(/^[\w-]{1,64}$/, "may hold only ASCII letters, digits, '_' and '-', up to 64")),
  description: text,
  parameters: z.record(z.string(), parameter).default({}),
  /** Tried in order before `sql`; the first that holds is the answer. */
  refusals: z.array(refusal).default([]),
  sql: oneOrMore(text),
  /** The last statement's first row (`{}` when there is none), or all its rows. */
  returns: z.enum(["row", "rows"]).default("row"),
});

export type ToolDefinition = z.infer<typeof shape>;
export type ToolParameter = z.infer<typeof parameter>;

export const toolDefinition = shape.superRefine((tool, context) => {
  const report = (path: (string | number)[], messages: string[]) => {
    for (const message of messages) context.addIssue({ code: "custom", path, message });
  };
  for (const name of Object.keys(tool.parameters)) {
    if (/^[A-Za-z_]\w*$/.test(name)) continue;
    report(["parameters", name], ["a name may hold only ASCII letters, digits and '_', and not start with a digit"]);
  }
  for (const [index, { when }] of tool.refusals.entries()) {
    report(["refusals", index, "when"], [...conditionFaults(when), ...parameterFaults(when, tool)]);
  }
  for (const [index, sql] of tool.sql.entries()) {
    report(["sql", index], [...statementFaults(sql), ...parameterFaults(sql, tool)]);
  }
});

function parameterFaults(sql: string, tool: ToolDefinition): string[] {
  return placeholders(sql).flatMap((placeholder) => {
    if (placeholder.startsWith("$")) return `uses ${placeholder}; write a parameter by its name, as :name`;
    if (Object.hasOwn(tool.parameters, placeholder.slice(1))) return [];
    return `uses ${placeholder}, which is not among the tool's parameters`;
  });
}

function statementFaults(sql: string): string[] {
  const statements = splitStatements(sql);
  if (statements.length === 0) return ["holds no statement"];
  return statements
    .filter((statement) => !isQuery(statement))
    .map(({ command }) => `a tool may select, insert, update, delete or merge, but this starts with "${command}"`);
}

function conditionFaults(sql: string): string[] {
  const [first, ...others] = splitStatements(sql);
  const isCondition = first && others.length === 0 && (first.command === "(" || !isQuery(first));
  return isCondition ? [] : ["must be one condition, such as: exists (select from ...)"];
}

/** The names of the tools whose SQL writes to any of these tables. */
export function toolsWritingTo(tables: readonly string[], tools: readonly ToolDefinition[]): string[] {
  const writes = ({ sql }: ToolDefinition) => sql.flatMap(tablesWritten).some((table) => tables.includes(table));
  return tools.filter(writes).map(({ name }) => name);
}
