/** The answering side of an INVITE (RFC 3261 section 13.3). */
import { unescape as decodeEscapes } from "node:querystring";
import type { IncomingCall } from "../signalling.js";
import { formatHostPort } from "../uri.js";
import { SipDialog } from "./dialog.js";
import { type Field, listOf, toHeaders, valuesOf } from "./headers.js";
import { ALLOW, sdpOf, withSdp } from "./message.js";
import type { ServerTransaction } from "./server-transactions.js";
import { dialogId, type Stack } from "./stack.js";
import type { Address } from "./transport.js";

export function incomingCall(stack: Stack, invite: ServerTransaction, local: Address): IncomingCall {
  const { request } = invite;
  const { fields, callId, source } = request;
  const routeSet = listOf(fields, "record-route");
  const localContact: Field = ["Contact", `<sip:${formatHostPort(local)}>`];
  const dialogFields = [...routeSet.map((value): Field => ["Record-Route", value]), localContact, ALLOW];

  function answer(sdp: string): SipDialog | undefined {
    if (!invite.isPending) return undefined;
    invite.respond(200, "OK", withSdp(dialogFields, sdp));
    const dialog = new SipDialog(stack, {
      id: dialogId(callId, invite.tag, request.from.tag),
      callId,
      local: `${valuesOf(fields, "to")[0]};tag=${invite.tag}`,
      remote: valuesOf(fields, "from")[0] ?? "",
      localContact,
      remoteContact: listOf(fields, "contact")[0],
      routeSet,
      localSequence: 0,
      remoteSequence: request.cseq.number,
      path: { local, peer: source },
    });
    dialog.acknowledged = dialog.awaitAck(invite);
    return dialog;
  }

  return {
    fromUser: userOf(request.from.uri),
    // A proxy that retargets the call changes the request line and leaves To alone.
    toUser: userOf(request.uri) || userOf(request.to.uri),
    headers: toHeaders(fields),
    sdp: sdpOf(request),
    sourceHost: source.host,
    atMs: request.atMs,
    cancelled: invite.cancelled,
    ring: () => invite.respond(180, "Ringing", { fields: dialogFields, body: "" }),
    answer,
    reject(status, reason) {
      if (!(Number.isInteger(status) && status >= 300 && status <= 699)) {
        throw new RangeError(`a call is rejected with a status from 300 to 699, not ${status}`);
      }
      invite.respond(status, reason);
    },
  };
}

/** The user of a SIP URI or the number of a tel: URI; "" if there is none. */
function userOf(uri: string): string {
  const [, user, number] = /^(?:sips?:([^:@]*)(?::[^@]*)?@|tel:([^;]*))/i.exec(uri) ?? [];
  return decodeEscapes(user ?? number ?? "");
}
