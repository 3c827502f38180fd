import { sameCaller } from "../../input/caller-number.js";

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
