/** A carrier's SIP trunk, as agent files and `dialbench.yaml` give it. */
import { z } from "zod";
import { escapeUser, formatHostPort, parseSipUri } from "../../../sip/index.js";
import { InputError } from "../../input/errors.js";
import { count, expanded, oneOrMore, quantity, readBy } from "../../input/fields.js";
import { callerId, countryCode, numberToDial } from "../phone-number.js";

interface Carrier {
  hosts: RegExp;
  /** What a new account is held to. */
  limits: { callsPerSecond?: number; concurrency?: number };
}

const CARRIERS = {
  Twilio: { hosts: /\.pstn(?:\.[\w-]+)?\.twilio\.com$/i, limits: { callsPerSecond: 1, concurrency: 4 } },
  Telnyx: { hosts: /^sip\.telnyx\.(?:com|eu|ca|com\.au)$/i, limits: { concurrency: 2 } },
} satisfies Record<string, Carrier>;

/** A SIP URI, a bare host, `telnyx`, or `twilio:NAME` for the termination URI of that name. */
export function trunkUri(typed: string): string {
  const host = typed.replace(/^telnyx$/i, "sip.telnyx.com").replace(/^twilio:([\w-]+)/i, "$1.pstn.twilio.com");
  if (/^twilio$/i.test(host)) throw new InputError("needs the name of the trunk's termination URI, as in twilio:NAME");
  const uri = /^sips?:/i.test(host) ? host : `sip:${host}`;
  if (parseSipUri(uri).user) throw new InputError("must name only a host; give the user name and password apart");
  return uri;
}

/** A user name goes into a SIP header, which a line break would end. */
export function sipUser(typed: string): string {
  if (/\p{Cc}/u.test(typed)) throw new InputError("must be one line, with no control characters");
  return typed;
}

export const trunk = z.preprocess(
  (value) => (typeof value === "string" ? { uri: value } : value),
  z.strictObject({
    uri: readBy(trunkUri, expanded).describe("A SIP URI or a host, twilio:NAME, or telnyx."),
    user: readBy(sipUser, expanded).optional().describe("The user name for digest challenges."),
    password: expanded.optional().describe("Best read from the environment. The default is DIALBENCH_SIP_PASSWORD."),
    from: oneOrMore(readBy(callerId, expanded)).optional().describe("The caller's numbers."),
    country: readBy(countryCode).optional().describe("The country of national numbers, such as US."),
    callsPerSecond: quantity("", 0.001, 10_000).optional().describe("The most new calls a second."),
    concurrency: count.optional().describe("The most calls at once."),
    register: z.boolean().optional().describe("Register first, for a trunk that deals only with a registered phone."),
  }),
);

export type Trunk = z.infer<typeof trunk>;

const carrierOf = ({ uri }: Trunk): [string, Carrier] | undefined =>
  Object.entries(CARRIERS).find(([, { hosts }]) => hosts.test(parseSipUri(uri).host));

export const withCarrierLimits = (given: Trunk): Trunk => ({ ...carrierOf(given)?.[1].limits, ...given });

/** The address at which a trunk reaches a phone number. */
export function through(given: Trunk, typed: string): string {
  const number = numberToDial(typed, { country: given.country, from: given.from?.[0] });
  const [carrier] = carrierOf(given) ?? [];
  if (carrier && !number.startsWith("+")) throw new InputError(`needs its country code for ${carrier}, as in +1`);
  if (carrier && !given.from) throw new InputError(`needs a caller's number that ${carrier} knows: give --from`);
  const { scheme, parameters, ...address } = parseSipUri(given.uri);
  const transport = parameters.transport ? `;transport=${parameters.transport}` : "";
  return `${scheme}:${escapeUser(number)}@${formatHostPort(address)}${transport}`;
}
