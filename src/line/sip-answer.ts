import { nowMs } from "../../media/clock.js";
import { CODECS } from "../../media/codecs.js";
import type { MediaEngine } from "../../media/engine.js";
import { localAddressFor } from "../../sip/local-address.js";
import { SdpError } from "../../sip/sdp.js";
import type { Dialog, IncomingCall } from "../../sip/signalling.js";
import type { Line, LineListener } from "./line.js";
import { SipMedia } from "./sip-media.js";

/** Returns nothing if the caller gave up first. If no audio can be agreed, it ends the call and throws. */
export async function answerCall(
  call: IncomingCall,
  engine: MediaEngine,
  handlers: { listener: LineListener; onWarning(warning: string): void },
): Promise<Line | undefined> {
  let media: SipMedia | undefined;
  let dialog: Dialog | undefined;
  try {
    media = await SipMedia.open(engine, await localAddressFor(call.sourceHost), CODECS, handlers.listener);
    const answer = call.sdp ? media.sdp.answer(call.sdp) : undefined;
    dialog = call.answer(answer?.sdp ?? media.sdp.offer());
    const answerAtMs = nowMs();
    if (!dialog) {
      await media.stream.close(answerAtMs);
      return undefined;
    }
    // An INVITE with no offer gets ours in the 200, and answers it in the ACK.
    const negotiated = answer?.negotiated ?? media.sdp.acceptAnswer((await dialog.acknowledged) ?? "");
    return await media.connect(dialog, negotiated, { zeroMs: call.atMs, answerAtMs, onWarning: handlers.onWarning });
  } catch (error) {
    if (dialog) await dialog.hangUp();
    else if (error instanceof SdpError) call.reject(488, "Not Acceptable Here");
    else call.reject(500, "Server Internal Error");
    await media?.stream.close(nowMs());
    throw error;
  }
}
