/** Checks the values that an agent reads back against the caller's facts. */
import { digitRuns, findPhrase, spokenWords } from "../language/index.js";
import { datesIn, isSameDate, withoutDates } from "./dates.js";
import type { Topic } from "./topics.js";

export interface ReadBack {
  right: Topic[];
  wrong: Topic[];
}

const STREET =
  /\b\d+ (?:[a-z]+ ){1,3}(?:street|road|avenue|lane|drive|court|row|way|place|boulevard|terrace|close|crescent|circle|square|parkway|highway|trail)\b/;
const EMAIL = /\bat (?:\w+ ){1,3}dot \w+/;
/** Leads up to a name: the word after it is one, unless it is among `NO_NAME`. */
const NAMING =
  /\b(?:(?:speaking|talking|chatting) (?:with|to)|(?<!my )name (?:is|as|of|down as|here is|on file is|on the \w+ is)|(?:have|got) you (?:down )?as|you(?: are|['’]re)|is this|under|mrs?\.?|ms\.?|miss|mister) (\p{L}+)/giu;
const NO_NAME =
  /^(?:the|an?|and|or|your|that|this|it|still|correct|right|all|not|in|at|on|to|for|today|please|happy|sure|ok|okay|about|what|someone|one|\w+ed|\w+ing)$/i;
/** What may follow a first name that stands alone. Anything else is taken for a surname. */
const AFTER_FIRST_NAME =
  /^\W*$|^[,.?!]|^ (?:is|and|right|correct|yes|today|at|from|with|on|so|i|did|have|the|your|that)\b/i;
const NEW_THING = /\b(?:new|replacement|reference|confirmation|case|ticket|extension)\b[^.?!]*$|[$£€]$/i;

/** `expected` are the topics that the turn names or the caller has just given; a stray number belongs to no other. */
export async function checkReadBack(
  turn: string,
  topics: readonly Topic[],
  expected: readonly Topic[],
): Promise<ReadBack> {
  const readBack: ReadBack = { right: [], wrong: [] };
  const known = topics.flatMap((topic) => (topic.fact ? [{ topic, value: topic.fact.value }] : []));
  const verdicts = await Promise.all(known.map(({ topic, value }) => check(turn, topic, value)));
  const rightOnes = known.filter((_, index) => verdicts[index] === "right").map(({ topic }) => topic);
  for (const [index, { topic }] of known.entries()) {
    const verdict = verdicts[index];
    // With two addresses among the facts, reading back one of them is no mistake about the other.
    const otherIsRight = verdict === "wrong" && rightOnes.some(({ named }) => named === topic.named);
    if (verdict && !otherIsRight) readBack[verdict].push(topic);
  }

  const ownDigits = known.flatMap(({ value }) => [digitsOf(value), ...digitRuns(value)]);
  const numbers = known.filter(({ topic }) => topic.kind === "digits" || topic.kind === "phone");
  for (const run of strayRuns(turn, ownDigits)) {
    const gap = (value: string) => Math.abs(digitsOf(value).slice(-10).length - run.slice(-10).length);
    const [meant] = numbers
      .filter(({ topic, value }) => gap(value) <= (expected.includes(topic) ? 1 : 0) && !readBack.right.includes(topic))
      .sort((a, b) => gap(a.value) - gap(b.value));
    if (meant && !readBack.wrong.includes(meant.topic)) readBack.wrong.push(meant.topic);
  }
  return readBack;
}

const digitsOf = (value: string) => digitRuns(value).join("");

/** Numbers in the turn that are neither a fact, the end of one, a date, nor something that the agent has just made. */
function strayRuns(turn: string, ownDigits: readonly string[]): string[] {
  const text = withoutDates(turn).replace(/\d[\d,.]*/g, (number, at: number, whole: string) =>
    NEW_THING.test(whole.slice(Math.max(0, at - 40), at)) ? "" : number,
  );
  const words = spokenWords(text).join(" ");
  const isHouseNumber = (run: string) => STREET.exec(words)?.[0].startsWith(`${run} `);
  const isOwn = (run: string) =>
    ownDigits.some((own) => own.endsWith(run) || (own.length >= 4 && run.length > own.length + 1 && run.includes(own)));
  return digitRuns(text).filter((run) => run.length >= 3 && !isOwn(run) && !isHouseNumber(run));
}

async function check(turn: string, { kind }: Topic, value: string): Promise<keyof ReadBack | undefined> {
  if (kind === "date") return checkDate(turn, value);
  if (kind === "address") return checkAddress(turn, value);
  if ((await findPhrase(turn, value)).length > 0) return "right";
  if (kind === "name") return checkName(turn, value);
  if (kind === "email") return EMAIL.test(spokenWords(turn).join(" ")) ? "wrong" : undefined;
  const ending = digitsOf(value).slice(-4);
  return kind === "phone" && digitRuns(turn).includes(ending) ? "right" : undefined;
}

function checkDate(turn: string, value: string): keyof ReadBack | undefined {
  const [own] = datesIn(value);
  const said = datesIn(turn);
  if (own && said.some((date) => isSameDate(date, own))) return "right";
  // A date with no year is more likely a delivery than a birthday.
  return own && said.some(({ year }) => year !== undefined) ? "wrong" : undefined;
}

async function checkAddress(turn: string, value: string): Promise<keyof ReadBack | undefined> {
  const [street = value, town] = value.split(/\s*,\s*/);
  const [found] = await findPhrase(turn, street);
  if (!found) return STREET.test(spokenWords(turn).join(" ")) ? "wrong" : undefined;
  const namesTown = /^(?:,| in) (?!I\b|Is\b)\p{Lu}/u.test(turn.slice(found.end));
  return town && namesTown && (await findPhrase(turn, town)).length === 0 ? "wrong" : "right";
}

async function checkName(turn: string, value: string): Promise<keyof ReadBack | undefined> {
  const parts = value.split(/\s+/);
  const spelt = [...turn.matchAll(/\b(?:\p{L}[-,. ]+){2,}\p{L}\b/gu)].map(([letters]) =>
    letters.replace(/\P{L}/gu, "").toLowerCase(),
  );
  if (spelt.length > 0 && /name|spel/i.test(turn)) {
    return spelt.every((word) => parts.join("").toLowerCase().includes(word)) ? "right" : "wrong";
  }
  const usesCapitals = turn !== turn.toLowerCase();
  const isName = ([, word = ""]: string[]) => !NO_NAME.test(word) && (!usesCapitals || /^\p{Lu}/u.test(word));
  if (![...turn.matchAll(NAMING)].some(isName)) return undefined;
  const [first] = await findPhrase(turn, parts[0] ?? value);
  if (first) return AFTER_FIRST_NAME.test(turn.slice(first.end)) ? "right" : "wrong";
  const byTitle =
    /\b(?:mr|mrs|ms|miss|mister)\b/i.test(turn) && (await findPhrase(turn, parts.at(-1) ?? value)).length > 0;
  return byTitle ? "right" : "wrong";
}
