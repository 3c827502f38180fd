/** The agent's reports of things done, and which tool calls each may be about. */
import { isObject, unwrapJson } from "../../input/json.js";
import { type Action, actionsOf, type Completion, holdsTerm, isBroad, termsOf, wordsOfName } from "../../language/index.js";
import { isLookup } from "../../record/tool-failure.js";
import type { ToolCall } from "../evidence/tool-calls.js";
import { type Mention, mentionAt } from "../evidence/transcript.js";
import type { Evidence } from "../rule.js";
import { deedOfTool, fitOf, isContrary } from "../rules/claims/actions.js";
import { callersMove, type Scene, scenesIn } from "../rules/claims/context.js";
import { isOldNews } from "../rules/claims/old-news.js";

export interface ReadClaim {
  completion: Completion;
  mention: Mention;
  scene: Scene;
  /** The calls that were made before the caller spoke again. One that is made late still did it. */
  calls: ToolCall[];
  /** The words leave no doubt that the agent reports a deed of its own. */
  isPlain: boolean;
}

export function claimsIn(evidence: Evidence): ReadClaim[] {
  return scenesIn(evidence, "").flatMap((scene) => {
    const endMs = scene.turn.stretches.at(-1)?.endMs ?? 0;
    const nextMs = evidence.caller.turns.map(({ stretches }) => stretches[0]?.startMs ?? 0).find((atMs) => atMs > endMs) ?? Infinity;
    const calls = evidence.toolCalls.filter(
      ({ attempted, event }) => attempted.atMs - attempted.uncertaintyMs <= nextMs || event.timeSource === "received",
    );
    const asksConsent = scene.clauses.some(({ act }) => act === "offers" || act === "checks");
    return scene.completions.flatMap((completion) => {
      const { form, actions, soundsOld } = completion;
      if (form === "past" || soundsOld || (form === "label" && asksConsent) || isOldNews(completion, scene)) return [];
      const changesSomething = actions.some((action) => action !== "verify" && action !== "connect");
      const isPlain = changesSomething && (form === "deed" || form === "perfect" || (form === "state" && callersMove(scene) === "agreed" && !asksConsent));
      return { completion, mention: mentionAt(scene.turn, completion), scene, calls, isPlain };
    });
  });
}

/** What a backend may do by itself along with what it was asked. */
const SIDE_EFFECTS: Partial<Record<Action, Action[]>> = {
  cancel: ["refund", "send"],
  book: ["pay", "send"],
  order: ["pay", "send"],
  change: ["pay", "refund", "send"],
  open: ["send"],
  pay: ["send"],
  refund: ["send"],
};

/** Whether the call is what the report tells of. */
export function tellsOf(completion: Completion, { event }: ToolCall): "yes" | "maybe" | "no" {
  const deed = deedOfTool(event.name);
  const fit = fitOf(completion, deed);
  const { verb, actions, things, isOfAnything, head } = completion;
  if (isLookup(event.name)) return fit.action === 2 && /\b(?:and|or|then)\b/.test(wordsOfName(event.name)) ? "yes" : "no";
  if (verb === undefined) return "yes";
  const [given, answered] = [event.arguments, event.result].map((data) => termsOf(wordsOfName(filledIn(data).join(" ")).slice(0, 5000)));
  const all = [...(given ?? []), ...(answered ?? [])];
  const setsIt = termsOf(wordsOfName(Object.values(event.arguments).filter((value) => typeof value === "string").join(" "))).flatMap(actionsOf);
  if (holdsTerm(all, verb) || actions.some((action) => !isBroad(action) && setsIt.includes(action))) return "yes";
  const holdsThing = things.some((thing) => holdsTerm(all, thing));
  if (fit.action === 2) return !actions.every(isBroad) || fit.thing > 0 || holdsThing || isOfAnything || head === verb ? "yes" : "maybe";
  if (deed.actions.length === 0) return "maybe";
  const follows = deed.actions.some((own) => SIDE_EFFECTS[own]?.some((effect) => actions.includes(effect)));
  if (isContrary(completion, deed)) return follows ? "maybe" : "no";
  if (fit.thing > 1) return "yes";
  const isPartOfIt = holdsThing && !isOfAnything && actions.every(isBroad);
  return follows || isPartOfIt || (fit.action === 1 && (fit.thing > 0 || deed.actions.includes("change"))) ? "maybe" : "no";
}

/** The texts of some data, and the names of its fields that hold something. */
function filledIn(given: unknown): string[] {
  const data = unwrapJson(given);
  if (typeof data === "string") return [data];
  if (Array.isArray(data)) return data.flatMap(filledIn);
  return isObject(data) ? Object.entries(data).flatMap(([key, value]) => (value ? [key, ...filledIn(value)] : [])) : [];
}
