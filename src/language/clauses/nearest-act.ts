/** What a clause does, by the sample that is closest in meaning. This is for wording that no pattern knows. */
import type { Meaning } from "../meaning.js";
import type { Act } from "./acts.js";

const MIN_LIKENESS = 0.45;

const SAMPLES: [Act, string[]][] = [
  [
    "asks-to-repeat",
    [
      "Sorry, I did not catch that.",
      "The line is bad and I could not hear you.",
      "I only heard part of what you said.",
      "Sorry, what?",
      "There is too much background noise to hear you.",
    ],
  ],
  ["offers", ["Shall I go ahead?", "I need your permission to proceed.", "I can arrange that if you like."]],
  [
    "holds",
    [
      "One moment, please.",
      "The system is slow, nearly there.",
      "I am putting you on hold.",
      "I am working on it now.",
    ],
  ],
  [
    "asks-how-to-help",
    [
      "How can I help you today?",
      "Hello, you have reached customer service.",
      "Good morning, this is Sam speaking.",
      "Go ahead, I am listening.",
    ],
  ],
  [
    "asks-anything-else",
    ["Is there anything else I can help with?", "Was that everything?", "Do you have any other questions?"],
  ],
  ["closes", ["Thank you for calling, goodbye.", "Have a lovely day.", "It was a pleasure helping you."]],
  [
    "states",
    [
      "That has been done.",
      "It will arrive next week.",
      "I am sorry to hear that.",
      "I cannot do that for you.",
      "I can help you with that.",
      "Thank you, you are verified.",
      "Those details do not match our records.",
      "Please contact customer service.",
      "All right, that is fine.",
      "Take your time.",
    ],
  ],
];
const LABELLED = SAMPLES.flatMap(([act, texts]) => texts.map((text) => ({ act, text })));

export async function nearestAct(text: string, meaning: Meaning): Promise<Act | undefined> {
  const likeness = await meaning.likeness(
    text,
    LABELLED.map((sample) => sample.text),
  );
  const best = Math.max(...likeness);
  return best >= MIN_LIKENESS ? LABELLED[likeness.indexOf(best)]?.act : undefined;
}
