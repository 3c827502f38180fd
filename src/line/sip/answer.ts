import { nowMs } from "../../../media/index.js";
import { type Dialog, type Headers, type IncomingCall, OfferAnswer, SdpError, timerReply } from "../../../sip/index.js";
import type { DialRequest, Line } from "../line.js";
import { SipLine } from "./line.js";
import type { OpenMedia, SipPhone } from "./phone.js";
import type { AudioSettings } from "./settings.js";

export type Answering = AudioSettings &
  Pick<DialRequest, "listener" | "onWarning" | "impairments"> & { headers?: Headers };

/** Returns nothing if the caller gave up first. If no audio can be agreed, it ends the call and throws. */
export async function answerCall(
  call: IncomingCall,
  phone: SipPhone,
  answering: Answering,
): Promise<{ line: Line; answerAtMs: number } | undefined> {
  let media: OpenMedia | undefined;
  let dialog: Dialog | undefined;
  try {
    media = await phone.openMedia({ ...answering, farHost: call.sourceHost });
    const sdp = new OfferAnswer(media.local);
    const answer = call.sdp ? sdp.answer(call.sdp) : undefined;
    const timer = timerReply(call.headers);
    dialog = call.answer(answer?.sdp ?? sdp.offer(), { ...answering.headers, ...timer });
    const answerAtMs = nowMs();
    if (!dialog) {
      await media.stream.close(answerAtMs);
      return undefined;
    }
    // An INVITE with no offer gets ours in the 200, and answers it in the ACK.
    const negotiated = answer?.negotiated ?? sdp.acceptAnswer((await dialog.acknowledged) ?? "");
    const leg = {
      dialog,
      sdp,
      negotiated,
      opening: { response: timer, role: "uas", allow: call.headers.allow },
    } as const;
    return {
      line: await SipLine.connect(media, leg, answering, { ...answering, zeroMs: call.atMs, answerAtMs }),
      answerAtMs,
    };
  } catch (error) {
    if (dialog) await dialog.hangUp();
    else if (error instanceof SdpError) call.reject(488, "Not Acceptable Here");
    else call.reject(500, "Server Internal Error");
    await media?.stream.close(nowMs());
    throw error;
  }
}
