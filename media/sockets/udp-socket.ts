/** The two engines that can carry RTP. All that differs between them is here. */
import { StampedSocket, sleepUntil, whyNoSystemCalls } from "../../linux/index.js";
import type { Address } from "../rtp/address.js";
import { bindDgram } from "./dgram-socket.js";

/** `kernel`: the kernel times each arrival. `dgram`: an arrival is timed when Node gets to it. */
export type EngineName = "kernel" | "dgram";

/** `datagram` may be overwritten once this returns, so whoever keeps it must copy it. */
export type Receive = (datagram: Buffer, from: Address, arrivalMs: number) => void;

export interface UdpSocket {
  readonly local: Address;
  onDatagram: Receive;
  /** Why the latest datagram that could not be sent was not. */
  readonly sendError: string | undefined;
  /** `datagram` may be overwritten once this returns. */
  send(datagram: Buffer, to: Address): void;
  /** Delivers what has come, unless the socket does that by itself. */
  read(): void;
  close(): void;
}

export interface Engine {
  name: EngineName;
  /** Rejects with an error that has a `code`. */
  bind(address: Address): Promise<UdpSocket>;
  /** Only where no arrival is mistimed by a thread that sleeps. */
  sleepUntil?(atMs: number): void;
}

export const ENGINES: Record<EngineName, Engine> = {
  kernel: { name: "kernel", bind: async (address) => new StampedSocket(address), sleepUntil },
  dgram: { name: "dgram", bind: bindDgram },
};

/** The best that this machine has, and why that is not `kernel`. */
export function chooseEngine(): { name: EngineName; reason: string | undefined } {
  const reason = whyNoSystemCalls();
  return { name: reason ? "dgram" : "kernel", reason };
}
