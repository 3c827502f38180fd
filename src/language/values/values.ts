import { HOMOPHONES } from "../words/lexicon.js";
import { groupRuns, streetNameLength } from "../words/runs.js";
import { digitsOf, isNumber, overlaps, type Token } from "../words/token.js";
import { tokenise } from "../words/tokenise.js";
import { dayOf } from "./calendar.js";
import { codeIn, spellingsIn } from "./codes.js";
import { DATE_READERS } from "./dates.js";
import { MONEY_READERS } from "./money.js";
import { NormalText, pattern, type Reader } from "./normal-text.js";
import { TIME_READERS } from "./times.js";
import type { Found, ReadingOptions, Value } from "./value.js";

const READERS: Reader[] = [
  {
    pattern: pattern("\\w+(?: (?:dot|dash|underscore) \\w+| \\d+)* at (?:\\w+ ){1,3}dot [a-z]+(?: dot [a-z]+)?"),
    read: () => ({ kind: "email" }),
  },
  ...MONEY_READERS,
  ...DATE_READERS,
  ...TIME_READERS,
  {
    pattern: pattern("(?<whole>\\d+) point (?<fraction>\\d+)"),
    read: ({ whole = "", fraction = "" }) => ({
      kind: "number",
      amount: Number(`${whole}.${fraction}`),
      groups: [whole, fraction],
    }),
  },
];

/** Every value in a text, in order. No two overlap. */
export function valuesIn(text: string, { today, expectsTimes = false }: ReadingOptions = {}): Found[] {
  const tokens = tokenise(text);
  const found = new NormalText(text, tokens).read(READERS, { today: dayOf(today), expectsTimes });
  const isFree = (span: Token) => !found.some((value) => overlaps(value, span));
  const blanked = () =>
    tokens.map((token) => (isFree(token) ? token : { ...token, word: "", end: token.start, continues: false }));

  const rest = blanked();
  for (const run of runsIn(text, rest)) {
    const next = rest.indexOf(run.at(-1) as Token) + 1;
    const last = rest[next - 1 + streetNameLength(rest, next)];
    if (last && !run.includes(last)) found.push({ kind: "address", start: run[0]?.start ?? 0, end: last.end });
  }
  for (const spelling of spellingsIn(text, blanked())) {
    const code = codeIn(text, spelling);
    if (code) found.push({ kind: "code", ...code });
  }
  for (const run of runsIn(text, blanked())) {
    const [start = 0, end = 0] = [run[0]?.start, run.at(-1)?.end];
    found.push({ kind: "number", amount: Number(digitsOf(run)), groups: run.map(({ word }) => word), start, end });
  }
  return found.sort((a, b) => a.start - b.start);
}

/** A run that has lost its first digits to a date does not begin with the "for" that followed them. */
function runsIn(text: string, tokens: Token[]): Token[][] {
  return groupRuns(tokens)
    .map((run) =>
      run.filter(
        (token, index) =>
          isNumber(token) &&
          (isNumber(run[index - 1]) || run.length > 4 || !HOMOPHONES.has(text.slice(token.start, token.end))),
      ),
    )
    .filter((run) => run.length > 0);
}

/** The value that a whole text is, such as a fact or a tool's argument, if it is one. */
export function valueOfText(text: string, options: ReadingOptions = {}): Value | undefined {
  const [only, second] = valuesIn(text, options);
  const rest = only && text.slice(0, only.start) + text.slice(only.end);
  return !second && /^[^\p{L}\p{N}]*(?:(?:on|at|later|the)\b\W*)?$/iu.test(rest ?? "x") ? only : undefined;
}
