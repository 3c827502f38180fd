/** Whether a model that was asked to read a line aloud did so, rather than answer it or add to it. */

/** A digit, a symbol or a shortened word may be written out in this many letters. */
const LETTERS_PER_SIGN = 12;
/** For an "OK" that comes back as "okay". */
const SPARE_LETTERS = 2;
const SIGN = /[\p{N}\p{S}%&@#/]|\b\p{Lu}\p{Ll}{1,3}\.(?= )|\b(?:St|Rd|Ave|Dr)\b/gu;

const only = (kept: RegExp, text: string) => text.normalize("NFKD").toLowerCase().match(kept) ?? [];

export function isReadingOf(line: string, transcript: string): boolean {
  const digits = only(/\p{N}/gu, transcript);
  if (!isWithin(digits, only(/\p{N}/gu, line))) return false;
  const [due, said] = [only(/\p{L}/gu, line), only(/\p{L}/gu, transcript)];
  const writtenOut = Math.max(0, (line.match(SIGN)?.length ?? 0) - digits.length);
  const isWhole = isWithin(due, said) && (due.length > 0 || transcript.trim() !== "");
  return isWhole && said.length <= due.length + SPARE_LETTERS + LETTERS_PER_SIGN * writtenOut;
}

/** Whether all of `part` comes in `whole`, in order. */
function isWithin(part: readonly string[], whole: readonly string[]): boolean {
  return whole.reduce((found, each) => found + Number(each === part[found]), 0) === part.length;
}
