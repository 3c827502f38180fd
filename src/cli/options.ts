/** Readers for option values. Commander reports what they throw together with the option's name. */
import { InvalidArgumentError } from "commander";
import type { z } from "zod";
import { CODECS, type Codec, findCodec } from "../../media/codecs.js";

const MAX_SECONDS = 4 * 3600;

export function wholeNumber(min: number, max: number) {
  return (given: string): number => {
    const value = /^\d+$/.test(given.trim()) ? Number(given) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export const port = wholeNumber(0, 65_535);

export function seconds(min: number) {
  return (given: string): number => {
    const value = Number(/^(\d+\.?\d*|\.\d+) ?s?$/.exec(given.trim())?.[1]);
    if (value >= min && value <= MAX_SECONDS) return value;
    throw new InvalidArgumentError(`It must be a number of seconds from ${min} to ${MAX_SECONDS}.`);
  };
}

/** Without a closing slash. */
export function httpUrl(given: string): string {
  const url = URL.parse(given.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash) {
    throw new InvalidArgumentError("It must be an http or https URL with no query.");
  }
  return url.href.replace(/\/+$/, "");
}

export function codec(given: string): Codec {
  const found = findCodec(given.trim());
  if (!found)
    throw new InvalidArgumentError(`It must be one of ${CODECS.map(({ format }) => format.name).join(", ")}.`);
  return found;
}

/** A phone number as people type it, or a SIP user name. */
export function callerId(given: string): string {
  const user = /^[\d\s().+-]+$/.test(given) ? given.replace(/[\s().-]/g, "") : given.trim();
  if (/^\+?[\w.-]{1,64}$/.test(user)) return user;
  throw new InvalidArgumentError("It must be a phone number, or a name made of letters, digits, '.', '_' and '-'.");
}

export function bySchema<Value>(schema: z.ZodType<Value>, given: string): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw new InvalidArgumentError(`It ${result.error.issues[0]?.message}.`);
}

export function repeated(given: string, earlier: string[] = []): string[] {
  return [...earlier, given];
}
