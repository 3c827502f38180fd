import { parseSipUri } from "../../../sip/index.js";
import { sameCaller } from "../../input/caller-number.js";
import { looksLikeNumber, refuseEmergency } from "../phone-number.js";
import { type Trunk, through } from "./trunk.js";

/** The target of an agent that places calls. */
export const INBOUND = "inbound";

export function checkSipTarget(target: string, trunk: Trunk | undefined): void {
  if (target === INBOUND) return;
  if (looksLikeNumber(target)) return void through(trunk ?? { uri: "sip:trunk" }, target);
  const { transport = "udp" } = parseSipUri(target).parameters;
  if (/^sips?:[^@]*:[^@]*@/i.test(target)) throw new Error("holds a password: give it in DIALBENCH_SIP_PASSWORD");
  if (!/^(?:udp|tcp|tls)$/i.test(transport)) throw new Error(`needs SIP over ${transport}; there are udp, tcp and tls`);
  refuseEmergency(target);
}

/** The user and host of a URI, without its parameters and headers. */
function addressOf(target: string) {
  const [, user = "", host] = /^(?:sips?:|tel:)?([^@;?:]*)[^@]*(?:@([^;?]*))?/i.exec(target.trim()) ?? [];
  return { user, host: host?.toLowerCase() };
}

/** Whether a transfer's target is the wanted one. A wanted target with no host, such as a number, fits any host. */
export function isTarget(actual: string, wanted: string): boolean {
  const [got, want] = [addressOf(actual), addressOf(wanted)];
  const sameHost = !want.host || want.host === got.host || want.host === got.host?.replace(/:\d+$/, "");
  return sameHost && (got.user === want.user || sameCaller(got.user, want.user));
}
