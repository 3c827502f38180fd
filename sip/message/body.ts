/** Finds the session description in a message's body, which may have several parts (RFC 5621). */
import { parseParameters } from "../uri.js";
import { splitOutsideQuotes, valuesOf } from "./headers.js";
import type { Content } from "./message.js";

const MAX_NESTING = 4;

/** Some far ends leave Content-Type out, so a body without one is taken for SDP. */
export function sdpOf({ fields, body }: Content): string | undefined {
  const [type = "application/sdp"] = valuesOf(fields, "content-type");
  return sdpIn(type, body, MAX_NESTING);
}

function sdpIn(contentType: string, body: string, nestingLeft: number): string | undefined {
  const [type = "", ...parameters] = splitOutsideQuotes(contentType, ";");
  if (/^application\s*\/\s*sdp$/i.test(type)) return body.trim() === "" ? undefined : body;
  if (!/^multipart\s*\//i.test(type) || nestingLeft === 0) return undefined;
  const boundary = parseParameters(parameters).boundary?.replace(/^"|"$/g, "");
  if (!boundary) return undefined;

  for (const part of `\n${body}`.split(`\n--${boundary}`).slice(1)) {
    const gap = /\n\r?\n/.exec(part);
    if (!gap) continue;
    const head = part.slice(0, gap.index).replace(/\r?\n[ \t]+/g, " ");
    // Such an SDP describes another session than the call's own (RFC 3959).
    if (/^content-disposition\s*:\s*early-session/im.test(head)) continue;
    const partType = /^content-type\s*:(.*)/im.exec(head)?.[1] ?? "text/plain";
    // Some gateways let the line break before the boundary end the last line too, and others add one.
    const sdp = sdpIn(partType, `${part.slice(gap.index + gap[0].length).trimEnd()}\r\n`, nestingLeft - 1);
    if (sdp) return sdp;
  }
  return undefined;
}
