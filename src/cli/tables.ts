/** Rows and tables in the terminal. */
import { printable, type Terminal } from "./terminal.js";

const LABEL_WIDTH = 21;

export function printRow(terminal: Terminal, label: string, value: string): void {
  terminal.print(printable(`${label.padEnd(LABEL_WIDTH - 1)} ${value}`));
}

/** After an empty line. Prints nothing for no rows. */
export function printTable(terminal: Terminal, header: readonly string[], rows: readonly (readonly string[])[]): void {
  if (rows.length === 0) return;
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: readonly string[]) =>
    printable(cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).trimEnd();
  terminal.print();
  terminal.note(line(header));
  for (const row of rows) terminal.print(line(row));
}
