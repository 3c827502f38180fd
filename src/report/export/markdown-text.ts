/** Pieces of Markdown that are safe for any text. */
import { clipped } from "../figures.js";

const MAX_TEXT_LENGTH = 240;

/** Others' text, in a code span: the one place where no link, mention, emoji or tag is looked for. */
export function code(text: string): string {
  const line = clipped(text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu, " ").trim(), MAX_TEXT_LENGTH);
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 || line === "" ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A pipe ends a cell even in a code span, and renderers differ on one after a backslash, so none is left there. */
const cell = (text: string) => text.replace(/(\\?)\|/g, (_, backslash) => (backslash ? "\\ \\|" : "\\|"));

export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.map(cell).join(" | ")} |`).join("\n");
}

export const theOthers = (count: number): string => (count > 0 ? `The report has the other ${count}.` : "");
