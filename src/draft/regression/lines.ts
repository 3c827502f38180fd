/** A caller's words and keys in the form that a scenario's steps take. */
import { sentences } from "../../language/index.js";
import { type Action, MAX_LINE_LENGTH, spokenLine } from "../../scenario/script.js";

/** A transcriber's or a simulator's remark, which nobody said: `[inaudible]`, `<noise>`, `###END###`. */
const REMARK = /\[[\p{L} _]{1,30}\]|<[\p{L} _]{1,30}>|#{2,}\w+#{2,}/gu;

/** A typed list's numbers would be taken for values. */
const LIST_ITEM = /^[ \t]*(?:\d\d?[.)]|[-*]) (.+)$/gm;

/** One line of plain text. In a scenario, "[pause" would begin an instruction. */
export const speakable = (text: string): string =>
  text
    .replace(REMARK, " ")
    .replace(LIST_ITEM, (_, item: string) => (/[.?!]$/.test(item.trim()) ? item : `${item.trim()}.`))
    .replace(/\[(?=\s*pause)/gi, "(")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

/** A turn that is too long for one step is cut between sentences. */
export function linesOf(text: string, interrupt?: number): Action[] {
  const lines = [""];
  const pieces = text.length > MAX_LINE_LENGTH ? sentences(text).map((sentence) => sentence.text) : [text];
  for (const piece of pieces.flatMap((each) => each.match(new RegExp(`.{1,${MAX_LINE_LENGTH / 2}}`, "gsu")) ?? [])) {
    const line = `${lines.at(-1)}${text.length > MAX_LINE_LENGTH ? " " : ""}${piece}`.trimStart();
    if (line.length <= MAX_LINE_LENGTH) lines[lines.length - 1] = line;
    else lines.push(piece);
  }
  return lines
    .map((line) => line.trim())
    .filter((say) => spokenLine.safeParse(say).success)
    .map((say, index) => ({ say, ...(interrupt && index === 0 && { interrupt }) }));
}

export const keysOf = (keys: string): { dtmf: string }[] =>
  (
    keys
      .toUpperCase()
      .replace(/[^\d*#A-D]/g, "")
      .match(/.{1,64}/g) ?? []
  ).map((dtmf) => ({ dtmf }));
