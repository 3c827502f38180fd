import assert from "node:assert/strict";
import { test } from "node:test";
import { digitRuns, sentences, spokenWords } from "#src/language/index";

const NORMAL_FORMS = {
  "It's frozen, and I’ve mailed it.": "it is frozen and i have mailed it",
  "It's been canceled": "it has been cancelled",
  "I can't, I cannot, I won't, it isn't": "i can not i can not i will not it is not",
  "Your card's frozen": "your card is frozen",
  "your mother's name": "your mother 's name",
  "Eighteen Alder St., Apt. 4B": "18 alder street apartment 4 b",
  "Dr. Lee of 9 St. Mary Dr.": "doctor lee of 9 saint mary drive",
  "350 21st Ave": "350 twenty first avenue",
  "three fifty twenty-first avenue": "350 twenty first avenue",
  "mara.quill-2@my-bank.com": "mara dot quill dash 2 at my dash bank dot com",
  "m_q at example.com": "m underscore q at example dot com",
  "$1.50 or $25.00 at 9 a.m.": "1 dollars and 50 cents or 25 dollars at 9 am",
  "3-5 business days": "3 to 5 business days",
  "Um, José O'Brien": "jose obrien",
  "One moment. Which one?": "one moment which one",
  constructor: "constructor",
};
for (const [text, words] of Object.entries(NORMAL_FORMS)) {
  test(`normal form of ${text}`, () => assert.deepEqual(spokenWords(text), words.split(" ")));
}

const RUNS = {
  4821: [
    "four eight two one",
    "48 21",
    "4, 8, 2, 1",
    "4-8-2-1",
    "forty-eight twenty-one",
    "4,821",
    "48:21",
    "four 8 twenty one",
    "four thousand, eight hundred and twenty-one",
    "Four eight. Two one.",
    "four eight, um, two one",
    "Oh, 4821.",
    "Oh, four eight two one",
    "4821. Oh, I see.",
    "four eight two one, oh I see",
    "4, 8, 2, 1, oh, I see",
    "four eight two one, one moment",
    "4821 one moment please",
    "Which one, 4821?",
    "the new one, four eight two one",
    "four eight to one",
    "4, 8, 2, 1 is the number",
  ],
  "0189": ["oh one eight nine", "Oh, one, eight, nine.", "zero 189", "0189", "O 189"],
  "0070": ["oh oh seven oh", "double oh seven oh", "oh, oh, seven, oh."],
  1892: ["is that one eight nine two", "is that one, eight, nine, two?"],
  5461: ["five for six one", "5 for 61"],
  5512: ["double five one two"],
  5035550142: [
    "(503) 555-0142",
    "503.555.0142",
    "five oh three, five five five, zero one four two",
    "five oh three. Triple five. Oh one four two.",
    "503, 555, 0142 is my number",
  ],
  18005550142: ["one eight hundred five five five oh one four two", "+1 800 555 0142"],
  "4821 14": [
    "4821, 14 business days",
    "4821 14 business days",
    "four eight two one fourteen business days",
    "4, 8, 2, 1. Fourteen of them.",
    "4821 for 14 days",
  ],
  "4821 18": ["4821 18 Alder Row", "four, eight, two, one, eighteen Alder Row"],
  "4821 7733": ["4821, 7733", "4821 or 7733", "four eight two one to seven seven three three"],
  "3 5": ["three to five days", "3-5 days"],
  "": ["", "Oh, I see.", "No one can use that one.", "double check for me too"],
};
for (const [runs, texts] of Object.entries(RUNS)) {
  for (const text of texts) test(`digits of "${text}"`, () => assert.equal(digitRuns(text).join(" "), runs));
}

test("sentences keep their punctuation and offsets", () => {
  const expected = [
    "Hello, Dr. Lee!",
    "It costs $1.50 at example.com.",
    "Is it 18 Alder St. in town?",
    '"Yes."',
    "Um, it is 9 Elm Rd.",
    "Bye",
  ];
  const text = ` ${expected.join("  ")} `;
  const found = sentences(text);
  assert.deepEqual(
    found.map((sentence) => sentence.text),
    expected,
  );
  for (const sentence of found) assert.equal(text.slice(sentence.start, sentence.end), sentence.text);
  assert.deepEqual(sentences(" ... "), []);
});
