/** The answering side of an INVITE (RFC 3261 section 13.3). */

import { unescape as decodeEscapes } from "node:querystring";
import { sdpOf } from "../message/body.js";
import { customFields, type Field, listOf, oneLine, toHeaders, valuesOf } from "../message/headers.js";
import { ALLOW, withBody } from "../message/message.js";
import type { Headers, IncomingCall, SipMessage } from "../signalling.js";
import type { ServerTransaction } from "./backend.js";
import { SipDialog } from "./dialog.js";
import { contactUri } from "./routing.js";
import { dialogId, guarded, type Stack } from "./stack.js";

/** How many messages are kept for a `trace` that has not been called yet. */
const MAX_REPLAYED = 64;

/** Hands the call to `handler`. `onSettled` runs when it has its final response. */
export async function offerCall(
  stack: Stack,
  invite: ServerTransaction,
  handler: (call: IncomingCall) => void,
  onSettled: () => void,
): Promise<void> {
  const { local, message } = await invite.describe();
  if (!invite.isPending) return onSettled();
  const { request } = invite;
  const { fields, callId, source } = request;
  const routeSet = listOf(fields, "record-route");
  const localContact: Field = ["Contact", `<${contactUri("", local, request.uri)}>`];
  const dialogFields = [...routeSet.map((value): Field => ["Record-Route", value]), localContact, ALLOW];
  // We send no reliable provisional responses, so a caller that requires them hears only the 100 (RFC 3262).
  const mayRing = !listOf(fields, "require").some((option) => option.toLowerCase() === "100rel");

  const earlier = [message];
  let follower = (next: SipMessage): unknown => earlier.length < MAX_REPLAYED && earlier.push(next);
  const trace = stack.traces.follow(callId, (next) => follower(next));
  const stopKeepAlive = stack.backend.keepAlive(source);
  let hasProgressed = false;
  const settle = () => {
    stopKeepAlive();
    onSettled();
  };
  const progress = (status: number, reason: string, extra: Field[] = []) => {
    hasProgressed = true;
    invite.respond(status, reason, withBody(extra));
  };
  invite.cancelled.addEventListener("abort", () => {
    settle();
    trace.finish();
  });

  function answer(sdp: string, headers: Headers = {}): SipDialog | undefined {
    if (!invite.isPending) return undefined;
    invite.respond(200, "OK", withBody([...dialogFields, ...customFields(headers)], sdp));
    const state = {
      id: dialogId(callId, invite.tag, request.from.tag),
      callId,
      local: `${valuesOf(fields, "to")[0]};tag=${invite.tag}`,
      remote: valuesOf(fields, "from")[0] ?? "",
      localContact,
      remoteContact: listOf(fields, "contact")[0],
      routeSet,
      localSequence: 0,
      origin: request,
      credentials: stack.registrars.get(source.host),
    };
    const dialog = new SipDialog(stack, state, request.cseq.number);
    dialog.acknowledged = dialog.awaitAck(invite);
    void dialog.ended.then(trace.finish);
    settle();
    return dialog;
  }

  function reject(status: number, reason: string, headers: Headers = {}): void {
    if (!(Number.isInteger(status) && status >= 300 && status <= 699)) {
      throw new RangeError(`a call is rejected with a status from 300 to 699, not ${status}`);
    }
    if (!invite.isPending) return;
    invite.refuse(status, oneLine(reason), withBody(customFields(headers, "contact")));
    settle();
    if (hasProgressed) trace.finish();
    else trace.stop();
  }

  try {
    const handling = handler({
      fromUser: userOf(request.from.uri),
      // A proxy that retargets the call changes the request line and leaves To alone.
      toUser: userOf(request.uri) || userOf(request.to.uri),
      headers: toHeaders(fields),
      sdp: sdpOf(request),
      sourceHost: source.host,
      atMs: request.atMs,
      cancelled: invite.cancelled,
      ring: () => void (mayRing && progress(180, "Ringing", dialogFields)),
      answer,
      reject,
      trace(onMessage) {
        follower = onMessage;
        for (const replayed of earlier.splice(0)) guarded(() => onMessage(replayed));
      },
    });
    if (!hasProgressed) progress(100, "Trying");
    await handling;
  } catch (error) {
    process.emitWarning(error instanceof Error ? error : String(error));
    reject(500, "Server Internal Error");
  }
}

/** The user of a SIP URI or the number of a tel: URI; "" if there is none. */
function userOf(uri: string): string {
  const [, user, number] = /^(?:sips?:([^:@]*)(?::[^@]*)?@|tel:([^;]*))/i.exec(uri) ?? [];
  return decodeEscapes(user ?? number ?? "");
}
