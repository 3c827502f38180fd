/** Rewrites what a voice would misread. Codes go digit by digit, with commas, which recognisers get right more often. */

const DIGIT_NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const SYMBOL_NAMES: Record<string, string> = { "@": "at", ".": "dot", _: "underscore", "-": "dash", "+": "plus" };
/** How people group a run of this many digits. Other runs go in fours. */
const GROUP_SIZES: Record<number, number[]> = {
  5: [5],
  6: [3, 3],
  7: [3, 4],
  9: [3, 3, 3],
  10: [3, 3, 4],
  11: [1, 3, 3, 4],
};

const EMAIL = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;
const ISO_DATE = /\b(?:19|20)\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])\b(?!-)/g;
const GROUPED_NUMBER = new RegExp(
  [
    /\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,14}\b/, // +44 20 7946 0958
    /(?:\b1[ .-]?)?(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b/, // (503) 555-0142
    /\b\d{4}(?:[ -]\d{4}){2,}\b/, // 4111 1111 1111 1111
    /\b\d{3}-\d\d-\d{4}\b/, // 078-05-1120
    /\b\d{5}-\d{4}\b/, // 97205-1234
    /\b\d{3}-(?!\d000)\d{4}\b/, // 555-0142, but not the range 500-1000
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

const MONTH = "(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|ust|ember|ober)?";
const BEFORE_YEAR = new RegExp(
  String.raw`\b(?:${MONTH}\.?(?: (?:the )?(?:\d\d?|[a-z-]+)(?:st|nd|rd|th)| \d\d?)?,?(?: of)?|in|since|until|year(?: is)?) $`,
  "i",
);
const BEFORE_CODE = /\b(?:end(?:s|ing|ed)?(?: in| with)?|code|pin|cvv|cvc|digits|extension)(?: is| are|:)? $/i;
/** As a house number, "two hundred four" is often misheard, and "two, zero, four" seldom. */
const STREET =
  /^ (?:\p{Lu}[\p{L}.'’]* ){1,3}(?:St(?:reet)?|R(?:oa)?d|Ave(?:nue)?|Boulevard|Blvd|Lane|Drive|Court|Place|Square|Parkway|Circle|Row|Way|Terrace|Close|Crescent|Trail)\b/u;
const UNIT = /^(?:%|(?:st|nd|rd|th|s)\b| (?:dollars|pounds|euros|points|miles|percent|days|hours|minutes|times)\b)/i;

export function readAloud(text: string): string {
  return text
    .replace(/([\p{L}\p{N}])[ \t]*\n\s*\n/gu, "$1. ")
    .replace(/\s+/g, " ")
    .replace(EMAIL, readEmail)
    .replace(ISO_DATE, (date) => new Date(date).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" }))
    .replace(GROUPED_NUMBER, (number) => (number.startsWith("+") ? "plus " : "") + readGroups(number))
    .replace(/\d+/g, (digits, index: number, whole: string) => {
      const before = whole.slice(0, index);
      const after = whole.slice(index + digits.length);
      if (!isCode(digits, before, after)) return digits;
      return `${/\p{L}$/u.test(before) ? " " : ""}${readGroups(digits)}${/^\p{L}/u.test(after) ? " " : STREET.test(after) && digits.length === 3 ? "," : ""}`;
    })
    .trim();
}

/** Whether digits name something, and are no amount, date or time. */
function isCode(digits: string, before: string, after: string): boolean {
  if (/(?:[$£€]|\d[.,:/])$/.test(before) || /^[.,:/]\d/.test(after) || UNIT.test(after)) return false;
  if (BEFORE_CODE.test(before)) return digits.length > 1;
  if (digits.length === 3 && STREET.test(after)) return true;
  if (/^(?:19|20)\d\d$/.test(digits) && BEFORE_YEAR.test(before)) return false;
  return digits.length >= 4 || (digits.length === 3 && digits.startsWith("0"));
}

function readEmail(address: string): string {
  return address
    .replace(/[@._+-]|\d+/g, (part) => ` ${SYMBOL_NAMES[part] ?? readDigits(part)} `)
    .replace(/ +/g, " ")
    .trim();
}

function readGroups(number: string): string {
  return (number.match(/\d+/g) ?? []).flatMap(groupsOf).map(readDigits).join("; ");
}

function groupsOf(digits: string): string[] {
  const sizes = GROUP_SIZES[digits.length] ?? [];
  const groups: string[] = [];
  for (let rest = digits; rest !== ""; ) {
    const size = sizes[groups.length] ?? 4;
    groups.push(rest.slice(0, size));
    rest = rest.slice(size);
  }
  return groups;
}

function readDigits(digits: string): string {
  return [...digits].map((digit) => DIGIT_NAMES[Number(digit)]).join(", ");
}
