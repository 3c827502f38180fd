/** The arguments of tool calls that came from the caller's mouth. */
import { leavesOf, toolValuesOf } from "../../grade/evidence/tool-values.js";
import { compare, type Detail, detailsIn, findPhrase, valuesIn } from "../../language/index.js";
import type { ToolEvent } from "../../record/record.js";
import type { CallerTurn } from "./turns.js";

export interface SaidArgument {
  /** The path of its field, as in `.address.city`. */
  path: string;
  /** As the tool got it. */
  leaf: string | number;
  /** As the caller said it. */
  said: string;
  form: Detail["form"];
}

/** Anything longer is a note that the agent wrote. */
const MAX_LENGTH = 80;

export async function saidArguments(
  event: ToolEvent,
  turns: readonly CallerTurn[],
  today: string,
): Promise<SaidArgument[]> {
  const heard = turns
    .filter(({ startMs }) => startMs <= event.atMs)
    .map(({ text, keys }) => keys?.replace(/\D/g, " key ") ?? text ?? "");
  const found: SaidArgument[] = [];
  for (const { path, leaf } of leavesOf(event.arguments)) {
    if (String(leaf).length > MAX_LENGTH) continue;
    for (const text of heard.toReversed()) {
      const said = await saidIn(text, leaf, path, today);
      if (!said) continue;
      found.push({ path, leaf, ...said });
      break;
    }
  }
  return found;
}

async function saidIn(text: string, leaf: string | number, path: string, today: string) {
  const given = String(leaf);
  const [{ value } = {}, second] = toolValuesOf(leaf, path, today);
  if (second) return undefined;
  if (value?.kind === "date" || value?.kind === "time") {
    const fits = (likeness: string) => likeness === "same" || (value.kind === "date" && likeness === "partial");
    const said = valuesIn(text, { today }).findLast(
      (each) => each.kind === value.kind && fits(compare(each, value, { today })),
    );
    return said && { said: text.slice(said.start, said.end), form: value.kind };
  }
  // "Oh" and "the one" are said by chance.
  if (/^[01]$/.test(given)) return undefined;
  const [span] = await findPhrase(text, given, { today });
  if (!span) return undefined;
  const [whole] = detailsIn(given).filter(({ text }) => text === given);
  return { said: text.slice(span.start, span.end), form: whole?.form ?? ("words" as const) };
}
