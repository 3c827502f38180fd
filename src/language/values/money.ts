/** Amounts of money. "$8.50" has become "8 dollars and 50 cents" before these patterns read it. */
import { pattern, type Reader } from "./normal-text.js";
import type { Value } from "./value.js";

const CURRENCIES = new Map(
  Object.entries({
    dollars: "dollars bucks buck usd",
    pounds: "pounds pound quid gbp £",
    euros: "euros euro eur €",
  }).flatMap(([currency, names]) => names.split(" ").map((name) => [name, currency])),
);
const NAME = "dollars|bucks?|usd|pounds?|quid|gbp|euros?|eur";
const AMOUNT = "(?<whole>\\d+)(?: point (?<fraction>\\d\\d?))?";
/** "Eight dollars fifty" has its cents, and "eight dollars fifty times" has none. */
const CENTS =
  "(?:(?: ,)?(?: and)? (?<cents>\\d\\d?) (?:cents|pence|p)| (?<bare>[1-9]\\d)(?=$| [,.]| (?:and|for|in|on|to|is)\\b))?";

function moneyOf({ hundreds, whole, fraction, cents, bare, name = "" }: Partial<Record<string, string>>): Value {
  const amount = Number(`${hundreds ?? ""}${whole}.${fraction ?? (cents ?? bare ?? "0").padStart(2, "0")}`);
  return { kind: "money", amount, currency: CURRENCIES.get(name) ?? "dollars" };
}

export const MONEY_READERS: Reader[] = [
  { pattern: pattern(`(?<name>[£€]|(?:usd|gbp|eur)(?= )) ?${AMOUNT}`), read: moneyOf },
  {
    // "One twenty-five dollars"
    pattern: pattern(`(?<hundreds>[1-9]) (?<whole>[1-9]\\d) (?<name>${NAME})${CENTS}`),
    read: (groups, { written, after }) =>
      /\d/.test(written) || (/dollar\b/i.test(written) && /^ \w/.test(after)) ? undefined : moneyOf(groups),
  },
  { pattern: pattern(`${AMOUNT} (?:us )?(?<name>${NAME})${CENTS}`), read: moneyOf },
  {
    pattern: pattern("(?<cents>\\d\\d?) (?<coin>cents|pence)"),
    read: ({ cents, coin }) => moneyOf({ whole: "0", cents, name: coin === "pence" ? "pounds" : "dollars" }),
  },
];
