import { findSpelled, type Spelling, spellingsIn } from "../values/codes.js";
import { compare } from "../values/compare.js";
import type { Found, ReadingOptions, Value } from "../values/value.js";
import { valuesIn } from "../values/values.js";
import { overlaps, type Span, type Token } from "../words/token.js";

const PRICE = /\b(?:fare|fee|price|costs?|total|balance|charge|owe|pay)\b(?: \w+){0,3} $/i;

/** The values of a text that a phrase is sought in, by token. They are read only if the phrase asks for them. */
export class SaidValues {
  #values: Found[] | undefined;
  #spellings: Spelling[] | undefined;
  readonly #spelled = new Map<string, Span[]>();

  constructor(
    private readonly text: string,
    private readonly tokens: Token[],
    private readonly options: ReadingOptions,
  ) {}

  /** The token before which the wanted value ends, if it is said from token `from` on. */
  endOfSame(from: number, wanted: Value): number | undefined {
    if (wanted.kind === "code") return this.#endOf(from, this.#find(wanted.characters, true));
    return this.#endOf(
      from,
      this.#all.filter(
        (said) => compare(said, wanted, this.options) === "same" && !(wanted.kind === "time" && this.#isPrice(said)),
      ),
    );
  }

  /** The same, for a name that is spelled out. */
  endOfSpelled(from: number, letters: string): number | undefined {
    return letters.length < 3 ? undefined : this.#endOf(from, this.#find(letters.toUpperCase(), false));
  }

  /** Whether these tokens belong to another value of the wanted one's kind. */
  holdAnother(from: number, to: number, wanted: Value): boolean {
    const span = { start: this.tokens[from]?.start ?? 0, end: this.tokens[to - 1]?.end ?? 0 };
    return this.#all.some((said) => overlaps(said, span) && compare(said, wanted, this.options) === "different");
  }

  /** "The fare is three forty" tells no time. */
  #isPrice({ kind, start }: Found): boolean {
    return kind === "number" && PRICE.test(this.text.slice(Math.max(0, start - 40), start));
  }

  get #all(): Found[] {
    this.#values ??= valuesIn(this.text, this.options);
    return this.#values;
  }

  #find(characters: string, whole: boolean): Span[] {
    this.#spellings ??= spellingsIn(this.text, this.tokens);
    const spans = this.#spelled.get(characters) ?? findSpelled(this.#spellings, characters, whole);
    this.#spelled.set(characters, spans);
    return spans;
  }

  #endOf(from: number, spans: readonly Span[]): number | undefined {
    const start = this.tokens[from]?.start ?? Infinity;
    // A currency's sign comes before its first token.
    const span = spans.find((each) => each.start <= start && each.start > (this.tokens[from - 1]?.start ?? -1));
    return span && this.tokens.findLastIndex((token) => token.start < span.end) + 1;
  }
}
