import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { digitRuns, findPhrase, sentences, spokenWords } from "#src/language/index";

const SETTINGS = { seed: 4821, numRuns: 500 };
const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

function pairInWords(pair) {
  if (pair.length === 1) return SMALL[pair];
  if (pair[0] === "0") return `zero ${SMALL[pair[1]]}`;
  return SMALL[pair] ?? TENS[pair[0] - 2] + (pair[1] === "0" ? "" : `-${SMALL[pair[1]]}`);
}

const oneByOne = (write, separator) => (digits) => [...digits].map(write).join(separator);
const withOh = (digit) => (digit === "0" ? "oh" : SMALL[digit]);
const FORMS = [
  (digits) => digits,
  (digits) => digits.match(/..?/g).join(" "),
  (digits) => digits.match(/..?/g).join(":"),
  (digits) => digits.match(/..?/g).map(pairInWords).join(", "),
  (digits) => oneByOne((digit) => SMALL[digit], " ")(digits).replace(/\b(\w+) \1\b/g, "double $1"),
  ...[" ", ", ", "-"].flatMap((separator) => [
    oneByOne(String, separator),
    oneByOne((digit) => SMALL[digit], separator),
    oneByOne(withOh, separator),
    oneByOne((digit, index) => (index % 2 ? digit : SMALL[digit]), separator),
  ]),
];

const digitsOfLength = (min, max) => fc.stringMatching(new RegExp(`^[0-9]{${min},${max}}$`));
// A string of nothing but "oh" is not taken for a number.
const digits = digitsOfLength(4, 10).filter((run) => /[1-9]/.test(run));
const form = fc.constantFrom(...FORMS);
const sentence = fc.constantFrom(
  (said) => said,
  (said) => `It ends in ${said}.`,
  (said) => `Oh, I see. Which one? ${said}. One moment.`,
  (said) => `Card ${said} is frozen.`,
);

test("every form of a number gives its digits", () => {
  fc.assert(
    fc.property(digits, form, sentence, (run, say, within) => {
      assert.deepEqual(digitRuns(within(say(run))), [run], within(say(run)));
    }),
    SETTINGS,
  );
});

test("every form of a number holds every other", async () => {
  await fc.assert(
    fc.asyncProperty(digits, form, form, sentence, async (run, say, write, within) => {
      assert.equal((await findPhrase(within(say(run)), write(run))).length, 1, `${say(run)} / ${write(run)}`);
    }),
    SETTINGS,
  );
});

test("a digit more or less is another number", async () => {
  await fc.assert(
    fc.asyncProperty(digitsOfLength(4, 8), fc.integer({ min: 1, max: 9 }), form, async (run, extra, say) => {
      for (const other of [`${extra}${run}`, `${run}${extra}`, run.slice(1)]) {
        assert.deepEqual(await findPhrase(say(other), run), [], say(other));
      }
    }),
    SETTINGS,
  );
});

test("any text gives words without spaces, and sentences at their offsets", () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: "grapheme" })), (text) => {
      for (const word of spokenWords(text)) assert.match(word, /^\S+$/);
      for (const found of sentences(text)) assert.equal(text.slice(found.start, found.end), found.text);
    }),
    SETTINGS,
  );
});
