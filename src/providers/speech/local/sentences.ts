/** Prepares text for the local voices, whose phonemiser says "dollar five" and "nineteen hundred eighty-five". */

/** A voice's peak memory grows with the length of what it speaks in one go. */
const MAX_SENTENCE_CHARACTERS = 120;

const CURRENCIES: Record<string, [string, string]> = {
  $: ["dollar", "cent"],
  "£": ["pound", "p"],
  "€": ["euro", "cent"],
};
const STREET_TYPES: Record<string, string> = {
  St: "Street",
  Ave: "Avenue",
  Rd: "Road",
  Dr: "Drive",
  Ln: "Lane",
  Ct: "Court",
  Blvd: "Boulevard",
};
const STREET = new RegExp(
  String.raw`(?<=(?:\d\w*|zero|one|two|three|four|five|six|seven|eight|nine) (?:[A-Z]\w* ){1,3})(${Object.keys(STREET_TYPES).join("|")})\b(?:\.(?=,| [a-z]))?`,
  "g",
);

export function sentencesOf(text: string): string[] {
  return text
    .split(/(?<=[.!?؟।]["')\]]*) |(?<=[。！？])/)
    .flatMap(shorten)
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

/** For English alone. */
export function spellOut(text: string): string {
  return text
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/ ?[—–] (?=\D)|—| - /g, ", ")
    .replace(/\b(\d\d?)\/(\d\d?)\/(?=\d\d)/g, "$1, $2, ")
    .replace(/(?<![$£€]|\d[,.])\b(19|20(?!0))(\d\d)\b(?![,.]\d)/g, year)
    .replace(/([$£€])(\d+(?:,\d{3})*(?:\.\d+)?)( (?:thousand|million|billion))?/g, money)
    .replace(STREET, (_, type: string) => STREET_TYPES[type] ?? type)
    .replace(/\bApt\b\.?/g, "Apartment")
    .replace(/\b(Mr|Mrs|Ms|Dr|St|Prof|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.(?= )/g, "$1")
    .replace(/\b([ap]\.m|e\.g|i\.e)\.(?= [a-z])/g, "$1");
}

function year(_: string, century: string, rest: string): string {
  return `${century} ${rest === "00" ? "hundred" : rest.replace(/^0/, "oh ")}`;
}

function money(_: string, symbol: string, amount: string, scale = ""): string {
  const [unit, subunit] = CURRENCIES[symbol] ?? [symbol, ""];
  const count = (number: string, noun: string) => `${number} ${noun}${number === "1" || noun === "p" ? "" : "s"}`;
  const [whole = "", fraction = ""] = amount.split(".");
  if (scale || fraction.length !== 2) return count(amount + scale, unit);
  const cents = count(String(Number(fraction)), subunit);
  if (fraction === "00") return count(whole, unit);
  return whole === "0" ? cents : `${count(whole, unit)} and ${cents}`;
}

/** Cuts at the strongest break that leaves a piece of fair length. */
function shorten(sentence: string): string[] {
  if (sentence.length <= MAX_SENTENCE_CHARACTERS) return [sentence];
  const head = sentence.slice(0, MAX_SENTENCE_CHARACTERS);
  const breaks = ["; ", ", ", " "].map((mark) => head.lastIndexOf(mark) + mark.length);
  const cut = breaks.find((index) => index > head.length / 3) ?? head.length;
  return [sentence.slice(0, cut).trim(), ...shorten(sentence.slice(cut))];
}
