/** A SIP message as a capture saw it. */
import {
  type AudioDescription,
  describeAudio,
  type Envelope,
  type Message,
  parseMessage,
} from "../../../../sip/index.js";
import { canonicalAddress, type Transit } from "../network/transit.js";

export interface Signal extends Pick<Transit, "atMs" | "from" | "to"> {
  text: string;
  message: Message & Envelope;
  /** Of a request, or of the request that a response answers. */
  method: string;
  /** Absent for a request. */
  status: number | undefined;
  /** Names its transaction on its own hop. */
  transaction: string;
  audio: AudioDescription | undefined;
}

/** The 200 to an OPTIONS may describe audio too, which no call uses. */
const NEGOTIATING = new Set(["INVITE", "ACK", "PRACK", "UPDATE"]);

/** Nothing if it is malformed. */
export function signalOf({ atMs, from, to, bytes }: Transit): Signal | undefined {
  const parsed = parseMessage(bytes);
  if (parsed.kind !== "message") return undefined;
  const { message } = parsed;
  const { cseq, via } = message;
  const status = "status" in message ? message.status : undefined;
  const audio =
    message.body && NEGOTIATING.has(cseq.method) && (status ?? 0) < 300 ? describeAudio(message) : undefined;
  return {
    ...{ atMs, from, to, message, status },
    text: bytes.toString(),
    method: cseq.method,
    transaction: `${cseq.number} ${cseq.method} ${via.parameters.branch ?? via.host}`,
    audio: audio && { ...audio, ...canonicalAddress(audio) },
  };
}

export const isRequest = (signal: Signal, method: string): boolean =>
  signal.status === undefined && signal.method === method;

/** An INVITE that asks for a new dialog, as opposed to one that changes a dialog. */
export const isOpening = (signal: Signal): boolean => isRequest(signal, "INVITE") && signal.message.to.tag === "";

export const isFinal = ({ status = 0 }: Signal): boolean => status >= 200;

export const isSuccess = ({ status = 0 }: Signal): boolean => status >= 200 && status < 300;
