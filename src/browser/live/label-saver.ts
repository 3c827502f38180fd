/** Sends a labeller's labels to the server, and keeps trying through an outage. */
import type { Label } from "../../stats/labels.js";
import { isOutage, type Server } from "./server.js";

const RETRY_MS = 1000;

export interface Statement {
  call: string;
  assertion: string;
  label?: Label["label"] | undefined;
}

const askBeforeLeaving = (event: Event) => event.preventDefault();

export class LabelSaver {
  /** Why some labels are not saved, for as long as that is so. */
  problem: string | undefined;
  readonly #unsaved = new Map<Statement, Label["label"]>();

  constructor(
    private readonly server: Server,
    private readonly path: string,
    private readonly labeller: string,
    private readonly onChange: () => void,
  ) {}

  get isSaving(): boolean {
    return this.#unsaved.size > 0;
  }

  labelOf(statement: Statement): Statement["label"] {
    return this.#unsaved.get(statement) ?? statement.label;
  }

  /** `statement.label` follows once the server has it. */
  give(statement: Statement, label: Label["label"]): void {
    const isBeingSent = this.#unsaved.has(statement);
    if (!this.isSaving) this.problem = undefined;
    this.#unsaved.set(statement, label);
    addEventListener("beforeunload", askBeforeLeaving);
    if (!isBeingSent) this.#send(statement);
    this.onChange();
  }

  /** One request at a time for each statement, so that a correction cannot overtake the label that it corrects. */
  async #send(statement: Statement): Promise<void> {
    const { call, assertion } = statement;
    for (let label = this.#unsaved.get(statement); label; label = this.#unsaved.get(statement)) {
      try {
        await this.server.post(`${this.path}/labels`, { call, assertion, label, labeller: this.labeller });
        statement.label = label;
        if (this.#unsaved.get(statement) === label) this.#unsaved.delete(statement);
        if (!this.isSaving) this.problem = undefined;
      } catch (error) {
        if (!isOutage(error)) {
          this.#unsaved.delete(statement);
          this.problem = `A label was refused: ${(error as Error).message}`;
          break;
        }
        this.problem = "Your labels will be saved when the server is back. Keep this tab open.";
        this.onChange();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    if (!this.isSaving) removeEventListener("beforeunload", askBeforeLeaving);
    this.onChange();
  }
}
