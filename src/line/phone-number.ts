/** Phone numbers as people type them, and the ones that are never dialled. */
import { type CountryCode, isSupportedCountry, parsePhoneNumberFromString } from "libphonenumber-js";
import { parseSipUri } from "../../sip/index.js";
import { InputError } from "../input/errors.js";

/** Also after what a handset or a switchboard puts in front: a country code, a 9 or 0 for an outside line, *67. */
const EMERGENCY = /^(?:\*\d\d)?(?:9|0|1|91)?(?:911|112|999)$|^000$|^sos(?:\.|$)/i;
/** Nearly everywhere, a number this short on the public network reaches an emergency or a help line. */
const MAX_SERVICE_DIGITS = 3;
const INTERNATIONAL_DIGITS = { min: 7, max: 15 };

/** Without the spaces, dashes and invisible direction marks that come along when a number is copied. */
const bare = (typed: string) =>
  typed
    .normalize("NFKC")
    .replace(/^\s*tel:/i, "")
    .replace(/(?<=\d\s*)\(0\)/, "")
    .replace(/[\s\p{Cf}\p{Pd}−()./]/gu, "");

export const looksLikeNumber = (typed: string) => /^[+*]?\d+$/.test(bare(typed));

export function countryCode(typed: string): CountryCode {
  const code = typed.trim().toUpperCase().replace(/^UK$/, "GB");
  if (isSupportedCountry(code)) return code;
  throw new InputError("must be a country's two-letter code, such as US or DE");
}

/** A caller's number or SIP user name. */
export function callerId(typed: string): string {
  const user = looksLikeNumber(typed) ? bare(typed) : typed.trim();
  if (/^\+?[\w.-]{1,64}$/.test(user)) return user;
  throw new InputError("must be a phone number, or a name made of letters, digits, '.', '_' and '-'");
}

/**
 * The number to dial through a trunk. A national number takes the given country's code, or else that of the caller's
 * own number; with neither, it is left for the trunk to read.
 */
export function numberToDial(
  typed: string,
  home: { country?: CountryCode | undefined; from?: string | undefined },
): string {
  const digits = bare(typed);
  const own = home.from ? parsePhoneNumberFromString(home.from)?.countryCallingCode : undefined;
  const parsed = parsePhoneNumberFromString(
    digits,
    home.country ? { defaultCountry: home.country } : { defaultCallingCode: own },
  );
  const national = digits.startsWith("+") ? (parsed?.nationalNumber ?? digits.slice(1)) : digits;
  if (EMERGENCY.test(national) || national.length <= MAX_SERVICE_DIGITS) {
    throw new InputError("is an emergency or service number, which dialbench never dials");
  }
  if (!digits.startsWith("+")) return parsed?.isPossible() ? parsed.number : digits;
  const { min, max } = INTERNATIONAL_DIGITS;
  if (parsed && digits.length - 1 >= min && digits.length - 1 <= max) return parsed.number;
  throw new InputError(`is not an international number: a country code and a number, ${min} to ${max} digits in all`);
}

/** For an address that is dialled as it stands. */
export function refuseEmergency(uri: string): void {
  const [user = ""] = (parseSipUri(uri).user ?? "").split(";");
  const digits = bare(user);
  const national = digits.startsWith("+")
    ? (parsePhoneNumberFromString(digits)?.nationalNumber ?? digits.slice(1))
    : digits;
  if (EMERGENCY.test(national) || /^sos(?:\.|$)/i.test(user)) {
    throw new InputError("is an emergency number, which dialbench never dials");
  }
}
