/** The things that can be said in many ways and still be the same. */
import type { Span } from "../words/token.js";

/** The parts of a date that were said. `month` counts from 1, and `weekday` from 0 for Sunday. */
export interface DateParts {
  year?: number;
  month?: number;
  day?: number;
  weekday?: number;
}

export type Value =
  /** There are two readings of "04/06" and, on some days, of "next Tuesday". */
  | { kind: "date"; readings: DateParts[] }
  /** Minutes after midnight. There are two readings of a time with no am or pm. */
  | { kind: "time"; readings: number[] }
  | { kind: "money"; amount: number; currency: string }
  /** `groups` are its digits as they were said: "forty-eight twenty-one" has two. */
  | { kind: "number"; amount: number; groups: string[] }
  /** Letters and digits, in capitals, without their dashes. A name that is spelled out is one too. */
  | { kind: "code"; characters: string }
  /** These two are compared by sound, as phrases. */
  | { kind: "address" }
  | { kind: "email" };

export type ValueKind = Value["kind"];
export type ValueOf<Kind extends ValueKind> = Extract<Value, { kind: Kind }>;

/** A value, and where it was said. */
export type Found = Value & Span;

export interface ReadingOptions {
  /** The day, as YYYY-MM-DD, from which "tomorrow" counts. By default, the day that it is here. */
  today?: string | undefined;
  /** The talk is about times, so a bare "two forty" is one. */
  expectsTimes?: boolean;
}
