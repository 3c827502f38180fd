/** What an agent may check before it takes a media stream to be Twilio's. */
import { createHmac } from "node:crypto";
import { z } from "zod";
import { expanded, text } from "../../input/fields.js";

export const twilioAccount = z
  .strictObject({
    authToken: expanded
      .pipe(z.string().trim().min(1, "must not be empty"))
      .optional()
      .describe("Signs the request that opens the stream."),
    signedUrl: expanded
      .refine((url) => /^(?:wss?|https?):\/\/\S+$/i.test(url), "must be a URL such as wss://agent.example.com/stream")
      .optional()
      .describe("The URL that the agent checks the signature against, if not the target."),
    accountSid: expanded.optional().describe("Sent in the start and stop messages."),
    customParameters: z.record(text, expanded).optional().describe("Added to those of the start message."),
  })
  .refine(({ authToken, signedUrl }) => authToken || !signedUrl, { path: ["signedUrl"], error: "needs authToken" });

export type TwilioAccount = z.infer<typeof twilioAccount>;

/** Twilio signs the stream's URL alone, since the request has no form to add to it. */
export function signatureHeader({ authToken, signedUrl }: TwilioAccount, url: URL): Record<string, string> {
  if (!authToken) return {};
  const signed = signedUrl ?? `${url.protocol}//${url.host}${url.pathname}${url.search}`;
  return { "X-Twilio-Signature": createHmac("sha1", authToken).update(signed).digest("base64") };
}
