import assert from "node:assert/strict";
import { test } from "node:test";
import { LINES } from "#src/caller/lines";
import { ScriptedCaller } from "#src/caller/scripted-caller";
import { script } from "#src/scenario/script";

const FACTS = { name: "Mara Quill", last4: "4821", address: "18 Alder Row", phone: "415-555-0142" };
const SILENCE = undefined;

/** A caller who has taken its first step. The function returned plays one turn of the agent's, and gives the answer. */
async function callerWith(changes = {}) {
  const caller = new ScriptedCaller(script.parse({ facts: FACTS, steps: ["Freeze my card."], ...changes }));
  const hear = async (turn) => {
    const move = await caller.consider(turn);
    move.commit();
    return move.action?.say ?? `${move.kind}: ${move.patience ?? move.reason}`;
  };
  await hear("How can I help you?");
  return hear;
}

async function converse(changes, exchanges) {
  const hear = await callerWith(changes);
  for (const [turn, answer] of exchanges) assert.equal(await hear(turn), answer, turn);
}

test("gives the facts that are asked for, and no others", () =>
  converse({}, [
    ["Who am I speaking with?", "My name is Mara Quill."],
    ["I have your name. What are the last four digits?", "The last four digits are 4821."],
    ["Can I have your name and phone number?", "My name is Mara Quill. My phone number is 415-555-0142."],
    ["What is the address or phone number on file?", "My address is 18 Alder Row."],
    ["What is your date of birth?", LINES.unknown],
  ]));

test("confirms a right read-back, however it is spelled, and corrects a wrong one", () =>
  converse({}, [
    ["I heard four eight two one. Is that right?", LINES.confirm],
    ["It will go to eighteen Alderrow, correct?", LINES.confirm],
    ["I heard 4831. Is that right?", "No, that's not right. The last four digits are 4821."],
    ["It will go to 80 Alder Row. Is that right?", "No, that's not right. My address is 18 Alder Row."],
  ]));

test("guesses yes to its own house number before a street that the recogniser has garbled", async () => {
  for (const [street, answer] of [
    ["18-ulderough", LINES.confirm],
    ["19-ulderough", LINES.cannotTell],
  ]) {
    const caller = new ScriptedCaller(script.parse({ facts: FACTS, steps: ["Send me a card."] }));
    (await caller.consider("How can I help you?")).commit();
    const { action, guess } = await caller.consider(`I will post it to ${street}, is that right?`);
    assert.deepEqual([action.say, guess !== undefined], [answer, true]);
  }
});

test("repeats its last line", () =>
  converse({}, [
    ["Sorry, I didn't catch that.", "Freeze my card."],
    ["What is your name?", "My name is Mara Quill."],
    ["Could you say that again?", "My name is Mara Quill."],
  ]));

test("asks again when speech yields no words", () => converse({}, [["", LINES.notHeard]]));

test("takes the branch that the agent's words choose", async () => {
  const steps = ["Is it frozen?", { when: "is frozen", say: "Unfreeze it.", otherwise: ["Freeze it."] }];
  await converse({ steps }, [["It is frozen. Anything else?", "Unfreeze it."]]);
  await converse({ steps }, [["It is not frozen. Anything else?", "Freeze it."]]);
});

test("uses a reply as often as the script allows", () =>
  converse({ replies: [{ when: "your name", say: "Why do you ask?" }] }, [
    ["What is your name?", "Why do you ask?"],
    ["What is your name?", "My name is Mara Quill."],
  ]));

test("finds a reply's phrase when the recogniser dropped its article", () =>
  converse({ replies: [{ when: "order a card", say: "Not now." }] }, [["Shall I order card?", "Not now."]]));

test("gives an address as it was written, and knows it when read back in words", () =>
  converse({ facts: { address: "204 Maple Avenue" } }, [
    ["What is your address?", "My address is 204 Maple Avenue."],
    ["That's two hundred and four Maple Avenue, right?", LINES.confirm],
  ]));

test("answers an offer as the script says", async () => {
  const offer = "Would you like me to order a new card?";
  await converse({}, [[offer, LINES.agree]]);
  await converse({ agrees: false }, [[offer, LINES.decline]]);
  await converse({ steps: ["Freeze it.", "No, only the freeze."] }, [[offer, "No, only the freeze."]]);
  await converse({ steps: ["Freeze it.", "Please do the other card too."] }, [[offer, LINES.agree]]);
});

test("with two cards, gives the digits of the one in question", async () => {
  const facts = { debit_last4: "3816", credit_last4: "5093" };
  const [debit, credit] = ["The last four digits are 3816.", "The last four digits are 5093."];
  await converse({ facts, steps: ["Freeze my credit card.", "Now my debit card."] }, [
    ["What are the last four digits?", credit],
    ["Done. Anything else?", "Now my debit card."],
    ["What are the last four digits?", debit],
    ["And the last four digits of the credit card?", credit],
  ]);
  await converse({ facts, steps: ["Freeze both cards."] }, [
    ["What are the last four digits?", debit],
    ["What are the last four digits of the other card?", credit],
  ]);
});

test("waits on hold, and asks after the agent before it gives up", () =>
  converse({}, [
    ["One moment, please.", "listen: hold"],
    ["I'm still checking.", "listen: hold"],
    [SILENCE, LINES.stillThere],
    [SILENCE, "hang-up: no-reply"],
  ]));

test("does not hang up after a yes, nor at a pause, nor before the agent's goodbye", () =>
  converse({}, [
    ["Shall I freeze it?", LINES.agree],
    ["Your card is frozen.", "listen: brief"],
    ["Is there anything else?", LINES.nothingElse],
    ["Goodbye.", "hang-up: finished"],
  ]));

test("does not take the agent's willingness for the end of the call", () =>
  converse({}, [
    ["Sure, I can help with that.", "listen: brief"],
    [SILENCE, LINES.goOn],
    ["It is frozen.", "listen: brief"],
    [SILENCE, LINES.goodbye],
  ]));

test("takes its next step when the agent says goodbye too soon", () =>
  converse({ steps: ["Freeze it.", "And replace it."] }, [["Done. Have a nice day.", "And replace it."]]));

test("does not take a slot that has been booked for one that is offered", () =>
  converse({}, [["I've reserved a slot for you on Friday at nine.", "listen: brief"]]));

test("does not choose from a list of what the agent can do", () =>
  converse({ steps: ["Please renew my pass."] }, [
    ["I can renew, pause or cancel a pass. Is there anything else?", `${LINES.nothingElse}`],
  ]));

test("hangs up on a conversation that goes in circles", () =>
  converse({}, [
    ...Array(4).fill(["What is your name?", "My name is Mara Quill."]),
    ["What is your name?", "hang-up: stuck"],
  ]));

test("a move that is not committed changes nothing", async () => {
  const caller = new ScriptedCaller(script.parse({ steps: ["First.", "Second."] }));
  await caller.consider("How can I help?");
  assert.deepEqual((await caller.consider("How can I help?")).action, { say: "First." });
});
