/** A proxy passes a call on under the same Call-ID, so a capture may hold it once for each hop. */
import type { Address } from "../../../../media/index.js";
import { listOf } from "../../../../sip/index.js";
import { isFinal, isOpening, isSuccess, type Signal } from "../calls/signal.js";

/** The two ends of a call, by what they did at its start. */
export type End = "calling" | "answering";

export const otherEnd = (end: End): End => (end === "calling" ? "answering" : "calling");

export interface Sent extends Signal {
  /** The end that it comes from, whatever hop it is on. */
  by: End;
}

/** One INVITE on one hop, and the dialog that came of it there. */
export interface Leg {
  invite: Sent;
  final: Sent | undefined;
  /** In order of time, the two above included. */
  signals: Sent[];
}

export function inOrderSent(signals: readonly Signal[]): Sent[] {
  const callingTags = new Set(signals.filter(isOpening).map(({ message }) => message.from.tag));
  return signals
    .toSorted((a, b) => a.atMs - b.atMs)
    .map((signal) => {
      const isCallers = callingTags.has(signal.message.from.tag) === (signal.status === undefined);
      return { ...signal, by: isCallers ? "calling" : "answering" };
    });
}

/**
 * The hops on which the call was answered, from the calling end to the answering one. Challenges, redirects and forks
 * that lost are left out. A call that nobody answered has one leg: the calling end's last try.
 */
export function legsOf(signals: readonly Sent[]): Leg[] {
  const tries = new Map<string, Leg>();
  for (const invite of signals.filter(isOpening)) {
    if (tries.has(invite.transaction)) continue;
    const own = signals.filter(({ transaction }) => transaction === invite.transaction);
    tries.set(invite.transaction, { invite, final: own.find(isSuccess) ?? own.find(isFinal), signals: own });
  }
  const hopsTo = ({ invite }: Leg) => listOf(invite.message.fields, "via").length;
  const all = [...tries.values()].sort((a, b) => hopsTo(a) - hopsTo(b));
  const answered = all.filter(({ final }) => final && isSuccess(final));
  const outermost = all.filter((leg) => all[0] && hopsTo(leg) === hopsTo(all[0]));
  const legs = answered.length > 0 ? answered : outermost.slice(-1);

  for (const signal of signals.filter(({ transaction }) => !tries.has(transaction))) {
    const candidates = legs.filter((leg) => isInDialog(signal, leg));
    const best = Math.max(...candidates.map((leg) => likeness(signal, leg)));
    for (const leg of candidates) if (likeness(signal, leg) === best) leg.signals.push(signal);
  }
  for (const leg of legs) leg.signals.sort((a, b) => a.atMs - b.atMs);
  return legs;
}

/** The tag tells the fork that was kept from another that answered too, and was hung up on. */
function isInDialog({ message: { from, to } }: Sent, { final }: Leg): boolean {
  return !final || !isSuccess(final) || to.tag === "" || [from.tag, to.tag].includes(final.message.to.tag);
}

/** A later request may take a new connection, or go round the proxy, so its addresses need only be the most alike. */
function likeness(signal: Sent, { invite }: Leg): number {
  const alike = (a: Address, b: Address) => (a.host !== b.host ? 0 : a.port !== b.port ? 1 : 2);
  const [calling, answering] = signal.by === "calling" ? [signal.from, signal.to] : [signal.to, signal.from];
  return alike(calling, invite.from) + alike(answering, invite.to);
}
