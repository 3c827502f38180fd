/** Names, which recognisers spell by ear and break into words where they please. */
import { NEGATIONS } from "../words/lexicon.js";
import type { Phonemes } from "../words/pronounce.js";
import { nameAllowance, soundDistance } from "../words/sound-distance.js";
import { Gap, isNumber, type Token } from "../words/token.js";
import type { WordPart } from "./parts.js";

const NEGATING_PREFIX = /^(?:un|in|im|non|dis|de)/;

/** One way in which a part of a phrase was heard: the token that it stops before, and how far off it sounded. */
export interface Step {
  to: number;
  distance: number;
}

export function matchName(tokens: Token[], from: number, part: WordPart, sounds: Map<string, Phonemes>): Step[] {
  const spelling = lettersOf(part.tokens);
  const name = part.tokens.map((token) => sounds.get(token.word) ?? "");
  const phonemeCount = name.join("").length;
  const steps: Step[] = [];
  for (let to = from + 1; to <= tokens.length; to++) {
    const heard = tokens.slice(from, to);
    const letters = lettersOf(heard);
    const last = tokens[to - 1];
    if (isNumber(last) || NEGATIONS.has(last?.word ?? "") || letters.length > 2 * spelling.length + 2) break;
    if (letters === spelling) return [{ to, distance: 0 }];
    const heardSounds = heard.map((token) => sounds.get(token.word) ?? "");
    if (name.includes("") || heardSounds.includes("") || isOpposite(part.tokens, heard)) continue;
    const allowance = allowanceFor(part, heard, phonemeCount);
    if (Math.abs(heardSounds.join("").length - phonemeCount) > allowance + name.length) continue;
    const distance = soundDistance(name, heardSounds);
    if (distance <= allowance) steps.push({ to, distance });
  }
  return steps;
}

function allowanceFor(part: WordPart, heard: Token[], phonemeCount: number): number {
  const heardAsName = heard.some((token) => token.capitalised && token.gap !== Gap.stop && token.word !== "i");
  if (part.kind === "name" || heardAsName) return nameAllowance(phonemeCount);
  // Nothing marks either side as a name, so only the same sounds, broken or spelled otherwise, will do.
  if (heard.length !== part.tokens.length && phonemeCount >= 6) return 0.5;
  return part.tokens[0]?.capitalised || part.tokens.length > 1 ? 0 : -Infinity;
}

function lettersOf(tokens: Token[]): string {
  return tokens.map((token) => token.word.replace("'", "")).join("");
}

/** "Undelivered" is close to "delivered" only in sound. */
function isOpposite(name: Token[], heard: Token[]): boolean {
  const negates = (a: Token, b: Token) => a.word !== b.word && a.word.replace(NEGATING_PREFIX, "") === b.word;
  return name.some((wanted) => heard.some((token) => negates(wanted, token) || negates(token, wanted)));
}
