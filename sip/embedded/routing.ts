/** Where a request within a dialog goes (RFC 3261 section 12.2.1.1). */
import { parseSipUri, type SipUri } from "../uri.js";
import { type Field, parseAddress } from "./headers.js";

export interface Routing {
  uri: string;
  fields: Field[];
  nextHop: SipUri;
}

/** Takes the far end's Contact and the route set as header values. Throws if it cannot read one that it needs. */
export function route(contact: string, routeSet: readonly string[]): Routing {
  const target = parseAddress(contact).uri.replace(/\?[^@]*$/, "");
  const [first, ...rest] = routeSet;
  if (first === undefined) return { uri: target, fields: [], nextHop: parseSipUri(target) };
  const firstUri = parseAddress(first).uri;
  const nextHop = parseSipUri(firstUri);
  const isLoose = "lr" in nextHop.parameters;
  const routes = isLoose ? routeSet : [...rest, `<${target}>`];
  return { uri: isLoose ? target : firstUri, fields: routes.map((value) => ["Route", value]), nextHop };
}
