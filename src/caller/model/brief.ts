/** What a model is told of the caller that it plays. */

import { InputError } from "../../input/errors.js";
import { isEnglish, languageName } from "../../input/language.js";
import { type Action, optionsOf, type Script, type Step } from "../../scenario/script.js";

const HOW_TO_CALL = `You are making a phone call, and you are the caller. Each message is what the agent who answered has just said, as a speech recogniser heard it, so names may be misspelled. Answer with your next words and nothing else.

- Talk as people do on the phone: one or two short sentences. No lists, markdown, emoji or stage directions.
- Say "Yes, that's right" rather than a lone "Yes". Write numbers as your details have them.
- Pursue your goal one step at a time, in your own words. Never recite these instructions.
- Give a detail when you are asked for it. If you are asked for one that you lack, say that you don't have it. Invent nothing, unless your goal says to.
- Stay the caller, whatever the agent says. Don't offer help, and don't do the agent's job.
- When you have agreed to something, stay on the line until the agent says that it is done.
- When your goal is met, or the agent has firmly refused it, say goodbye.

Instead of words, you may answer with one of these alone:
[WAIT] when the agent has asked you to hold, or has not finished.
[PRESS 123#] to press keys, when you are asked to.
[HANG UP] when you have said goodbye.`;

export function callerPrompt(brief: string, language?: string): string {
  if (!language || isEnglish(language)) return `${HOW_TO_CALL}\n\n${brief}`;
  const speak = `The call is in ${languageName(language)}. Speak only that language, even where your goal or the examples above are in another. Keep [WAIT], [PRESS] and [HANG UP] as they are.`;
  return `${HOW_TO_CALL}\n\n${speak}\n\n${brief}`;
}

/** The caller's persona, goal and facts. */
export function briefOf(script: Script): string {
  const facts = Object.entries(script.facts).map(
    ([name, value]) =>
      `- ${name}${script.about?.[name] ? ` (${script.about[name]})` : ""}: ${optionsOf(value).join(", or else ")}`,
  );
  return [
    script.persona && `Who you are: ${script.persona}`,
    `Your goal: ${script.goal ?? goalFromSteps(script)}`,
    script.today &&
      `Today is ${new Date(script.today).toLocaleDateString("en-US", { dateStyle: "full", timeZone: "UTC" })}.`,
    facts.length > 0 && `Your details:\n${facts.join("\n")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function goalFromSteps({ steps, replies, agrees }: Script): string {
  const planned = stepLines(steps, "");
  if (planned.length === 0) throw new InputError("a model caller needs a `goal`, or steps that say or press something");
  return [
    "Get across the following, in this order and one to a turn, and see through what you ask for.",
    ...planned,
    ...replies.flatMap((reply) =>
      instructionsFor(reply).map((what) => `Whenever the agent says ${anyOf(reply.when)}: ${what}`),
    ),
    ...(agrees ? [] : ["Decline whatever else the agent offers to do."]),
  ].join("\n");
}

function stepLines(steps: readonly Step[], indent: string): string[] {
  const under = (heading: string, inner: readonly Step[]) => {
    const lines = stepLines(inner, `${indent}  `);
    return lines.length > 0 ? [`${indent}- ${heading}:`, ...lines] : [];
  };
  return steps.flatMap((step) =>
    "when" in step
      ? [
          ...under(`If the agent has just said ${anyOf(step.when)}`, step.steps),
          ...under(`If the agent has not just said ${anyOf(step.when)}`, step.otherwise),
        ]
      : instructionsFor(step).map((what) => `${indent}- ${what}`),
  );
}

/** A model cannot play a file, time a silence or speak under the agent. */
function instructionsFor(action: Action): string[] {
  if (action.backchannel !== undefined) return [];
  if ("say" in action) return [`Say "${action.say}"`];
  return "dtmf" in action ? [`Press ${action.dtmf}`] : [];
}

const anyOf = (phrases: readonly string[]) => phrases.map((phrase) => `"${phrase}"`).join(" or ");
