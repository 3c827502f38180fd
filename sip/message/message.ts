/** SIP messages, and how they are written (RFC 3261 section 7). */
import { randomBytes } from "node:crypto";
import { excerpt, type Field, fullName, TOKEN, type Via, valuesOf } from "./headers.js";

export const MAX_MESSAGE_BYTES = 32_768;
export const MAX_HEADER_FIELDS = 256;

export interface Content {
  fields: readonly Field[];
  body: string;
}

export interface Request extends Content {
  method: string;
  uri: string;
}

export interface Response extends Content {
  status: number;
  reason: string;
}

export type Message = Request | Response;

/** What places a message in a transaction and a dialog. A missing tag is "". */
export interface Envelope {
  via: Via;
  callId: string;
  from: { uri: string; tag: string };
  to: { uri: string; tag: string };
  cseq: { number: number; method: string };
}

export const NO_CONTENT: Content = { fields: [], body: "" };
export const ALLOW: Field = ["Allow", "INVITE, ACK, CANCEL, BYE, OPTIONS, INFO, UPDATE, REFER, NOTIFY"];
export const ACCEPT: Field = ["Accept", "application/sdp"];
export const MAX_FORWARDS: Field = ["Max-Forwards", "70"];

/** Adds Content-Length. Throws on text that would break out of its line. */
export function serialise(message: Message): Buffer {
  const startLine =
    "method" in message ? `${message.method} ${message.uri} SIP/2.0` : `SIP/2.0 ${message.status} ${message.reason}`;
  const badName = message.fields.find(([name]) => !TOKEN.test(name));
  if (badName) throw new Error(`${excerpt(badName[0])} is not a valid SIP header name`);
  const lines = [startLine, ...message.fields.map(([name, value]) => `${name}: ${value}`)];
  const broken = lines.find((line) => /[\r\n]/.test(line));
  if (broken) throw new Error(`a SIP header cannot hold a line break: ${excerpt(broken)}`);
  lines.push(`Content-Length: ${Buffer.byteLength(message.body)}`, "", message.body);
  return Buffer.from(lines.join("\r\n"));
}

/** Copies the fields that tie a response to its request (section 8.2.6.2). `newTag` is added to To. */
export function responseTo(
  request: Content,
  status: number,
  reason: string,
  newTag?: string,
  content = NO_CONTENT,
): Response {
  const copy = (name: string) => valuesOf(request.fields, fullName(name)).map((value): Field => [name, value]);
  const to = copy("To").map(([name, value]): Field => [name, newTag ? `${value};tag=${newTag}` : value]);
  const fields = [...copy("Via"), ...copy("From"), ...to, ...copy("Call-ID"), ...copy("CSeq"), ...content.fields];
  return { status, reason, fields, body: content.body };
}

export function withBody(fields: readonly Field[], body = "", type = "application/sdp"): Content {
  return body ? { fields: [...fields, ["Content-Type", type]], body } : { fields, body };
}

/** Throws unless the request can be written, within the limit. */
export function checkRequest(request: Request): void {
  if (!TOKEN.test(request.method)) throw new Error(`${excerpt(request.method)} is not a SIP method`);
  const { length } = serialise(request);
  if (length > MAX_MESSAGE_BYTES) {
    throw new Error(`the ${request.method} would take ${length} bytes, over the limit of ${MAX_MESSAGE_BYTES}`);
  }
}

/** For tags, branches and Call-IDs. */
export function randomToken(): string {
  return randomBytes(10).toString("hex");
}
