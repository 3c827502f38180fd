import type { Field } from "../message/headers.js";
import { ACCEPT, MAX_FORWARDS, randomToken } from "../message/message.js";
import type { Credentials, ProbeResult } from "../signalling.js";
import type { Endpoint } from "./backend.js";
import { finalResponse } from "./exchange.js";
import { addressUri, routeTo } from "./routing.js";
import type { Stack } from "./stack.js";

/** An OPTIONS ping (RFC 3261 section 11). */
export async function probe(stack: Stack, target: string, credentials?: Credentials): Promise<ProbeResult> {
  try {
    const { uri, hop, fields: routes } = routeTo(target, stack.proxy);
    const [callId, tag] = [randomToken() + randomToken(), randomToken()];
    let sequence = 0;
    const build = ({ host }: Endpoint) => {
      const from = `<${addressUri(credentials?.user ?? "dialbench", { host })}>;tag=${tag}`;
      const fields: Field[] = [MAX_FORWARDS, ["From", from], ["To", `<${uri}>`], ["Call-ID", callId], ACCEPT];
      return { uri, fields: [...routes, ...fields], body: "" };
    };
    const request = { method: "OPTIONS", destination: { hop }, credentials, nextSequence: () => ++sequence, build };
    const final = await finalResponse(stack, request);
    if ("cause" in final) return { kind: "unreachable", cause: final.cause };
    const { status, reason, atMs } = final.response;
    const fault = final.credentials && { credentials: final.credentials };
    return { kind: "response", status, reason, roundTripMs: atMs - final.sentAtMs, ...fault };
  } catch (error) {
    return { kind: "unreachable", cause: (error as Error).message };
  }
}
