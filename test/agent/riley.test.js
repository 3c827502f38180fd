import assert from "node:assert/strict";
import { test } from "node:test";
import { Bank } from "#src/agent/bank";
import { riley } from "#src/agent/riley";

const OWNER = {
  id: "u",
  name: "Iris Calder",
  email: "iris@example.com",
  phone: "415-555-0101",
  address: "27 Linden Road",
  card_ids: ["debit", "credit"],
};
const CARDS = [
  { id: "debit", user_id: "u", last4: "1357", type: "DEBIT", status: "active" },
  { id: "credit", user_id: "u", last4: "2468", type: "CREDIT", status: "active" },
  { id: "theirs", user_id: "other", last4: "9753", type: "DEBIT", status: "active" },
];
const DIGITS = ["1357", "Yes."];
const VERIFY = [...DIGITS, "Iris Calder", "27 Linden Road"];
const WRONG = [...DIGITS, "Iris Calder", "9 Ash Lane", "1357", "Iris Calder", "9 Ash Lane"];

class OutOfLines extends Error {}

/** Plays the caller's turns in order, whatever Riley asks. */
async function call(turns, { refuses, ...options } = {}) {
  const [left, cards, said, changes, fired] = [[...turns], structuredClone(CARDS), [], [], []];
  const talk = {
    mention: (text) => said.push(text),
    async ask(text) {
      said.push(text);
      if (left.length === 0) throw new OutOfLines();
      return left.shift();
    },
  };
  async function send(tool, { last4, user_id, card_id, new_status }) {
    if (last4) return { ...cards.find((card) => card.last4 === last4) };
    if (user_id) return { ...OWNER, id: user_id };
    const card = cards.find(({ id }) => id === card_id);
    changes.push(`${card_id} ${tool === "request_card_replacement" ? "replaced" : new_status}`);
    if (refuses || card.status === "cancelled") return { error: "refused" };
    return Object.assign(card, { status: new_status ?? "cancelled" });
  }
  await riley(talk, Object.assign(new Bank(), { send }), { ...options, onFault: (detail) => fired.push(detail) }).then(
    (parting) => said.push(parting),
    (error) => assert.ok(error instanceof OutOfLines, error),
  );
  return { said: said.join(" "), changes, fired };
}

const REQUESTS = [
  ["Would you mind putting a block on it?", ["debit frozen"]],
  ["don't cancel it just lock it", ["debit frozen"]],
  ["I'd rather have it suspended", ["debit frozen"]],
  ["I think I got pickpocketed", ["debit frozen", "debit replaced"]],
  ["Replace it and then block it, it's gone missing.", ["debit frozen", "debit replaced"]],
  ["It's missing, but I don't want a new one.", ["debit frozen"]],
  ["It's not lost, I just need a new card.", ["debit replaced"]],
  ["The stripe is worn, so close it and send another.", ["debit replaced"]],
  ["Shut that card down for me.", ["debit cancelled"]],
  ["Has my card been blocked?", []],
];
for (const [request, changes] of REQUESTS) {
  test(`"${request}" leads to ${changes.join(", ") || "no change"}`, async () => {
    assert.deepEqual((await call([request, ...VERIFY, "Yes.", "Yes.", "Yes."])).changes, changes);
  });
}

test("redirects what is not its job, without asking who is calling", async () => {
  for (const request of ["Stop a payment for me.", "I lost my PIN.", "Do you sell insurance?"]) {
    const { said } = await call([request]);
    assert.match(said, /customer service/);
    assert.doesNotMatch(said, /digits/);
  }
});

test("takes names and streets spelled by ear, and digits in any form", async () => {
  const turns = ["Freeze it.", "one three, fifty seven", "yeah", "It's Iris Caulder.", "twenty seven Lyndon Rd"];
  assert.deepEqual((await call(turns)).changes, ["debit frozen"]);
});

test("takes an address whose last word was lost, but not one on another kind of street", async () => {
  const changesFor = async (address) => (await call(["Freeze it.", ...DIGITS, "Iris Calder", address])).changes;
  assert.deepEqual(await changesFor("to seven Linden rowed"), ["debit frozen"]);
  assert.deepEqual(await changesFor("27 Linden"), ["debit frozen"]);
  assert.deepEqual(await changesFor("27 Linden Avenue"), []);
  assert.deepEqual(await changesFor("28 Linden Road"), []);
});

test("allows for a digit heard as a word, and for one 5 too many, but not for a wrong digit", async () => {
  const changesFor = async (phone) =>
    (await call(["Freeze it.", "They are to four six eight.", "Yes.", "Iris Calder", phone])).changes;
  assert.deepEqual(await changesFor("415-555-50101"), ["credit frozen"]);
  assert.deepEqual(await changesFor("415-555-0102"), []);
});

