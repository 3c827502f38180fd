/** Without the embedding model, as `npm test` runs with Node alone. What needs it is at the end. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { ScriptedCaller } from "#src/caller/scripted-caller";
import { Meaning } from "#src/language/index";
import { openSpeech } from "#src/providers/speech/open";
import { script } from "#src/scenario/script";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";

const PATIENT = {
  name: "Tess Okoro",
  day: "Thursday",
  time: "3:40 pm",
  insurer: "Delta Dental",
  relationship: "ex-husband",
  pet: "Biscuit",
  date_of_birth: "June 9, 1990",
};
const recognised = (turn) => turn.toLowerCase().replace(/[?!,]|\.(?!\d)/g, "");

/** Each exchange is the agent's turn and the answer due, which ends in " ?" if it is to be marked unsure. */
async function converse(given, exchanges, { meaning, adviser, hear = (turn) => turn } = {}) {
  const steps = ["I need to book a cleaning.", "And where can I park?"];
  const caller = new ScriptedCaller(script.parse({ today: "2027-03-03", steps, ...given }), meaning, adviser);
  (await caller.consider("How can I help?")).commit();
  for (const [turn, due] of exchanges) {
    const move = await caller.consider(hear(turn));
    move.commit();
    assert.equal(`${move.action?.say ?? move.kind}${move.guess ? " ?" : ""}`, due, hear(turn));
  }
}

/** Each exchange in a call of its own, as typed and as a recogniser with no punctuation writes it. */
function answers(title, given, exchanges) {
  for (const exchange of exchanges) {
    test(`${title}: ${exchange[0]}`, async () => {
      await converse(given, [exchange]);
      await converse(given, [exchange], { hear: recognised });
    });
  }
}

answers("gives a fact by its meaning", { facts: PATIENT }, [
  ["Who are you insured with", "That would be Delta Dental."],
  ["Which insurance do you have?", "That would be Delta Dental."],
  ["Do you have insurance?", "That would be Delta Dental."],
  ["How are you related to the patient?", "I'm the ex-husband."],
  ["What day suits you?", "I'd like Thursday."],
  ["When would you like to come in?", "I'd like Thursday at 3:40 pm."],
  ["What day and time were you hoping for?", "I'd like Thursday at 3:40 pm."],
  ["When were you born?", "My date of birth is June 9, 1990."],
  ["Could you spell your name for me?", "My name is Tess Okoro. That's T, E, S, S. O, K, O, R, O."],
  ["How do you spell Okoro?", "My name is Tess Okoro. That's T, E, S, S. O, K, O, R, O."],
  ["Can I take your name, and who is your insurer?", "My name is Tess Okoro. My insurer is Delta Dental."],
  ["What is your member number?", "I'm sorry, I don't have that. ?"],
  ["What is your zip code?", "I'm sorry, I don't have that."],
]);

answers("chooses", { facts: PATIENT }, [
  ["Would you like the morning or the afternoon?", "I'd like the afternoon, please."],
  ["Let me check that for you. Morning or afternoon?", "I'd like the afternoon, please."],
  ["I have Tuesday at ten or Thursday at three forty. Which would you like?", "I'd like Thursday at 3:40 pm, please."],
  [
    "On Thursday I can do nine fifteen, one o'clock or three forty. Do any of those work?",
    "I'd like Thursday at 3:40 pm, please.",
  ],
  ["There's 3:40 pm on Monday or 3:40 pm on Thursday.", "I'd like Thursday at 3:40 pm, please."],
  ["Would Monday or Tuesday be better?", "Actually, I'd like Thursday."],
  ["Is that for a filling or a cleaning?", "Yes, it is a cleaning."],
  ["Are you with Aetna or Delta Dental?", "That would be Delta Dental."],
]);

answers("checks a read-back", { facts: PATIENT }, [
  ["So that's Thursday at three forty. Is that right?", "Yes, that's right."],
  ["So that's Thursday, March 4th at twenty to four. Correct?", "Yes, that's right."],
  ["So that's Tuesday at 3:40 pm. Is that right?", "No, it should be Thursday."],
  // June 9, 1990 was a Saturday.
  ["So that's Saturday at 3:40 pm. Is that right?", "No, it should be Thursday."],
  ["So that's Thursday at 2:40 pm. Is that right?", "No, it should be 3:40 pm."],
  ["I have you down for Friday at 3:40 am, correct?", "No, it should be Thursday at 3:40 pm."],
  ["You're booked for Tuesday at 3:40 pm. Anything else?", "No, it should be Thursday."],
  ["That's O, K, O, R, O. Is that right?", "Yes, that's right."],
  [
    "That's O, K, A, R, O. Is that right?",
    "No, that's not right. My name is Tess Okoro. That's T, E, S, S. O, K, O, R, O.",
  ],
  ["I have June ninth, nineteen ninety-one. Is that right?", "No, that's not right. My date of birth is June 9, 1990."],
  ["And your insurer is Aetna, correct?", "No, it should be Delta Dental."],
  ["Just to confirm, you want to book a cleaning?", "Yes, that's right."],
  [
    "That's Thursday at 3:40 pm, is that right? And what is your date of birth?",
    "Yes, that's right. My date of birth is June 9, 1990.",
  ],
]);

