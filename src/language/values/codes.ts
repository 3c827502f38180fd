/** Codes and names that are spelled out: "B47K", "R T dash two zero nine", "O as in Oscar, K, double L". */
import { Gap, isNumber, type Span, type Token, wordSet } from "../words/token.js";
import { tokenise } from "../words/tokenise.js";

const ALPHABET = wordSet(`alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike
  november oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu`);
/** How a recogniser writes a letter that it took for a word. */
const LETTER_NAMES = new Map(
  Object.entries({
    b: "be bee",
    c: "see sea",
    d: "dee",
    g: "gee",
    j: "jay",
    k: "kay",
    p: "pee",
    q: "cue queue",
    r: "are",
    t: "tea tee",
    u: "you",
    v: "vee",
    x: "ex",
    y: "why",
    z: "zed zee",
  }).flatMap(([letter, names]) => names.split(" ").map((name) => [name, letter])),
);
const SEPARATORS = wordSet("dash slash underscore capital");
const LONGEST_CAPITALS = 6;

/** One or more characters that were said together. */
interface Piece extends Span {
  characters: string;
  /** It may be an ordinary word: "a", "I", "hotel", "you". */
  doubtful: boolean;
  gap: number;
}

/** Pieces that follow one another, with nothing but "dash" between them. */
export type Spelling = Piece[];

export const charactersOf = (pieces: readonly Piece[]) => pieces.map(({ characters }) => characters).join("");

export function spellingsIn(text: string, tokens: readonly Token[]): Spelling[] {
  const spellings: Spelling[] = [[]];
  for (let index = 0; index < tokens.length; ) {
    const read = pieceAt(text, tokens, index);
    if (read) spellings.at(-1)?.push(read.piece);
    else if (!SEPARATORS.has(tokens[index]?.word ?? "")) spellings.push([]);
    index = read?.next ?? index + 1;
  }
  return spellings.filter((pieces) => pieces.length > 0);
}

/** The letters and digits that a text spells out or writes, each unbroken run as the pieces in which it was said. */
export function spelledIn(text: string): string[][] {
  return spellingsIn(text, tokenise(text)).map((pieces) => pieces.map(({ characters }) => characters));
}

function pieceAt(text: string, tokens: readonly Token[], index: number): { piece: Piece; next: number } | undefined {
  const token = tokens[index];
  if (!token) return undefined;
  const word = (offset: number) => tokens[index + offset]?.word ?? "";
  const piece = (characters: string, length: number, doubtful = false) => ({
    piece: {
      characters: characters.toUpperCase(),
      doubtful,
      gap: token.gap,
      start: token.start,
      end: tokens[index + length - 1]?.end ?? token.end,
    },
    next: index + length,
  });
  const written = text.slice(token.start, token.end);
  if (/['’]/.test(written)) return undefined;
  // The word after "as in" is heard better than the letter before it.
  if (
    written.length <= 5 &&
    word(1) === "as" &&
    word(2) === "in" &&
    word(3) &&
    (written.length === 1 || LETTER_NAMES.has(token.word) || token.word[0] === word(3)[0] || token.word === "0")
  ) {
    const length = word(3) === "x" && word(4) === "ray" ? 5 : 4;
    return piece(isNumber(tokens[index + 3]) ? word(3) : word(3).charAt(0), length);
  }
  const isLetter = /^\p{L}$/u.test(written);
  if (isLetter && /^(?:for|like)$/.test(word(1)) && word(2).startsWith(written.toLowerCase())) return piece(written, 3);
  if (token.word === "double" && /^\p{L}$/u.test(word(1))) return piece(word(1).repeat(2), 2);
  if (token.word === "x" && word(1) === "ray") return piece("x", 2);
  if (isLetter) return piece(written, 1, /^[aI]$/.test(written) || (written === "A" && token.gap === Gap.stop));
  const touchesDigit =
    /\d/.test(text.charAt(token.start - 1) + text.charAt(token.end)) || /^-\d/.test(text.slice(token.end));
  const isCapitals = /^\p{Lu}[\p{Lu}.]+$/u.test(written) && /\p{Ll}|^\S+(?: \S+)?$/u.test(text);
  // This comes before numbers, since the "OH" of "OH6" is no zero.
  if (/^\p{L}/u.test(written) && written.length <= 2 * LONGEST_CAPITALS && touchesDigit) return piece(written, 1);
  if (isNumber(token)) return written.startsWith("$") ? undefined : piece(token.word, 1);
  if (isCapitals && token.word.length <= LONGEST_CAPITALS)
    return piece(written.replaceAll(".", ""), 1, /^(?:OK|ID|[AP]\.?M)$/.test(written));
  const letter = ALPHABET.has(token.word) ? token.word.charAt(0) : LETTER_NAMES.get(token.word);
  return letter ? piece(letter, 1, true) : undefined;
}

/** The spelling without the ordinary words at its ends, if what is left is a code: letters with digits, or three letters. */
export function codeIn(text: string, spelling: Spelling): (Span & { characters: string }) | undefined {
  const isAlphabet = ({ start, end }: Piece) => ALPHABET.has(text.slice(start, end).toLowerCase());
  const inAlphabet = spelling.filter(isAlphabet).length >= 2;
  // In "O, K, A", the "A" has no word after it, so it is a letter.
  const standsAlone = ({ start, end }: Piece) =>
    /^[A-Z]$/.test(text.slice(start, end)) && !/^ \p{L}{2}/u.test(text.slice(end));
  const counts = (piece: Piece) => !piece.doubtful || (inAlphabet && isAlphabet(piece)) || standsAlone(piece);
  const pieces = spelling.slice(spelling.findIndex(counts), spelling.findLastIndex(counts) + 1);
  const [first, last, characters] = [pieces[0], pieces.at(-1), charactersOf(pieces)];
  const isMixed = /\d/.test(characters) && pieces.some((piece) => /\D/.test(piece.characters) && counts(piece));
  const isSpelled = pieces.length >= 3 && !/\d/.test(characters);
  return first && last && (isMixed || isSpelled) ? { characters, start: first.start, end: last.end } : undefined;
}

/** "O" is said for zero, and the two look alike. */
export const isSameCode = (a: string, b: string) => a.replaceAll("O", "0") === b.replaceAll("O", "0");

/**
 * Each place where these characters were spelled. With `whole`, they must not be just a part of a longer code:
 * what is beside them must be an ordinary word, or be set off more strongly than their own pieces are.
 */
export function findSpelled(spellings: readonly Spelling[], characters: string, whole: boolean): Span[] {
  return spellings.flatMap((spelling) =>
    spelling.flatMap((first, from) => {
      const pieces: Piece[] = [];
      for (const piece of spelling.slice(from, from + characters.length)) {
        if (charactersOf(pieces).length < characters.length) pieces.push(piece);
      }
      if (!isSameCode(charactersOf(pieces), characters)) return [];
      const innerGap = Math.max(Gap.space, ...pieces.slice(1).map(({ gap }) => gap));
      const [previous, next] = [spelling[from - 1], spelling[from + pieces.length]];
      const standsApart =
        (!previous || previous.doubtful || first.gap > innerGap) && (!next || next.doubtful || next.gap > innerGap);
      return !whole || standsApart ? { start: first.start, end: pieces.at(-1)?.end ?? first.end } : [];
    }),
  );
}
