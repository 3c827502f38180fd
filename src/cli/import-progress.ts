/** How far an import has got, on standard error: one line that is redrawn in a terminal, or now and then in a log. */
import { basename } from "node:path";
import type { ImportProgress } from "../run/import.js";
import { plural, printable } from "./terminal.js";

const REDRAW_MS = 250;
const LOG_MS = 5000;

type Output = Pick<NodeJS.WriteStream, "write" | "isTTY" | "columns">;

export class ImportProgressLine {
  readonly #timer: NodeJS.Timeout;
  #progress: ImportProgress | undefined;
  #isShown = false;

  constructor(private readonly output: Output = process.stderr) {
    this.#timer = setInterval(() => this.#show(), output.isTTY ? REDRAW_MS : LOG_MS).unref();
  }

  readonly update = (progress: ImportProgress): void => {
    this.#progress = progress;
  };

  /** Makes room for other output. The line comes back by itself. */
  around(print: () => void): void {
    if (this.#isShown) this.output.write("\r\x1b[K");
    this.#isShown = false;
    print();
  }

  readonly stop = (): void => this.around(() => clearInterval(this.#timer));

  #show(): void {
    if (!this.#progress) return;
    const { file, bytes, totalBytes, added } = this.#progress;
    const megabytes = (count: number) => (count / 1e6).toFixed(1);
    const line = `Read ${megabytes(bytes)} of ${megabytes(totalBytes)} MB, imported ${plural(added, "call")}: ${printable(basename(file))}`;
    const { isTTY, columns } = this.output;
    this.around(() => this.output.write(isTTY ? line.slice(0, (columns || Infinity) - 1) : `${line}\n`));
    this.#isShown = Boolean(isTTY);
  }
}
