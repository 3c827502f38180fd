/** A bad line, made on purpose. The same seed impairs each packet and each utterance in the same way. */

import { FRAME_MS } from "../codecs/codecs.js";
import type { NoiseKind } from "./background.js";
import { seededRandom } from "./random.js";

/** All of it applies to what we send. Shares run from 0 to 1. */
export interface Impairments {
  seed?: number | undefined;
  /** The share of packets dropped. */
  loss?: number | undefined;
  /** The mean length of a run of dropped packets. Without it, each is dropped independently. */
  burstMs?: number | undefined;
  /** Packets are held for up to three times this, in order, so that the far end measures about this much jitter. */
  jitterMs?: number | undefined;
  /** The share of packets that the next one overtakes. */
  reorder?: number | undefined;
  delayMs?: number | undefined;
  /** Continuous, at `snrDb` under speech of -20 dBFS. `samples` are looped, and by default at the stream's rate. */
  noise?:
    | { snrDb: number; kind: NoiseKind }
    | { snrDb: number; samples: Int16Array; sampleRateHz?: number | undefined }
    | undefined;
  /** Every utterance, or a share of them, sounds as if spoken through cloth. */
  muffle?: boolean | number | undefined;
}

export interface PacketImpairment {
  dropped: boolean;
  /** How long the packet is held back. */
  delayMs: number;
}

/** The chances of going into a burst of loss and of coming out: Gilbert's model of two states. */
function gilbert(loss: number, burstMs: number | undefined): { enter: number; leave: number } {
  if (loss >= 1) return { enter: 1, leave: 0 };
  const leave = Math.min(1 - loss, burstMs ? FRAME_MS / burstMs : 1);
  return { enter: (leave * loss) / (1 - loss), leave };
}

/** Returns a function that gives the loss and delay of each packet in turn. */
export function packetImpairments({
  seed = 0,
  loss = 0,
  burstMs,
  jitterMs = 0,
  reorder = 0,
  delayMs = 0,
}: Impairments) {
  const random = seededRandom(seed, "packets");
  const { enter, leave } = gilbert(loss, burstMs);
  let dropped = false;
  let queuedMs = 0;
  let overtaken = false;
  const nextQueuedMs = () => Math.max(queuedMs - FRAME_MS + 1, 3 * jitterMs * random());
  queuedMs = nextQueuedMs();
  // Each packet takes the same draws whatever the settings, so that adding jitter does not move the losses.
  return (): PacketImpairment => {
    const heldMs = queuedMs;
    queuedMs = nextQueuedMs();
    dropped = random() < (dropped ? 1 - leave : enter);
    // Of two neighbours only one can be overtaken, so the chance is raised to make up for the other.
    overtaken = random() * (1 - reorder) < reorder && !overtaken;
    return { dropped, delayMs: delayMs + (overtaken ? queuedMs + FRAME_MS * 1.5 : heldMs) };
  };
}

/** Throws an error that names the first setting out of its range. */
export function checkImpairments({ loss, reorder, muffle, burstMs, jitterMs, delayMs, noise }: Impairments): void {
  const within = (max: number, values: Record<string, number | undefined>) => {
    for (const [name, value = 0] of Object.entries(values)) {
      if (!(value >= 0 && value <= max)) throw new RangeError(`${name} must be from 0 to ${max}, not ${value}`);
    }
  };
  within(1, { loss, reorder, muffle: Number(muffle ?? 0) });
  within(10_000, { burstMs, jitterMs, delayMs });
  if (noise && !Number.isFinite(noise.snrDb)) throw new RangeError(`snrDb must be a number, not ${noise.snrDb}`);
}
