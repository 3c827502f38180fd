/** What the server tells of one call while it is in progress. */
import { z } from "zod";
import { callEvent } from "../record/events.js";

export const eventsSoFar = z.object({
  events: z.array(callEvent).describe("In the order in which they became known. Speech is known once it has ended."),
  last: z.int().describe("The `after` of the next request."),
});

export const audioStretch = z.object({
  sampleRateHz: z.int(),
  samples: z.string().describe("Both sides in one channel, as 16-bit little-endian samples in Base64."),
  next: z.int().describe("The `from` of the next request."),
});

export type EventsSoFar = z.infer<typeof eventsSoFar>;
export type AudioStretch = z.infer<typeof audioStretch>;
