import assert from "node:assert/strict";
import { test } from "node:test";
import { sentencesOf, spellOut } from "#src/providers/speech/local/sentences";
import { readAloud } from "#src/providers/speech/read-aloud";

const PHONE = "five, zero, three; five, five, five; zero, one, four, two";

for (const [text, spoken] of [
  ["4821", "four, eight, two, one"],
  ["It's 0189.", "It's zero, one, eight, nine."],
  ["ending in 2019, yes", "ending in two, zero, one, nine, yes"],
  ["The code is 123", "The code is one, two, three"],
  ["I live at 204 Birch Lane.", "I live at two, zero, four, Birch Lane."],
  ["771940", "seven, seven, one; nine, four, zero"],
  ["503-555-0142", PHONE],
  ["(503) 555-0142", PHONE],
  ["503.555.0142", PHONE],
  ["5035550142", PHONE],
  ["+15035550142", `plus one; ${PHONE}`],
  ["+1 (503) 555-0142.", `plus one; ${PHONE}.`],
  ["AB0042X", "AB zero, zero, four, two X"],
  ["Use mara.quill_7@example.co.uk.", "Use mara dot quill underscore seven at example dot co dot uk."],
  ["born 1985-03-04", "born March 4, 1985"],
  ["Hello\n\nthere,\nfriend", "Hello. there, friend"],
]) {
  test(`reads out ${JSON.stringify(text)}`, () => assert.equal(readAloud(text), spoken));
}

for (const text of [
  "14 business days",
  "7-10 days",
  "18 Alder Row",
  "$1,200, $1200 or $12.05",
  "5000 points",
  "March 3, 1985",
  "the 3rd of March 1985",
  "June fourth, 2026",
  "since 2019",
  "03/04/1985 at 09:05",
]) {
  test(`leaves "${text}" as it is`, () => assert.equal(readAloud(text), text));
}

for (const [text, ...sentences] of [
  ["Hello, Mr. Quill. Is it $1,200? Yes!", "Hello, Mr Quill.", "Is it 1,200 dollars?", "Yes!"],
  ["$1, $0.50, $12.05 or $1.5 million", "1 dollar, 50 cents, 12 dollars and 5 cents or 1.5 million dollars"],
  ["In 1985, 1905, 2003 and 2026", "In 19 85, 19 oh 5, 2003 and 20 26"],
  ["At 18 Alder St., Apt. 4. Ask Dr. Lee. ...", "At 18 Alder Street, Apartment 4.", "Ask Dr Lee."],
]) {
  test(`prepares "${text}" for a local voice`, () => assert.deepEqual(sentencesOf(spellOut(text)), sentences));
}

test("cuts an endless sentence at commas and loses no word", () => {
  const text = "and then we went on, ".repeat(40).trim();
  const pieces = sentencesOf(text);
  assert.ok(pieces.every((piece) => piece.length <= 120 && piece.endsWith(",")));
  assert.equal(pieces.join(" "), text);
});