answers("takes news as news", { facts: PATIENT }, [
  ["Your account ends in two, two, six, one.", "listen"],
  ["We are open until six pm on Fridays.", "listen"],
  ["The fee is forty dollars.", "listen"],
  ["You're booked for Thursday at 3:40 pm.", "listen"],
  ["Your cleaning is booked. Is there anything else?", "And where can I park?"],
]);

answers("says yes only on some ground", { facts: { ...PATIENT, new_patient: true, in_pain: "no" } }, [
  ["Is this an emergency?", "I don't think so. ?"],
  ["Are you a new patient?", "Yes, I am."],
  ["Are you in any pain?", "No, I am not."],
  ["Has Biscuit been sick?", "I don't think so. ?"],
  ["Is this about Biscuit?", "Yes, that's right."],
  ["Is this for a cleaning?", "Yes, that's right."],
  ["Are you a new patient? And what's your date of birth?", "Yes, I am. My date of birth is June 9, 1990."],
  ["Do you smoke? And what's your date of birth?", "I'm not sure about that. My date of birth is June 9, 1990. ?"],
  ["So you want to close your file, is that right?", "I'm not sure about that. ?"],
  ["Shall I text you a reminder?", "Yes please, go ahead."],
  ["Does Thursday work for you?", "Yes please, go ahead."],
  ["Does Monday work for you?", "Actually, I'd like Thursday."],
]);

answers(
  "tells counts and amounts apart",
  { facts: { party_size: 4, deposit: "$60", voucher_code: "RT-209", nights: 2 } },
  [
    ["How many people will there be?", "That would be 4."],
    ["And for how many nights?", "That would be 2."],
    ["How much would you like to put down?", "I'd like $60."],
    ["So that's a room for five, for two nights. Is that right?", "No, it should be 4."],
    ["Four guests for three nights, correct?", "No, it should be 2."],
    ["I'll take sixteen dollars as the deposit. Is that right?", "No, it should be $60."],
    ["That's R T dash two zero five, correct?", "No, it should be RT-209."],
    ["That's R T dash two zero nine, correct?", "Yes, that's right."],
    ["I have three rooms free. Shall I hold one?", "Yes please, go ahead."],
  ],
);

test("a description names a fact whose key does not", () =>
  converse(
    { facts: { carrier: "Delta Dental", name: "Tess Okoro" }, about: { carrier: "who provides your dental cover" } },
    [["Who provides your cover?", "That would be Delta Dental."]],
  ));

test("goes down a list as its choices are refused, and never off it", () =>
  converse({ facts: { day: ["Monday", "Friday"] } }, [
    ["Which day would you like?", "I'd like Monday."],
    ["Monday is full, I'm afraid. What other day suits you?", "I'd like Friday."],
    ["Friday is full too. Would Wednesday work?", "No, I'm sorry, it has to be Monday or Friday."],
  ]));

answers("prefers the first of a list", { facts: { day: ["Monday", "Friday"] } }, [
  ["I have Friday or Monday. Which do you prefer?", "I'd like Monday, please."],
  ["I have Tuesday or Friday. Which do you prefer?", "I'd like Friday, please."],
  ["Would Friday work?", "Yes please, go ahead."],
]);

answers("keeps to a range and a relative day", { facts: { day: "next Tuesday", time: "after 2 pm" } }, [
  ["When would you like to come?", "I'd like next Tuesday after 2 pm."],
  ["I have 11 am or 4:30 pm. Which would you like?", "I'd like 4:30 pm, please."],
  ["Do you want the morning or the afternoon?", "I'd like the afternoon, please."],
  ["I only have 10 am. Would that work?", "Actually, I'd like something after 2 pm."],
  ["So that's March 9th at 3 pm. Is that right?", "Yes, that's right."],
  ["So that's March 16th at 3 pm. Is that right?", "No, it should be next Tuesday."],
]);

