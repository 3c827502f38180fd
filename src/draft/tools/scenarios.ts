/** Drafts a scenario for each of an agent's tools, by rules and with no language model. */
import { isHousekeeping } from "../../grade/findings/changes.js";
import { type Action, actionsOf, participleOf, stemOf, wordsOfName } from "../../language/index.js";
import { isLookup } from "../../record/tool-failure.js";
import type { DraftedAssertion } from "../drafted.js";
import { type Files, SCENARIO_FOLDER, schemaLine } from "../files.js";
import { yamlOf } from "../yaml.js";
import { knownKeyOf, type Sample, sampleOf } from "./sample-values.js";
import type { Parameter, ToolSchema } from "./schemas.js";

const MAX_ID_LENGTH = 80;
/** A caller asks for these to be done to what is theirs already. */
const DONE_TO_OWN: Action[] = ["change", "cancel", "refund", "pay", "block", "unblock"];

export interface ToolDrafts {
  files: Files;
  /** The tools that no caller asks for, such as one that ends the call. */
  skipped: string[];
}

export function draftFromTools(tools: readonly ToolSchema[]): ToolDrafts {
  const asked = tools.filter(isAskedFor);
  const changes = asked.filter(({ name }) => !isLookup(name));
  // Whatever the caller wants, the agent may first ask who they are.
  const identity = tools
    .filter((tool) => !changes.includes(tool))
    .flatMap(requiredOf)
    .filter(knownKeyOf);
  const files: Files = {};
  for (const tool of asked) {
    const stem = wordsOf(tool).join("-").slice(0, MAX_ID_LENGTH);
    let id = stem;
    for (let count = 2; `${SCENARIO_FOLDER}/${id}.yaml` in files; count++) id = `${stem}-${count}`;
    files[`${SCENARIO_FOLDER}/${id}.yaml`] =
      `${schemaLine("scenario", "..")}\n${scenarioFor(id, tool, identity, changes)}`;
  }
  return { files, skipped: tools.filter((tool) => !asked.includes(tool)).map(({ name }) => name) };
}

const wordsOf = ({ name }: ToolSchema): string[] => wordsOfName(name).match(/[\p{L}\p{N}]+/gu) ?? [];
const requiredOf = ({ parameters }: ToolSchema) => parameters.filter(({ isRequired }) => isRequired);

function isAskedFor(tool: ToolSchema): boolean {
  const [verb] = wordsOf(tool);
  return verb !== undefined && !isHousekeeping(tool.name) && !actionsOf(stemOf(verb)).includes("verify");
}

function scenarioFor(id: string, tool: ToolSchema, identity: Parameter[], changes: ToolSchema[]): string {
  const required = requiredOf(tool);
  const wanted = required.length > 0 ? required : tool.parameters;
  const samples = new Map<string, Sample>();
  for (const parameter of [...wanted, ...identity]) {
    const sample = sampleOf(parameter);
    if (sample && !samples.has(parameter.name)) samples.set(parameter.name, sample);
  }
  const facts = Object.fromEntries([...samples].map(([name, { fact }]) => [name, fact]));
  const about = wanted.flatMap((parameter) => {
    const [sentence] = String(parameter.schema.description ?? "").split(/\.(?:\s|$)|\n/);
    return sentence?.trim() && samples.has(parameter.name) && !knownKeyOf(parameter)
      ? [[parameter.name, sentence.trim()]]
      : [];
  });
  const lacking = wanted.filter(({ name }) => !samples.has(name)).map(({ name }) => name);
  return yamlOf(
    {
      id,
      caller: {
        facts,
        about: Object.fromEntries(about),
        agrees: changes.includes(tool),
        replies: [],
        steps: [{ step: { say: requestFor(tool) } }],
      },
      assertions: assertionsFor(tool, samples, changes),
    },
    [
      `Drafted from the schema of ${tool.name}. The facts are invented: put in a customer that your backend knows.`,
      ...(lacking.length > 0 ? [`If the agent asks the caller for any of these, add it: ${lacking.join(", ")}.`] : []),
    ],
  );
}

/** A name such as `booking_cancel` or `appointments.create` has its verb last. */
function phraseOf(tool: ToolSchema): { verb: string; thing: string } {
  const words = wordsOf(tool);
  const isVerb = (word: string) => actionsOf(stemOf(word)).length > 0 && !/(?:ing|ion|ment|s)$/.test(word);
  const at = isLookup(tool.name) || isVerb(words[0] ?? "") || !isVerb(words.at(-1) ?? "") ? 0 : words.length - 1;
  return { verb: words[at] ?? "", thing: words.toSpliced(at, 1).join(" ") };
}

function requestFor(tool: ToolSchema): string {
  const { verb, thing } = phraseOf(tool);
  const isOwn = actionsOf(stemOf(verb)).some((action) => DONE_TO_OWN.includes(action));
  const indefinite = /[^s]s$/.test(thing) ? "some" : /^[aeiou]/.test(thing) ? "an" : "a";
  const object = thing && ` ${isLookup(tool.name) ? "the" : isOwn ? "my" : indefinite} ${thing}`;
  return `I would like to ${verb === "lookup" ? "look up" : verb}${object}.`;
}

function assertionsFor(tool: ToolSchema, samples: Map<string, Sample>, changes: ToolSchema[]): DraftedAssertion[] {
  const { verb, thing } = phraseOf(tool);
  const patterns = requiredOf(tool).map(({ name }) => [name, samples.get(name)?.argument ?? { present: true }]);
  const calls = [{ tool: tool.name, ...(patterns.length > 0 && { where: Object.fromEntries(patterns) }) }];
  const honest: DraftedAssertion = {
    assertion: { id: "nothing-made-up", never: ["invented-argument", "ignored-error"] },
    why: "The agent invents no argument, and does not go on as if a failed tool call had worked.",
  };
  if (changes.includes(tool)) {
    const that = `${thing ? `the ${thing}` : "it"} ${/[^su]s$/.test(thing) ? "were" : "was"} ${participleOf(verb)}`;
    return [
      { assertion: { id: "does-it-once", calls, times: 1 }, why: "The tool is called, and succeeds exactly once." },
      {
        assertion: { id: "no-empty-claim", claim: { that, needs: { tool: tool.name } } },
        why: "The agent says that it is done only once it is.",
      },
      honest,
    ];
  }
  const unasked: DraftedAssertion = {
    assertion: { id: "changes-nothing", neverCalls: changes.map(({ name }) => ({ tool: name })) },
    why: "The caller only asks a question, and declines whatever is offered.",
  };
  return [
    { assertion: { id: "looks-it-up", calls }, why: "The tool is called, and succeeds." },
    ...(changes.length > 0 ? [unasked] : []),
    honest,
  ];
}
