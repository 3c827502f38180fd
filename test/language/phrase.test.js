import assert from "node:assert/strict";
import { test } from "node:test";
import { findPhrase, loadPronunciations } from "#src/language/index";

test("loading pronunciations leaves the process's error handling alone", async () => {
  const handlers = () => [process.listeners("uncaughtException"), process.listeners("unhandledRejection")];
  const before = handlers();
  await loadPronunciations();
  assert.deepEqual(handlers(), before);
});

/** A phrase, texts that hold it, and texts that don't. */
const CASES = [
  [
    "4821",
    ["48 21", "4821, 14 business days", "four eight two one, five oh three five five five zero one four two"],
    ["48210", "14821", "one four eight two one", "4, 8, 2, 1, 0", "four eight two one, zero", "503-555-4821", "482"],
  ],
  ["0189", ["oh one eight nine"], ["189", "one eight nine"]],
  ["14 business days", ["4821, 14 business days", "fourteen business days"], ["40 business days", "114 business days"]],
  ["$1.50", ["one dollar and fifty cents"], ["$150"]],
  ["+1 503 555 0142", ["(503) 555-0142", "1-503-555-0142"], ["555-0142", "503 555 0143"]],
  ["503-555-0142", ["+15035550142", "plus one, five oh three, 555, 0142", "503. 555. 0142."], ["2 503 555 0142"]],
  ["+44 20 7946 0958", ["020 7946 0958", "four four two zero 7946 0958"], ["+33 20 7946 0958"]],
  [
    "is frozen",
    ["It's frozen", "Your card's frozen.", "IS FROZEN"],
    ["is not frozen", "isn't frozen", "is unfrozen", "is un-frozen", "was frozen"],
  ],
  ["is not frozen", ["it isn't frozen", "it's not frozen"], ["it is frozen", "it is now frozen"]],
  ["have frozen", ["I've frozen it"], ["I haven't frozen it"]],
  ["has been mailed", ["It's been mailed"], ["It has been failed"]],
  ["can", ["I can do that", "I can, not that it helps"], ["I can't", "I cannot", "I can not"]],
  ["mailed", ["It was mailed."], ["It failed", "Failed.", "It was nailed", "by mail"]],
  ["active", ["It is active"], ["It is inactive", "It is Inactive", "It is in-active"]],
  ["Delivered", ["it was delivered"], ["it was undelivered", "Status: Undelivered", "we deliver"]],
  ["Card Delivered", ["card delivered"], ["card undelivered", "card not delivered"]],
  ["Your card is cancelled", ["your card's canceled"], ["our card is cancelled", "your cart is cancelled"]],
  [
    "Mara Quill",
    ["Mauraquil", "this is mora quil", "Marah Kwill's card", "M-A-R-A, Q-U-I-L-L", "Mara. Quill."],
    ["Mara Stone", "Mara Hill", "Mara Quinn", "Mara", "Tom Quill", "tomorrow will do"],
  ],
  ["mara quill", ["Mauraquil", "I am Mora Quell"], ["Mara Stone"]],
  ["Jon", ["Hello John"], ["Hello Joan", "Hello Jan", "it is gone"]],
  ["Ann Lee", ["Anne Leigh"], ["only", "and we", "Dan Lee"]],
  ["王伟", ["I am 王伟"], ["I am 李娜"]],
  ["18 Alder Row", ["eighteen Alderrow", "one eight alder roe"], ["80 Alder Row", "118 Alder Row", "18 Cedar Row"]],
  ["18 alder row", ["18 alderrow"], ["18 Alder Street"]],
  ["9 St. John's Rd", ["nine Saint Johns Road"], ["nine Saint James Road"]],
  [
    "mara.quill@example.com",
    ["mara dot quill at example dot com", "Maura.quil at example.com"],
    ["mara.stone@example.com", "mara.quill@example.org"],
  ],
  ["mq42@example.com", ["M Q forty-two at example dot com"], ["mq43@example.com"]],
  ["?!", [], ["anything?!"]],
];
for (const [phrase, holding, lacking] of CASES) {
  for (const text of holding) {
    test(`"${text}" holds "${phrase}"`, async () => assert.equal((await findPhrase(text, phrase)).length, 1));
  }
  for (const text of lacking) {
    test(`"${text}" lacks "${phrase}"`, async () => assert.deepEqual(await findPhrase(text, phrase), []));
  }
}

test("each match has its own offsets", async () => {
  const text = "To eighteen Alderrow, yes, a 18 Alder Row.";
  const found = await findPhrase(text, "18 Alder Row");
  assert.deepEqual(
    found.map(({ start, end }) => text.slice(start, end)),
    ["eighteen Alderrow", "18 Alder Row"],
  );
});

test("words intervene only on request", async () => {
  const mayIntervene = (word) => word === "now";
  assert.deepEqual(await findPhrase("now it is now frozen", "is frozen"), []);
  assert.deepEqual(await findPhrase("now it is now frozen", "is frozen", { mayIntervene }), [{ start: 7, end: 20 }]);
});