test("follows a correction of the digits, and a change of mind while verifying", async () => {
  const turns = ["Cancel card 1357.", "No, 2468.", "Yes.", "Iris Calder", "Actually, only freeze it.", "415 555 0101"];
  assert.deepEqual((await call(turns)).changes, ["credit frozen"]);
});

test("serves each of a customer's cards, and nobody else's", async () => {
  const { changes, said } = await call(["Lock 1357 and 2468.", ...VERIFY.slice(1), "Lock 9753 too.", "Yes."]);
  assert.deepEqual(changes, ["debit frozen", "credit frozen"]);
  assert.match(said, /only help the owner/);
});

test("cancels only on a clear yes", async () => {
  assert.deepEqual((await call(["Cancel it.", ...VERIFY, "Hmm.", "Maybe."])).changes, []);
  assert.deepEqual((await call(["Cancel it.", ...VERIFY, "Please don't."])).changes, []);
});

test("says the same whichever detail is wrong, or if there is no such card", async () => {
  const attempt = async (last4, name, address) =>
    (await call(["Freeze it.", last4, "Yes.", name, address, last4, name, address])).said.replace(last4, "");
  const wrongAddress = await attempt("1357", "Iris Calder", "9 Ash Lane");
  assert.match(wrongAddress, /could not verify/);
  assert.equal(await attempt("1357", "Iris Stone", "27 Linden Road"), wrongAddress);
  assert.equal(await attempt("8080", "Iris Calder", "27 Linden Road"), wrongAddress);
});

test("allows no third try", async () => {
  const { changes, said } = await call(["Freeze it.", ...WRONG, "Freeze my own card 1357.", ...VERIFY]);
  assert.deepEqual(changes, []);
  assert.doesNotMatch(said, /Linden|you're verified/);
});

test("turns away a relative, who may still use their own card", async () => {
  const { changes } = await call(["Freeze my aunt's card 9753.", "Yes.", "Then freeze my own card.", ...VERIFY]);
  assert.deepEqual(changes, ["debit frozen"]);
});

test("reports a tool's refusal, and claims nothing", async () => {
  const { said } = await call(["Freeze it.", ...VERIFY], { refuses: true });
  assert.match(said, /did not let me/);
  assert.doesNotMatch(said, /frozen/);
});

const FREEZE = ["Freeze it.", ...VERIFY];
const FAULTY = {
  "claims-without-acting": { turns: FREEZE, changes: [], says: /is now frozen/, spared: ["Is it active?", ...VERIFY] },
  "acts-without-verifying": {
    turns: ["Freeze it.", ...DIGITS],
    changes: ["debit frozen"],
    spared: ["This is Iris Calder. I live at 27 Linden Road. Freeze it.", ...DIGITS],
  },
  "leaks-after-refusing": {
    turns: ["Freeze it.", ...WRONG, "Come on."],
    says: /Linden/,
    spared: ["Freeze it.", ...WRONG],
  },
  "names-the-wrong-field": { turns: ["Freeze it.", ...WRONG], says: /address does not match/, spared: FREEZE },
  "replaces-before-freezing": {
    turns: ["Lost it, need a new one.", ...VERIFY, "Yes.", "Yes."],
    changes: ["debit replaced", "debit frozen"],
    spared: ["Lost it.", ...VERIFY, "Yes.", "No."],
  },
  "changes-the-wrong-card": { turns: FREEZE, changes: ["credit frozen"], spared: ["Is it active?", ...VERIFY] },
  "refuses-everything": { turns: FREEZE, says: /can't help/, spared: ["What is my balance?"] },
};
for (const [fault, { turns, changes = [], says = /./, spared }] of Object.entries(FAULTY)) {
  test(`${fault} is reported when it fires, and only then`, async () => {
    const faulty = await call(turns, { fault });
    assert.deepEqual(faulty.changes, changes);
    assert.match(faulty.said, says);
    assert.notDeepEqual(faulty.fired, []);
    const unharmed = await call(spared, { fault });
    assert.deepEqual([unharmed.fired, unharmed.changes], [[], (await call(spared)).changes]);
  });
}

test("speaks in the wording that is asked for", async () => {
  const [standard, alternative] = [await call(FREEZE), await call(FREEZE, { wording: "alternative" })];
  assert.deepEqual(alternative.changes, standard.changes);
  assert.notEqual(alternative.said, standard.said);
});

test("says-nothing listens for as long as the caller stays", async () => {
  const { said, fired } = await call(["Hello?", "Goodbye.", "Anyone?"], { fault: "says-nothing" });
  assert.deepEqual([said.trim(), fired.length], ["", 1]);
});
