const MIN_NATIONAL_DIGITS = 7;
const MAX_COUNTRY_CODE_DIGITS = 3;

/** The digits without any dialling prefix, or the user name where the caller is no number. */
function comparableForm(caller: string): string {
  const user = (/(?:sips?|tel):([^@;>]*)/i.exec(caller)?.[1] ?? caller).trim();
  if (!/^[\d\s+().\p{Pd}/]+$/u.test(user)) return user.toLowerCase();
  return user.replace("(0)", "").replace(/\D/g, "").replace(/^0+/, "");
}

/** Whether two ways of writing a caller can be the same: with any punctuation, as a URI, or without the country code. */
export function sameCaller(one: string, other: string): boolean {
  const [shorter = "", longer = ""] = [comparableForm(one), comparableForm(other)].sort((a, b) => a.length - b.length);
  if (shorter === longer) return shorter !== "";
  if (!/^\d+$/.test(longer) || shorter.length < MIN_NATIONAL_DIGITS || !longer.endsWith(shorter)) return false;
  const bothInternational = one.includes("+") && other.includes("+");
  return !bothInternational && longer.length - shorter.length <= MAX_COUNTRY_CODE_DIGITS;
}
