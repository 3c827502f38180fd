/** A text in the one form that the patterns for values read: "the twenty-first, at ten" is "the 21st , at 10". */
import { HOMOPHONES, ORDINALS, TENS } from "../words/lexicon.js";
import { Gap, isNumber, type Span, type Token } from "../words/token.js";
import type { Found, Value } from "./value.js";

/** A pattern over normal text, and the value that a match is, if it is one. */
export interface Reader {
  pattern: RegExp;
  read(groups: Partial<Record<string, string>>, around: MatchContext): Value | undefined;
}

export interface MatchContext {
  /** Normal text, in which what has been read already is blanked with `_`. */
  before: string;
  after: string;
  /** The match as it was written. */
  written: string;
  today: number;
  expectsTimes: boolean;
}

/** Matches whole words only. */
export const pattern = (source: string) => new RegExp(`(?<![\\w:])(?:${source})(?![\\w:])`, "g");

const CURRENCY_SIGNS = /[£€]$/;
/** No pattern looks further than this on either side of its match. */
const CONTEXT_LENGTH = 60;

export class NormalText {
  #text = "";
  readonly #words: { at: number; span: Span }[] = [];

  constructor(
    private readonly source: string,
    tokens: readonly Token[],
  ) {
    for (let index = 0, token = tokens[0]; token; token = tokens[++index]) {
      const between = source.slice(tokens[index - 1]?.end ?? 0, token.start);
      const unit = TENS.has(token.word) ? ORDINALS.indexOf(tokens[index + 1]?.word ?? "") + 1 : 0;
      const word = unit > 0 ? `${(TENS.get(token.word) ?? 0) + unit}th` : this.#wordFor(token);
      const end = (unit > 0 ? tokens[++index] : token)?.end ?? token.end;
      const sign = isNumber(token) ? (CURRENCY_SIGNS.exec(between)?.[0] ?? "") : "";
      if (this.#text) this.#text += separatorFor(token, between, /\d$/.test(this.#text));
      this.#words.push({ at: this.#text.length, span: { start: token.start - sign.length, end } });
      this.#text += sign + word;
    }
  }

  #wordFor(token: Token): string {
    const written = this.source.slice(token.start, token.end).toLowerCase();
    const ordinal = { twentieth: 20, thirtieth: 30 }[token.word] ?? ORDINALS.indexOf(token.word) + 1;
    if (typeof ordinal === "number" && ordinal > 0) return `${ordinal}th`;
    // "March 11 for 4" holds no digit that sounds like "for".
    return HOMOPHONES.has(written) || /^\d\d?(?::\d\d)+$/.test(written) ? written : token.word;
  }

  /** Applies the readers in order. Words that one has read are hidden from the rest. */
  read(readers: readonly Reader[], context: Pick<MatchContext, "today" | "expectsTimes">): Found[] {
    return readers.flatMap((reader) =>
      [...this.#text.matchAll(reader.pattern)].flatMap(({ 0: { length }, index, groups = {} }) => {
        const span = this.#spanOf(index, index + length);
        const [before, after] = [this.#text.slice(0, index), this.#text.slice(index + length)];
        const value = reader.read(groups, {
          before: before.slice(-CONTEXT_LENGTH),
          after: after.slice(0, CONTEXT_LENGTH),
          written: this.source.slice(span.start, span.end),
          ...context,
        });
        if (value) this.#text = before + "_".repeat(length) + after;
        return value ? { ...value, ...span } : [];
      }),
    );
  }

  #spanOf(from: number, to: number): Span {
    const [first, last] = [from, to - 1].map((offset) => this.#words.findLast(({ at }) => at <= offset)?.span);
    return { start: first?.start ?? 0, end: last?.end ?? 0 };
  }
}

function separatorFor(token: Token, between: string, afterDigit: boolean): string {
  if (afterDigit && /^[/-]$/.test(between) && isNumber(token)) return between;
  return token.gap === Gap.space ? " " : token.gap === Gap.comma ? " , " : " . ";
}
