/** Invented details to put in place of personal ones. None is computed from the detail that it replaces. */
import { seededRandom } from "../../../media/index.js";
import { spokenWords } from "../../language/index.js";
import { charactersOf, type PersonalDetail } from "./details.js";

export interface Replacement extends PersonalDetail {
  standIn: string;
}

const GIVEN_NAMES = ["Alex", "Jordan", "Casey", "Robin", "Morgan", "Jamie", "Dana", "Leslie"];
const SURNAMES = ["Sample", "Tester", "Model", "Proxy", "Draft", "Pattern", "Token", "Trial"];
/** Those that a recogniser tells apart. */
const LETTERS = "FHJKLQRSWXY";
const PHONE_DIGITS = 10;

const nth = (names: readonly string[], index: number) =>
  `${names[index % names.length]}${"a".repeat(Math.floor(index / names.length))}`;

/** `chosen` are the user's own replacements. A name is replaced word by word, so that a part of it alone is too. */
export function replacementsFor(details: readonly PersonalDetail[], chosen: readonly Replacement[]): Replacement[] {
  const random = seededRandom(1, "stand-ins");
  const real = new Set(details.flatMap(({ text }) => spokenWords(text)));
  const unused = (names: string[]) => names.filter((name) => !real.has(name.toLowerCase())).concat("Anon");
  const counts = new Map<string, number>();
  const made = new Map<string, Replacement>();
  const add = (replacement: Replacement) => {
    const key = charactersOf(replacement.text);
    if (key && !made.has(key)) made.set(key, replacement);
  };
  const standInFor = ({ text, kind }: PersonalDetail): string => {
    const known = made.get(charactersOf(text));
    if (known) return known.standIn;
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    if (kind === "name" || kind === "given-name") return nth(unused(kind === "name" ? SURNAMES : GIVEN_NAMES), count);
    if (kind === "address") return `${10 + count} Example Street`;
    if (kind === "email") return `caller${count || ""}@example.com`;
    if (kind === "birth-date") return `March ${1 + (count % 28)}, ${1980 + Math.floor(count / 28)}`;
    return kind === "secret" ? nth(["lantern", "meadow"], count) : referenceLike(text, count, random);
  };

  const wordsOf = (text: string) => text.split(/[\s,]+/).filter((word) => /\p{L}{2}/u.test(word));
  for (const replacement of chosen) {
    add(replacement);
    const [words, standIns] = [wordsOf(replacement.text), wordsOf(replacement.standIn)];
    if (replacement.kind !== "name" || words.length !== standIns.length) continue;
    for (const [index, text] of words.entries()) add({ text, kind: "name", standIn: standIns[index] ?? "" });
  }
  for (const detail of details) {
    const words = detail.kind === "name" ? wordsOf(detail.text) : [];
    const parts = (words.length > 1 ? words : []).map((text, index) => {
      const part = { text, kind: index < words.length - 1 ? ("given-name" as const) : ("name" as const) };
      const standIn = standInFor(part);
      add({ ...part, standIn });
      return standIn;
    });
    add({ ...detail, standIn: parts.length > 0 ? parts.join(" ") : standInFor(detail) });
  }
  return [...made.values()];
}

/** Of the same shape, so that it passes an agent's check of the form. A telephone number is one kept for fiction. */
function referenceLike(text: string, count: number, random: () => number): string {
  const characters = charactersOf(text);
  const shape = /\p{L}.*\s|\s.*\p{L}/u.test(text) ? characters.toUpperCase() : text;
  if (/^1?\d{10}$/.test(characters))
    return shapedLike(shape, `12025550${100 + (count % 100)}`.slice(-Math.max(PHONE_DIGITS, characters.length)));
  const other = (pool: string, old: string) => {
    const rest = pool.replace(old.toUpperCase(), "");
    return rest.charAt(Math.floor(random() * rest.length));
  };
  return shapedLike(shape, [...characters].map((old) => other(/\d/.test(old) ? "123456789" : LETTERS, old)).join(""));
}

/** Writes these characters with the punctuation and the capitals of `model`. Where it has more, its first are kept. */
export function shapedLike(model: string, characters: string): string {
  let next = characters.length - (model.match(/[\p{L}\d]/gu)?.length ?? 0);
  return model.replace(/[\p{L}\d]/gu, (old) => {
    const character = characters[next++] ?? old;
    return old === old.toUpperCase() ? character.toUpperCase() : character.toLowerCase();
  });
}
