/** Turns bytes into one SIP message. Tolerant of layout, strict about what a transaction depends on. */
import { contentLength, excerpt, type Field, listOf, parseAddress, parseVia, TOKEN, valuesOf } from "./headers.js";
import { type Envelope, MAX_HEADER_FIELDS, MAX_MESSAGE_BYTES, type Message } from "./message.js";

export type Parsed =
  | { kind: "message"; message: Message & Envelope }
  | { kind: "keep-alive" }
  /** `fields` are those that could be read. `expectsResponse` is false for a response or an ACK. */
  | { kind: "malformed"; description: string; fields: Field[]; expectsResponse: boolean };

/** Never throws. */
export function parseMessage(bytes: Buffer): Parsed {
  if (bytes.length > MAX_MESSAGE_BYTES) {
    const description = `${bytes.length} bytes is over the limit of ${MAX_MESSAGE_BYTES}`;
    return { kind: "malformed", description, fields: [], expectsResponse: false };
  }
  // In latin1 an index is a byte offset.
  const text = bytes.toString("latin1");
  const start = text.search(/[^\r\n\0 ]/);
  if (start === -1) return { kind: "keep-alive" };
  const gap = /\r?\n\r?\n/.exec(text.slice(start));
  const headEnd = gap ? start + gap.index : bytes.length;
  const head = bytes.toString("utf8", start, headEnd);
  const [startLine = "", ...lines] = head.split(/\r?\n(?![ \t])/);
  const fields = lines.slice(0, MAX_HEADER_FIELDS).flatMap((line) => parseField(line) ?? []);
  try {
    const kind = parseStartLine(startLine);
    if (!gap) throw new Error("no empty line ends the headers");
    if (lines.length > MAX_HEADER_FIELDS) throw new Error(`more than ${MAX_HEADER_FIELDS} headers`);
    if (fields.length < lines.length) {
      throw new Error(`bad header line ${excerpt(lines.find((line) => !parseField(line)) ?? "")}`);
    }
    const envelope = envelopeOf(fields);
    if ("method" in kind && kind.method !== envelope.cseq.method) throw new Error("CSeq names another method");
    const body = bodyOf(bytes.subarray(headEnd + gap[0].length), fields);
    return { kind: "message", message: { ...kind, ...envelope, fields, body } };
  } catch (error) {
    const expectsResponse = !/^(SIP\/|ACK\s)/i.test(startLine);
    return { kind: "malformed", description: (error as Error).message, fields, expectsResponse };
  }
}

function parseStartLine(line: string): { method: string; uri: string } | { status: number; reason: string } {
  const response = /^SIP\/2\.0 ([1-6]\d\d)(?: ([^\r\n]*))?$/i.exec(line);
  if (response) return { status: Number(response[1]), reason: response[2] ?? "" };
  const [, method = "", uri = ""] = /^(\S+) +([a-z][a-z\d+.-]*:\S+) +SIP\/2\.0 *$/i.exec(line) ?? [];
  if (!TOKEN.test(method)) throw new Error(`bad start line ${excerpt(line)}`);
  return { method, uri };
}

function parseField(line: string): [Field] | undefined {
  const unfolded = line
    .split(/\r?\n/)
    .map((part) => part.trim())
    .join(" ");
  const colon = unfolded.indexOf(":");
  const name = unfolded.slice(0, colon).trim();
  if (colon === -1 || !TOKEN.test(name) || unfolded.includes("\r")) return undefined;
  return [[name, unfolded.slice(colon + 1).trim()]];
}

function envelopeOf(fields: Field[]): Envelope {
  const one = (name: string): string => {
    const [value, ...others] = valuesOf(fields, name.toLowerCase());
    if (!value) throw new Error(`no ${name} header`);
    if (others.some((other) => other !== value)) throw new Error(`more than one ${name} header`);
    return value;
  };
  const party = (name: string) => {
    const { uri, parameters } = parseAddress(one(name));
    return { uri, tag: parameters.tag ?? "" };
  };
  const [via] = listOf(fields, "via");
  if (!via) throw new Error("no Via header");
  const [, digits, method] = /^(\d+)\s+(\S+)$/.exec(one("CSeq")) ?? [];
  if (!method || Number(digits) >= 2 ** 32) throw new Error(`bad CSeq ${excerpt(one("CSeq"))}`);
  const cseq = { number: Number(digits), method };
  return { via: parseVia(via), callId: one("Call-ID"), from: party("From"), to: party("To"), cseq };
}

/** In a datagram Content-Length is optional, and bytes beyond it are dropped (RFC 3261 section 18.3). */
function bodyOf(rest: Buffer, fields: Field[]): string {
  const length = contentLength(valuesOf(fields, "content-length"), rest.length);
  if (length > rest.length) throw new Error(`Content-Length is ${length}, but the body has ${rest.length} bytes`);
  return rest.toString("utf8", 0, length);
}
