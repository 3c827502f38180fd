import { type Address, sameAddress } from "./address.js";
import { copyOf, type Packet } from "./packet.js";
import { sequenceDistance } from "./reorder-buffer.js";

/** An address that the SDP did not name must send this many packets of one stream, in order. */
const PACKETS_TO_LATCH = 3;
const MAX_SEQUENCE_STEP = 50;
/** It takes over only when the present source has been silent for this long. */
const SILENT_MS = 100;
/** After the SDP moves, the old source may go on for a moment without being where the far end now listens. */
const MOVE_MS = 500;
const MAX_CANDIDATES = 8;
const MAX_HELD_PACKETS = 100;

interface Candidate {
  from: Address;
  packets: Packet[];
}

/** Symmetric RTP: decides whose packets are the call's, and where ours go. A new source loses no audio by waiting. */
export class Latch {
  source: Address | undefined;
  target: Address | undefined;
  /** Packets that were not let in, those still waiting included. */
  refused = 0;
  #named: Address | undefined;
  #namedAtMs = -Infinity;
  #heardAtMs = -Infinity;
  #candidates: Candidate[] = [];

  constructor(private readonly deliver: (packet: Packet) => void) {}

  /** Takes the address from the SDP. Naming the same again keeps what has been learnt. */
  name(address: Address, atMs: number): void {
    if (sameAddress(address, this.#named)) return;
    this.#named = this.target = address;
    this.#namedAtMs = atMs;
    const waiting = this.#candidates.find(({ from }) => sameAddress(from, address));
    if (waiting) this.#admit(waiting);
  }

  receive(packet: Packet, from: Address): void {
    if (sameAddress(from, this.source) || sameAddress(from, this.#named)) {
      if (this.#candidates.length > 0) this.#candidates = [];
      this.#accept(packet, from);
      return;
    }
    this.refused++;
    const candidate = this.#candidateAt(from);
    const last = candidate.packets.at(-1);
    const step = last?.ssrc === packet.ssrc ? sequenceDistance(last.sequence, packet.sequence) : Infinity;
    if (step === 0) return;
    if (Math.abs(step) > MAX_SEQUENCE_STEP) candidate.packets = [];
    if (candidate.packets.push(copyOf(packet)) > MAX_HELD_PACKETS) candidate.packets.shift();
    if (candidate.packets.length >= PACKETS_TO_LATCH && packet.arrivalMs - this.#heardAtMs >= SILENT_MS) {
      this.#admit(candidate);
      this.target = from;
    }
  }

  #candidateAt(from: Address): Candidate {
    const known = this.#candidates.find((candidate) => sameAddress(candidate.from, from));
    if (known) return known;
    const candidate = { from, packets: [] };
    if (this.#candidates.push(candidate) > MAX_CANDIDATES) this.#candidates.shift();
    return candidate;
  }

  #admit({ from, packets }: Candidate): void {
    this.#candidates = [];
    this.refused -= packets.length;
    for (const packet of packets) this.#accept(packet, from);
  }

  #accept(packet: Packet, from: Address): void {
    this.source = from;
    this.#heardAtMs = packet.arrivalMs;
    if (packet.arrivalMs - this.#namedAtMs >= MOVE_MS || sameAddress(from, this.#named)) this.target = from;
    this.deliver(packet);
  }
}
