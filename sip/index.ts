/** All of signalling that the rest of dialbench may use. It knows nothing of audio. */
import type * as Drachtio from "./drachtio/drachtio.js";

export { localAddressTowards } from "./embedded/locator.js";
export { startUserAgent } from "./embedded/user-agent.js";
export { localAddressFor, resolveHost } from "./local-address.js";
export { maskSecrets } from "./mask.js";
export { Framer } from "./message/framer.js";
export { listOf, valuesOf } from "./message/headers.js";
export type { Envelope, Message } from "./message/message.js";
export { parseMessage } from "./message/parser.js";
export { type LocalMedia, type Negotiated, OfferAnswer, SdpError } from "./sdp.js";
export { type AudioDescription, describeAudio } from "./sdp-description.js";
export { KEY_MS, readDigit } from "./session/digits.js";
export { type Opening, referTarget, Session } from "./session/session.js";
export { afterTooSmall, timerReply } from "./session/session-timer.js";
export type {
  Credentials,
  Dialog,
  DialogEnd,
  Headers,
  IncomingCall,
  InviteRequest,
  Outcome,
  Signalling,
  SipMessage,
} from "./signalling.js";
export { escapeUser, formatHostPort, parseHostPort, parseSipUri, type SipUri } from "./uri.js";

/** drachtio's client library is loaded only for those who use it. */
export const startDrachtio: typeof Drachtio.startDrachtio = async (options) =>
  (await import("./drachtio/drachtio.js")).startDrachtio(options);
