/** Options as plain tables, so that the command line and the typed API have the same names, defaults and checks. */
import { InputError } from "../../input/errors.js";
import { nearest } from "../../input/issues.js";

export interface Option<Value = unknown> {
  /** What the help calls its value. A switch takes none. */
  takes?: string;
  help: string;
  /** The heading that it stands under in the help. */
  group?: string;
  /** Throws an `InputError` of a sentence or two. `earlier` is what the same option has given so far. */
  read?(given: string, earlier?: Value): Value;
  byDefault?: Value;
}

export type OptionTable = Record<string, Option>;

type Defaulted = { byDefault: unknown };
type ValueOf<Entry> = Entry extends Option<infer Value> ? Value : never;

/** What a table's options come to, once they are read. */
export type Values<Table> = {
  [Name in keyof Table as Table[Name] extends Defaulted ? Name : never]: ValueOf<Table[Name]>;
} & { [Name in keyof Table as Table[Name] extends Defaulted ? never : Name]?: ValueOf<Table[Name]> | undefined };

type Reader<Value> = NonNullable<Option<Value>["read"]>;

export function option(takes: string, help: string): Option<string>;
export function option<Value>(takes: string, help: string, read: Reader<Value>): Option<Value>;
export function option<Value>(
  takes: string,
  help: string,
  read: Reader<Value>,
  byDefault: Value,
): Option<Value> & Defaulted;
export function option(takes: string, help: string, read: Reader<unknown> = String, byDefault?: unknown): Option {
  return { takes, help, read, byDefault };
}

export const flag = (help: string): Option<boolean> => ({ help });

export const under = <Table extends OptionTable>(group: string, table: Table) =>
  Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, { ...entry, group }])) as Table;

/** Reads options that a program gives. A list is read as the option repeated. */
export function readOptions<Table extends OptionTable>(table: Table, given: object): Values<Table> {
  const defaults = Object.entries(table).filter(([, { byDefault }]) => byDefault !== undefined);
  const values = Object.fromEntries(defaults.map(([name, { byDefault }]) => [name, byDefault]));
  for (const [name, value] of Object.entries(given)) {
    const entry = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!entry) {
      const meant = nearest(name, [...Object.keys(table), "steps", "signal"]);
      throw new InputError(`${name}: is not an option${meant ? `; did you mean ${meant}?` : ""}`);
    }
    try {
      if (value !== undefined) values[name] = readValue(entry, value);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error;
    }
  }
  return values as Values<Table>;
}

function readValue({ read }: Option, value: unknown): unknown {
  if (!read) {
    if (typeof value === "boolean") return value;
    throw new InputError("It must be true or false.");
  }
  const items = [value].flat();
  // An empty `only` or `threshold` is more likely a slip than a wish for every scenario, or for no gate.
  if (items.length === 0) throw new InputError("It must not be empty.");
  const parsed = items.reduce((earlier, item) => {
    if (typeof item !== "string" && typeof item !== "number") throw new InputError("It must be text or a number.");
    return read(String(item), earlier);
  }, undefined);
  if (Array.isArray(value) && !Array.isArray(parsed)) throw new InputError("It takes one value, not a list.");
  return parsed;
}
