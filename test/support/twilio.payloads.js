/**
 * What an agent checks of a media stream, with Twilio's SDK. The SDK has no types for the stream's messages, so those
 * are held to Pipecat's reading of them in test/peers.
 */
/** @import { IncomingHttpHeaders } from "node:http" */
import { validateRequest } from "twilio/lib/webhooks/webhooks.js";

/** @type {(authToken: string, url: string, headers: IncomingHttpHeaders) => boolean} */
export const isFromTwilio = (authToken, url, headers) =>
  validateRequest(authToken, String(headers["x-twilio-signature"]), url, {});
