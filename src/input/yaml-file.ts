import { type Document, isCollection, isMap, isScalar, LineCounter, type Node, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { InputError, messageOf } from "./errors.js";
import { fieldName, type Path, parseInput } from "./issues.js";
import { readText } from "./read-file.js";

const QUOTE_HINT = "put the text in quotes";
/** A line up to its value. Copied from a web page, it may hold no-break spaces, which YAML takes for text. */
const LAYOUT = /^[ \u00a0-]*(?:\w+:[ \u00a0]+)?/gm;

/** A YAML file that can say on which line each field stands. */
export class YamlFile {
  readonly #lines = new LineCounter();
  readonly #document: Document;

  static async read(path: string): Promise<YamlFile> {
    return new YamlFile(path, await readText(path));
  }

  private constructor(
    readonly path: string,
    source: string,
  ) {
    // The parser takes a lone CR for text, although YAML counts it as a line break.
    const lines = source.replace(/\r\n?/g, "\n").replace(LAYOUT, (layout) => layout.replaceAll("\u00a0", " "));
    if (/^\s*```/.test(lines)) throw new InputError(`${path}:1: starts with a code fence; delete the lines of \`\`\``);
    this.#document = parseDocument(lines, {
      lineCounter: this.#lines,
      merge: true,
      prettyErrors: false,
    });
    const [problem] = [...this.#document.errors, ...this.#document.warnings];
    if (problem) throw this.#errorAt(problem.pos[0], explainSyntax(problem.code, problem.message));
    this.#keepWhatWasTyped();
  }

  has(field: string): boolean {
    return this.#document.has(field);
  }

  /** Throws one error that lists every mistake. */
  parse<Schema extends z.ZodType>(schema: Schema): z.infer<Schema> {
    let value: unknown;
    try {
      value = this.#document.toJS();
    } catch (error) {
      throw new InputError(`${this.path}: ${messageOf(error)}`);
    }
    return parseInput(schema, value ?? {}, ({ path, message }) => this.#describe(path, message));
  }

  /** `linesDown` moves into a block of text that starts below the field's name. */
  error(path: Path, message: string, linesDown = 0): InputError {
    return new InputError(this.#describe(path, message, linesDown));
  }

  #describe(path: Path, message: string, linesDown = 0): string {
    const line = this.#lines.linePos(this.#offsetOf(path)).line + linesDown;
    return `${this.path}:${line}: ${path.length > 0 ? `${fieldName(path)}: ` : ""}${message}`;
  }

  /** Where the field is, or else the nearest field that should hold it. */
  #offsetOf(path: Path): number {
    let node: unknown = this.#document.contents;
    let offset = (node as Node | null)?.range?.[0] ?? 0;
    for (const key of path) {
      // A lone item stands for a list of one.
      if (isMap(node) && key === 0) continue;
      if (!isCollection(node)) break;
      const name = isMap(node) ? node.items.find((pair) => String(pair.key) === String(key))?.key : undefined;
      node = node.get(key, true);
      offset = ((name ?? node) as Node | undefined)?.range?.[0] ?? offset;
    }
    return offset;
  }

  #errorAt(offset: number | undefined, message: string): InputError {
    return new InputError(`${this.path}:${this.#lines.linePos(offset ?? 0).line}: ${message}`);
  }

  /** Undoes, or refuses, what YAML does to unquoted text that its writer did not mean. */
  #keepWhatWasTyped(): void {
    visit(this.#document, {
      Scalar: (_, node) => {
        if (node.type !== "PLAIN" || node.source === undefined) return;
        if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
        if (typeof node.value === "string") node.value = node.value.replace(/^[“‘](.*)[”’]$/s, "$1");
        if (/^\d/.test(node.comment ?? "")) {
          throw this.#errorAt(node.range?.[0], `"#${node.comment}" would be dropped as a comment; ${QUOTE_HINT}`);
        }
      },
      Pair: (_, { key, value }, parents) => {
        const parent = parents.at(-1);
        if (value !== null || !isMap(parent) || !parent.flow || !isScalar(key)) return;
        throw this.#errorAt(key.range?.[0], `a comma inside { } cut "${key.source}" off its value; ${QUOTE_HINT}`);
      },
      Alias: (_, node) => {
        if (node.resolve(this.#document)) return;
        throw this.#errorAt(node.range?.[0], `"*${node.source}" names no anchor; if it is text, ${QUOTE_HINT}`);
      },
    });
  }
}

function explainSyntax(code: string, message: string): string {
  if (code === "MULTIPLE_DOCS") return "a second document starts here; give each its own file";
  if (code === "BLOCK_AS_IMPLICIT_KEY")
    return `${message}. Check the indentation; if a value holds ": ", ${QUOTE_HINT}`;
  return message;
}
