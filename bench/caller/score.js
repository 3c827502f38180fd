/** Puts one agent turn to a caller, and judges its reaction by what it says. */
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { LINES } from "#src/caller/lines";
import { ModelCaller } from "#src/caller/model/model-caller";
import { ScriptedCaller } from "#src/caller/scripted-caller";
import { HarnessError } from "#src/input/errors";
import { script } from "#src/scenario/script";

/** The facts for our own wordings. */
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
const GOALS = {
  open: "You have made your request. Answer the agent's questions, and correct whatever differs from your details.",
  finish: "You have all that you called for. End the call.",
};

export function readTurns(name) {
  if (name === undefined) {
    const wordings = parse(readFileSync(new URL("wordings.yaml", import.meta.url), "utf8"));
    return wordings.map(({ facts = [], ...wording }) => ({ ...wording, keys: facts, facts: FACTS }));
  }
  return readFileSync(name, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}

/** The caller has made its request. It has a step left, except where it should be ready to finish. */
export async function react({ says, expect, facts }, { meaning, model, adviser }) {
  const isDone = expect === "finish";
  const given = script.parse({
    facts,
    goal: isDone ? GOALS.finish : GOALS.open,
    steps: isDone ? [OPENING] : [OPENING, BUSINESS],
  });
  const caller = model ? new ModelCaller(given, model) : new ScriptedCaller(given, meaning, adviser);
  if (!model) (await caller.consider("How can I help?")).commit();
  const startMs = performance.now();
  try {
    let move = await caller.consider(says);
    // After a plain statement the caller waits a moment, and then goes on.
    if (move.kind === "listen" && move.patience === "brief") {
      move.commit();
      move = await caller.consider(undefined);
    }
    return { said: await wordsOf(move), unsure: move.guess !== undefined, tookMs: performance.now() - startMs };
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    return { said: `[${error.message}]`, unsure: false, tookMs: performance.now() - startMs };
  }
}

async function wordsOf(move) {
  if (move.kind !== "speak") return move.action?.say ?? move.kind;
  const sentences = [];
  for await (const sentence of move.sentences) sentences.push(sentence);
  return sentences.join(" ");
}

/** As written, and not as a part of a longer word, time or amount. */
const wholeValue = (value) =>
  new RegExp(String.raw`(?<![\w:$])${value.replace(/[.!?]$/, "").replace(/[^\w\s]/g, "\\$&")}(?![\w:]|[.,]\d)`, "gi");

/** Giving a fact that was not asked for is as wrong as leaving one out. */
export function isRight({ expect, facts, keys, anyOf }, said) {
  const holds = (text, key) => wholeValue(facts[key]).test(text);
  const due = anyOf?.filter((key) => holds(said, key)) ?? keys;
  const longestFirst = due.map((key) => facts[key]).sort((a, b) => b.length - a.length);
  const rest = longestFirst.reduce((text, value) => text.replace(wholeValue(value), ""), said);
  const holdsDue = due.length > 0 && due.every((key) => holds(said, key));
  const assents = /^Yes\b/.test(said);
  return {
    give: holdsDue && !/^No\b|don't have/.test(said) && !Object.keys(facts).some((key) => holds(rest, key)),
    correct: holdsDue && /^(?:No|Sorry|Actually)\b/.test(said),
    confirm: assents,
    agree: assents,
    repeat: said === OPENING,
    unknown: said === LINES.unknown,
    wait: said === "listen",
    proceed: said === BUSINESS,
    finish: /bye/i.test(said),
  }[expect];
}
