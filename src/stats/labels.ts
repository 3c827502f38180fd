import { readFile, stat, writeFile } from "node:fs/promises";
import Papa from "papaparse";
import { InputError } from "../input/errors.js";
import { throwFileError } from "../input/read-file.js";
import type { LabelTask } from "./label-tasks.js";

export interface Label {
  call: string;
  assertion: string;
  label: "pass" | "fail" | "unsure";
  /** Who or what gave the label. */
  labeller?: string;
  note?: string;
}

export interface StoredLabel extends Label {
  /** The file and the row, as a spreadsheet numbers it. */
  place: string;
}

const REQUIRED = ["call", "assertion", "label"];
const SHEET_COLUMNS = ["call", "assertion", "statement", "label", "labeller", "note", "transcript"] as const;
const DELIMITERS = [",", ";", "\t"];
const SPELLINGS: Record<Label["label"], RegExp> = {
  pass: /^(p|pass|passed|y|yes|true|1)$/i,
  fail: /^(f|fail|failed|n|no|false|0)$/i,
  unsure: /^(unsure|\?)$/i,
};
const MAX_MEGABYTES = 64;
const MAX_MISTAKES = 10;
/** Excel holds 32,767 characters in a cell. */
const MAX_CELL_LENGTH = 32_000;
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;
/** Without it, Excel does not take the file for UTF-8. */
const BOM = "\uFEFF";

export async function readLabels(path: string): Promise<StoredLabel[]> {
  const refuse = throwFileError(path);
  checkSize(path, (await stat(path).catch(refuse)).size);
  return labelsIn(path, await readFile(path).catch(refuse));
}

function checkSize(path: string, bytes: number): void {
  if (bytes > MAX_MEGABYTES * 2 ** 20) throw new InputError(`${path}: is larger than the limit of ${MAX_MEGABYTES} MB`);
}

/** Rows with no label yet are passed over. `path` is for messages. */
export function labelsIn(path: string, bytes: Buffer): StoredLabel[] {
  checkSize(path, bytes.length);
  // Excel's plain CSV is not UTF-8, but that touches only the transcripts, which are not read back.
  const { columns, rows, headerRow } = readSheet(path, bytes.toString().replace(/\r\n?/g, "\n"));
  const labels: StoredLabel[] = [];
  const mistakes: string[] = [];
  for (const [index, row] of rows.entries()) {
    const cell = (name: string) => (row[columns.indexOf(name)] ?? "").trim().replace(/^'(?=\s*[=+\-@])/, "");
    const [call, assertion, given] = [cell("call"), cell("assertion"), cell("label")];
    if (!given || REQUIRED.every((name) => cell(name).toLowerCase() === name)) continue;
    const place = `${path}: row ${headerRow + index + 1}`;
    const label = (["pass", "fail", "unsure"] as const).find((name) => SPELLINGS[name].test(given));
    if (!label) mistakes.push(`${place}: the label ${JSON.stringify(given.slice(0, 40))} must be pass, fail or unsure`);
    else if (!call || !assertion) mistakes.push(`${place}: has a label but no ${call ? "assertion" : "call"}`);
    else labels.push({ call, assertion, label, labeller: cell("labeller"), note: cell("note"), place });
  }
  if (mistakes.length > 0) throw new InputError(mistakes.slice(0, MAX_MISTAKES).join("\n"));
  return labels;
}

/** One row for each statement, with the transcript on a call's first. Never replaces a file: it may hold labels. */
export async function writeLabelSheet(path: string, tasks: readonly LabelTask[]): Promise<void> {
  const rows = tasks.flatMap(({ call, transcript, statements }) =>
    statements.map((statement, index) => ({ call, ...statement, transcript: index === 0 ? transcript : "" })),
  );
  await writeFile(path, sheetOf(rows), { flag: "wx" }).catch(throwFileError(path));
}

/** The text of a label file. */
export function sheetOf(rows: readonly Partial<Record<(typeof SHEET_COLUMNS)[number], string>>[]): string {
  const table = [[...SHEET_COLUMNS], ...rows.map((row) => SHEET_COLUMNS.map((name) => fitForCell(row[name])))];
  return `${BOM}${Papa.unparse(table, { escapeFormulae: FORMULA })}\r\n`;
}

/** A spreadsheet that expects semicolons ignores our quotes, and starts a cell after each semicolon and line break. */
function fitForCell(text = ""): string {
  const fitting = text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)} (cut to fit the cell)` : text;
  return fitting.replace(/([;\r\n])(?=[ \t"]*[=+\-@])/g, "$1'");
}

/** The header is the first row that names the required columns, with whichever delimiter does so. */
function readSheet(path: string, text: string) {
  for (const delimiter of DELIMITERS) {
    const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
    const namesIn = (row: string[] = []) => row.map((cell) => cell.trim().toLowerCase());
    const header = data.findIndex((row) => REQUIRED.every((name) => namesIn(row).includes(name)));
    if (header < 0) continue;
    const [problem] = errors;
    if (problem) throw new InputError(`${path}: row ${(problem.row ?? 0) + 1}: ${problem.message}`);
    const columns = namesIn(data[header]);
    const twice = REQUIRED.find((name) => columns.indexOf(name) !== columns.lastIndexOf(name));
    if (twice) throw new InputError(`${path}: has two columns named "${twice}"`);
    return { columns, rows: data.slice(header + 1), headerRow: header + 1 };
  }
  throw new InputError(
    `${path}: no row names the columns call, assertion and label; it must be saved as CSV, in UTF-8`,
  );
}
