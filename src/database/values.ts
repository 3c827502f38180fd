/** From PostgreSQL's text to JSON, in a form that PostgreSQL reads back as the same value. */
import { parse as parseArray } from "postgres-array";

export type Decode = (text: string) => unknown;

/** A number where that loses no digit; otherwise the text, as for NaN and 2^53 + 1. */
function decodeExact(text: string): number | string {
  const number = Number(text);
  const withoutPadding = text.includes(".") ? text.replace(/\.?0*$/, "") : text;
  return Number.isFinite(number) && String(number) === withoutPadding ? number : text;
}

const decodeFloat: Decode = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);
const decodeTimestamp: Decode = (text) => text.replace(" ", "T").replace(/\+00$/, "Z");
const asText: Decode = (text) => text;

/** By the type's OID, which is fixed for built-in types. */
const DECODERS = new Map<number, Decode>([
  [16, (text) => text === "t"], // boolean
  [20, decodeExact], // bigint
  [21, Number], // smallint
  [23, Number], // integer
  [25, asText], // text
  [114, JSON.parse], // json
  [700, decodeFloat], // real
  [701, decodeFloat], // double precision
  [1043, asText], // varchar
  [1082, asText], // date
  [1114, decodeTimestamp], // timestamp
  [1184, decodeTimestamp], // timestamptz
  [1700, decodeExact], // numeric
  [3802, JSON.parse], // jsonb
]);

export const isKnownType = (type: number): boolean => DECODERS.has(type);

/** `elementType` is given when `type` is an array. */
export function decoderFor(type: number, elementType?: number): Decode {
  if (elementType === undefined) return DECODERS.get(type) ?? asText;
  return (text) => parseArray(text, decoderFor(elementType));
}
