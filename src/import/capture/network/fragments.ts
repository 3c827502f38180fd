/** Puts fragmented IP packets together, in whatever order their parts came. A long INVITE over UDP needs this. */
import type { IpPacket } from "./ip.js";

const MAX_UNFINISHED = 1024;
const MAX_PARTS = 128;
const MAX_PACKET_BYTES = 65_535;
/** After this long, an id may have been used again. */
const LIFETIME_MS = 10_000;

interface Unfinished {
  sinceMs: number;
  /** By offset. */
  parts: Map<number, Buffer>;
  bytes: number;
  length?: number;
}

export class Fragments {
  readonly #unfinished = new Map<string, Unfinished>();

  /** The whole packet, if this is one or completes one. */
  add(packet: IpPacket, atMs: number): IpPacket | undefined {
    const { from, to, protocol, payload, fragment, isCut } = packet;
    if (!fragment) return packet;
    if (isCut) return fragment.offset === 0 ? packet : undefined;
    const key = `${from} ${to} ${protocol} ${fragment.id}`;
    const entry = this.#entryFor(key, atMs);
    if (entry.parts.has(fragment.offset) || entry.parts.size === MAX_PARTS) return undefined;
    if (entry.bytes + payload.length > MAX_PACKET_BYTES) return undefined;
    entry.parts.set(fragment.offset, Buffer.from(payload));
    entry.bytes += payload.length;
    if (fragment.isLast) entry.length = fragment.offset + payload.length;
    if (entry.bytes !== entry.length) return undefined;

    this.#unfinished.delete(key);
    const whole = joined(entry.parts);
    return whole && { from, to, protocol, payload: whole, isCut };
  }

  #entryFor(key: string, atMs: number): Unfinished {
    const known = this.#unfinished.get(key);
    if (known && atMs - known.sinceMs < LIFETIME_MS) return known;
    const [oldest = ""] = this.#unfinished.keys();
    this.#unfinished.delete(!known && this.#unfinished.size === MAX_UNFINISHED ? oldest : key);
    const entry = { sinceMs: atMs, parts: new Map(), bytes: 0 };
    this.#unfinished.set(key, entry);
    return entry;
  }
}

/** Nothing if the parts overlap. */
function joined(parts: Unfinished["parts"]): Buffer | undefined {
  const inOrder = [...parts].sort(([a], [b]) => a - b);
  let end = 0;
  for (const [offset, part] of inOrder) {
    if (offset !== end) return undefined;
    end += part.length;
  }
  return Buffer.concat(inOrder.map(([, part]) => part));
}
