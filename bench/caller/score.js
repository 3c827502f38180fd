/** Puts one agent turn to the scripted caller, and judges its reaction by what it says. */
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { LINES } from "#src/caller/lines";
import { ScriptedCaller } from "#src/caller/scripted-caller";
import { script } from "#src/scenario/script";

const FACTS = {
  name: "Mara Quill",
  last4: "4821",
  address: "18 Alder Row, Portland",
  phone: "503-555-0142",
  email: "mara.quill@example.com",
  date_of_birth: "March 4, 1988",
  zip: "97205",
  order_number: "771940",
};
const OPENING = "I have a problem.";
const BUSINESS = "Here is what I need.";

export const readWordings = (name) => parse(readFileSync(new URL(`${name}.yaml`, import.meta.url), "utf8"));

/** The caller has spoken once. It has a step left, except where it should be ready to finish. */
export async function react({ says, expect }, meaning) {
  const steps = expect === "finish" ? [OPENING] : [OPENING, BUSINESS];
  const caller = new ScriptedCaller(script.parse({ facts: FACTS, steps }), meaning);
  (await caller.consider("How can I help?")).commit();
  let move = await caller.consider(says);
  // After a plain statement the caller waits a moment, and then goes on.
  if (move.kind === "listen" && move.patience === "brief") {
    move.commit();
    move = await caller.consider(undefined);
  }
  return move.kind === "act" ? move.action.say : move.kind;
}

/** Giving a fact that was not asked for is as wrong as leaving one out. */
export function isRight({ expect, facts = [], anyOf }, said) {
  const given = Object.keys(FACTS).filter((key) => said.includes(FACTS[key]));
  const exactly = given.length === facts.length && facts.every((key) => given.includes(key));
  const assents = said === LINES.confirm || said === LINES.agree;
  return {
    give:
      !/^No|don't have/.test(said) && (anyOf ? given.length > 0 && given.every((key) => anyOf.includes(key)) : exactly),
    correct: said.startsWith("No") && exactly,
    confirm: assents,
    agree: assents,
    repeat: said === OPENING,
    unknown: said === LINES.unknown,
    wait: said === "listen",
    proceed: said === BUSINESS,
    finish: said.endsWith("goodbye."),
  }[expect];
}