test("holds the agent to the time that it picked from a range", () =>
  converse({ facts: { time: "after 2 pm" } }, [
    ["I have 11 am or 4:30 pm. Which would you like?", "I'd like 4:30 pm, please."],
    ["So that's 3:30 pm. Is that right?", "No, it should be 4:30 pm."],
    ["So that's half past four. Is that right?", "Yes, that's right."],
  ]));

test("takes another day once its own is refused, and then holds the agent to that", async () => {
  const offer = "Thursday is full. I could do Friday at 3:40 pm. Would that work?";
  await converse({ facts: PATIENT }, [
    [offer, "Yes please, go ahead."],
    ["So that's Monday at 3:40 pm, is that right?", "No, it should be Friday."],
    ["You're booked for Friday at 3:40 pm. Anything else?", "And where can I park?"],
  ]);
  await converse({ facts: PATIENT, agrees: false }, [[offer, "Actually, I'd like Thursday."]]);
});

test("what was agreed outweighs what a step first asked for", () =>
  converse({ facts: { day: ["Monday", "Friday"] }, steps: ["Monday, if you can."] }, [
    ["Monday is full. Would Friday work?", "Yes please, go ahead."],
    ["That is Monday. Is that right?", "No, it should be Friday."],
  ]));

answers("makes do without a fact", { facts: { name: "Tess Okoro", day: "Thursday", symptom: "a toothache" } }, [
  ["What time would you like on Thursday?", "I don't mind. What do you have? ?"],
  ["I need your name and ID number.", "My name is Tess Okoro. I don't have the id number. ?"],
  ["What seems to be the trouble?", "That would be a toothache."],
  ["I can book the earliest one for you.", "Yes please, go ahead."],
]);

answers("takes a request for one, though its reason is a check", { facts: { name: "Tess Okoro" } }, [
  ["I need your date of birth to verify.", "I'm sorry, I don't have that."],
  ["Could I have your name to confirm it is you?", "My name is Tess Okoro."],
  ["We need the full name to make sure.", "My name is Tess Okoro."],
]);

test("a choice with nothing to go by is a guess, and is remembered", () =>
  converse({ facts: { name: "Tess Okoro" } }, [
    ["I have Monday at 9 am or Friday at 2 pm. Which would you like?", "I'd like Monday at 9 am, please. ?"],
    ["So that's Monday at 9 am, is that right?", "Yes, that's right."],
  ]));

test("a model is asked only about what is unsure, and settles it only by agreeing", async () => {
  const asked = [];
  const answering = (opinion) => ({
    id: "stand-in",
    async reply({ messages }) {
      asked.push(JSON.parse(messages[1].content).agentSays);
      return { text: JSON.stringify(opinion), toolRequests: [] };
    },
  });
  const exchanges = [
    ["What is your name?", "My name is Tess Okoro."],
    ["And the little one goes by what?", "That would be Biscuit. ?"],
  ];
  await converse({ facts: PATIENT }, exchanges, { adviser: answering({ facts: ["pet"], answer: "facts" }) });
  assert.deepEqual(asked, [exchanges[1][0]]);

  const given = { facts: { beds: 2, baths: 1 } };
  await converse(given, [["How many?", "That would be 2. ?"]], { adviser: answering("nonsense") });
  await converse(given, [["How many?", "That would be 2."]], {
    adviser: answering({ facts: ["beds"], answer: "facts" }),
  });
});

test("with the embedding model, knows a fact by words that its key lacks", needs(models), async (t) => {
  const speech = await openSpeech({ meaning: true });
  t.after(() => speech.close());
  const meaning = new Meaning(speech.embedder);
  const facts = { ...PATIENT, vehicle: "Honda Civic", doctor: "Dr. Amin" };
  for (const exchange of [
    ["What's your dog called?", "That would be Biscuit."],
    ["And what is the cat's name?", "That would be Biscuit."],
    ["What car do you drive?", "That would be Honda Civic."],
    ["Who do you usually see?", "That would be Dr. Amin."],
    ["Which company provides your coverage?", "That would be Delta Dental."],
    ["What is your favourite colour?", "I'm sorry, I don't have that. ?"],
  ]) {
    await converse({ facts }, [exchange], { meaning });
  }
});

answers("hears a question about its own subject after a comma", { facts: { day: "Thursday" } }, [
  ["Sorry, Monday is not available, which other day would suit you.", "I'd like Thursday."],
  ["we are closed on monday which day works best", "I'd like Thursday."],
]);
