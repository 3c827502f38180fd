/** Header fields, and the grammar of the values that a user agent must understand (RFC 3261 section 20). */
import type { Headers } from "../signalling.js";
import { parseHostPort, parseParameters } from "../uri.js";

export type Field = readonly [name: string, value: string];

export interface Via {
  /** In lower case. */
  transport: string;
  host: string;
  port?: number;
  parameters: Record<string, string>;
}

export const TOKEN = /^[\w.!%*+`'~-]+$/;

const COMPACT_NAMES = new Map(
  Object.entries({
    b: "referred-by",
    c: "content-type",
    e: "content-encoding",
    f: "from",
    i: "call-id",
    k: "supported",
    l: "content-length",
    m: "contact",
    o: "event",
    r: "refer-to",
    s: "subject",
    t: "to",
    u: "allow-events",
    v: "via",
    x: "session-expires",
  }),
);

/** The stack writes these; a second copy would corrupt the message. */
const RESERVED = new Set(
  "via from to call-id cseq contact route record-route max-forwards content-length content-type".split(" "),
);

export function fullName(name: string): string {
  const lower = name.toLowerCase();
  return COMPACT_NAMES.get(lower) ?? lower;
}

/** The value of each line with this lower-case name. */
export function valuesOf(fields: readonly Field[], name: string): string[] {
  return fields.filter((field) => fullName(field[0]) === name).map((field) => field[1]);
}

/** The items of a list header, whether on separate lines or joined by commas. */
export function listOf(fields: readonly Field[], name: string): string[] {
  return valuesOf(fields, name).flatMap((value) => splitOutsideQuotes(value, ","));
}

export function toHeaders(fields: readonly Field[]): Headers {
  const headers = new Map<string, string>();
  for (const [name, value] of fields) {
    const earlier = headers.get(fullName(name));
    headers.set(fullName(name), earlier === undefined ? value : `${earlier}, ${value}`);
  }
  return Object.fromEntries(headers);
}

/** `except` names a header that may be set here although the stack writes it elsewhere. */
export function customFields(headers: Headers, except?: string): Field[] {
  return Object.entries(headers).map(([name, value]) => {
    if (!TOKEN.test(name)) throw new Error(`${excerpt(name)} is not a valid SIP header name`);
    if (RESERVED.has(fullName(name)) && fullName(name) !== except) {
      throw new Error(`the SIP header ${name} is written by dialbench and cannot be set`);
    }
    return [name, oneLine(value)];
  });
}

/** Throws on a user's text that would break out of its line, or cut the line short in a C program. */
export function oneLine(text: string): string {
  if (/[^\P{Cc}\t]/u.test(text)) {
    throw new Error(`a SIP header cannot hold a line break or other control character: ${excerpt(text)}`);
  }
  return text;
}

/** Reads From, To, Contact or a route. Without angle brackets, the parameters are the header's, not the URI's. */
export function parseAddress(value: string): { uri: string; parameters: Record<string, string> } {
  const [address = "", ...parameters] = splitOutsideQuotes(value, ";");
  const uri = /<([^<>]*)>$/.exec(address)?.[1]?.trim() ?? address;
  if (!/^[a-z][a-z\d+.-]*:[^\s<>]+$/i.test(uri)) throw new Error(`no URI in ${excerpt(value)}`);
  return { uri, parameters: parseParameters(parameters) };
}

export function parseVia(value: string): Via {
  const [head = "", ...parameters] = splitOutsideQuotes(value, ";");
  const [, transport, sentBy] = /^SIP\s*\/\s*[\d.]+\s*\/\s*([\w-]+)\s(.+)$/is.exec(head) ?? [];
  if (!transport || !sentBy) throw new Error(`bad Via ${excerpt(value)}`);
  return {
    transport: transport.toLowerCase(),
    ...parseHostPort(sentBy.replace(/\s/g, "")),
    parameters: parseParameters(parameters),
  };
}

/** Separators within a quoted string or angle brackets do not count. */
export function splitOutsideQuotes(text: string, separator: "," | ";"): string[] {
  const items: string[] = [];
  let start = 0;
  let closer: string | undefined;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (closer) {
      if (closer === '"' && character === "\\") index++;
      else if (character === closer) closer = undefined;
    } else if (character === '"') closer = '"';
    else if (character === "<") closer = ">";
    else if (character === separator) {
      items.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...items, text.slice(start)].map((item) => item.trim()).filter((item) => item !== "");
}

/** Every Content-Length of a message must be the same number. */
export function contentLength(values: readonly string[], absent: number): number {
  if (values.every((value) => /^\d+$/.test(value) && value === values[0])) return Number(values[0] ?? absent);
  throw new Error(`bad Content-Length ${excerpt(values.join(", "))}`);
}

/** A peer's text, made short and printable for an error message. */
export function excerpt(text: string): string {
  return JSON.stringify(text.slice(0, 60));
}
