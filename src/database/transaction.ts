import { HarnessError } from "../input/errors.js";
import { countLineBreaks } from "../input/sql-text.js";
import type { Cell, Engine, Execute, Fault, Statements, TextResult } from "./engine.js";
import { SqlError, type SqlPlace } from "./sql-error.js";
import { decoderFor, isKnownType } from "./values.js";

export type Row = Record<string, unknown>;

/** Fixes how values are written and read, whatever the server's own settings. */
const SETTINGS = `select set_config('TimeZone', 'UTC', true), set_config('DateStyle', 'ISO, MDY', true),
  set_config('IntervalStyle', 'iso_8601', true), set_config('extra_float_digits', '1', true),
  set_config('bytea_output', 'hex', true), set_config('standard_conforming_strings', 'on', true)`;

const ELEMENT_TYPES = `select list.oid, coalesce(nullif(element.typbasetype, 0), element.oid)
  from pg_type list join pg_type element on element.typarray = list.oid where list.oid = any($1::oid[])`;

export class Transaction {
  constructor(private readonly execute: Execute) {}

  /** Runs SQL or rows that a user wrote. `place.line` is where the statement starts. */
  async run(sql: string, values: Cell[], place: SqlPlace): Promise<Row[]> {
    const outcome = await this.execute(sql, values);
    if ("fault" in outcome) throw sqlError(outcome.fault, sql, place);
    return this.#decode(outcome);
  }

  /** Runs our own SQL, whose failure is no mistake of the user's. */
  async own<Shape = Row>(sql: Statements, values: Cell[] = []): Promise<Shape[]> {
    return (await this.#decode(await this.#ownText(sql, values))) as Shape[];
  }

  async #ownText(sql: Statements, values: Cell[]): Promise<TextResult> {
    const outcome = await this.execute(sql, values);
    if ("fault" in outcome) throw new HarnessError(`the database failed: ${outcome.fault.message}`);
    return outcome;
  }

  async #decode({ fields, rows }: TextResult): Promise<Row[]> {
    const unknown = fields.map((field) => field.dataTypeID).filter((type) => !isKnownType(type));
    const arrays = unknown.length > 0 ? (await this.#ownText(ELEMENT_TYPES, [`{${unknown.join()}}`])).rows : [];
    const elementTypes = new Map(arrays.map(([list, element]) => [Number(list), Number(element)]));
    const columns = fields.map(({ name, dataTypeID }) => ({
      name,
      decode: decoderFor(dataTypeID, elementTypes.get(dataTypeID)),
    }));
    return rows.map((cells) =>
      Object.fromEntries(
        columns.map(({ name, decode }, index) => {
          const cell = cells[index] ?? null;
          return [name, cell === null ? null : decode(cell)];
        }),
      ),
    );
  }
}

function sqlError({ message, code, detail, position }: Fault, sql: string, place: SqlPlace): SqlError {
  const before = [...sql].slice(0, Number(position ?? 1) - 1).join("");
  const line = place.line === undefined ? undefined : place.line + countLineBreaks(before);
  return new SqlError(detail ? `${message}. ${detail}` : message, { ...place, line }, code);
}

/** Commits if `work` resolves, and hands the connection back with no setting or temporary table left on it. */
export function transact<T>(engine: Engine, work: (transaction: Transaction) => Promise<T>, role?: string): Promise<T> {
  return engine.withConnection(async (execute) => {
    const transaction = new Transaction(execute);
    try {
      await transaction.own(["begin", SETTINGS]);
      const result = await work(transaction);
      await transaction.own(["commit", "discard all"]);
      return result;
    } catch (error) {
      // A connection too broken for this is thrown away by its engine, and the first error says more.
      await transaction.own(["rollback", "discard all"]).catch(() => {});
      throw error;
    }
  }, role);
}

/** Deferred constraints would otherwise fail at commit, where nothing says whose mistake it was. */
export async function checkConstraints(transaction: Transaction, place: SqlPlace): Promise<void> {
  await transaction.run("set constraints all immediate", [], place);
}
