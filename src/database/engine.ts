/** What PGlite and a PostgreSQL server both give us. Values cross as PostgreSQL's text, so the two cannot differ. */

export type Cell = string | null;

export interface TextResult {
  fields: { name: string; dataTypeID: number }[];
  rows: Cell[][];
}

/** PostgreSQL's report on a statement that it rejected. */
export interface Fault {
  message: string;
  code: string;
  detail?: string;
  /** In characters, from 1. */
  position?: string;
}

export type Outcome = TextResult | { fault: Fault };

/**
 * Runs one statement, or a list of statements that take no values, up to the first fault. The outcome is that of the
 * last one run. Rejects, with a HarnessError, only when the engine itself has failed.
 */
export type Execute = (sql: Statements, values: Cell[]) => Promise<Outcome>;

/** A list reaches PGlite's process in one message, and the messages cost more than most statements do. */
export type Statements = string | readonly string[];

/** A way into one call's database for another process. */
export interface DatabaseAccess {
  url: string;
  close(): Promise<void>;
}

export interface Engine {
  /** Lends `work` a connection that nothing else uses meanwhile. Given a call's role, a server logs in as that. */
  withConnection<T>(work: (execute: Execute) => Promise<T>, role?: string): Promise<T>;
  /** What follows a new call's name in CREATE ROLE. */
  loginFor(role: string): string;
  /** Lets PostgreSQL clients connect as the role that owns the schema of the same name. */
  expose(role: string, password: string): Promise<DatabaseAccess>;
  close(): Promise<void>;
}

export const faultOf = ({ message, code = "", detail, position }: Error & Partial<Fault>): Outcome => ({
  fault: { message, code, detail, position },
});
