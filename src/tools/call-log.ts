/** One call's tool events, on the process's monotonic clock. */
import { nowMs } from "../../media/clock.js";
import type { ToolEvent } from "../call/record.js";
import { messageOf } from "../errors.js";
import { type Arguments, readArguments } from "./arguments.js";
import type { CallDatabase } from "./call-database.js";
import type { ToolDefinition } from "./definition.js";
import { readReport } from "./report.js";
import { RequestError } from "./request-error.js";

export const MAX_EVENTS_PER_CALL = 1000;

export interface DeskCall {
  id: string;
  /** The caller's number, by which `?from=` finds the call. */
  from?: string;
  hosted?: { tools: ToolDefinition[]; database: CallDatabase };
  onEvent?(event: ToolEvent): void;
}

export interface ToolLog {
  /** In order of arrival. Times are `nowMs()`. */
  readonly events: ToolEvent[];
  /** When a report last came, or a hosted tool last started or finished. */
  readonly lastActivityMs: number | undefined;
  /** A hosted tool is running. */
  readonly busy: boolean;
  /** How many tool calls were turned away for passing the cap, and so are missing from `events`. */
  readonly overflow: number;
  /** Why a hosted tool first failed through no fault of the agent: the pack's SQL, or the database. */
  readonly failure: string | undefined;
  /** Waits for hosted tools that are running. The call's id is unknown from here on. */
  close(): Promise<void>;
}

export interface ToolAnswer {
  status: 200 | 404 | 500;
  result: unknown;
}

export class CallLog implements ToolLog {
  readonly events: ToolEvent[] = [];
  readonly call: DeskCall;
  lastActivityMs: number | undefined;
  overflow = 0;
  failure: string | undefined;
  readonly #openedMs = nowMs();
  readonly #running = new Set<Promise<unknown>>();
  readonly #onClose: () => void;

  constructor(call: DeskCall, onClose: () => void) {
    this.call = call;
    this.#onClose = onClose;
  }

  get busy(): boolean {
    return this.#running.size > 0;
  }

  report(body: unknown): { duplicate: boolean; timeSource: ToolEvent["timeSource"] } {
    const receivedMs = nowMs();
    const event = readReport(body, { openedMs: this.#openedMs, receivedMs, receivedEpochMs: Date.now() });
    const earlier = event.id === undefined ? undefined : this.events.find(({ id }) => id === event.id);
    if (earlier) return { duplicate: true, timeSource: earlier.timeSource };
    this.#checkRoom();
    this.#add(event);
    this.lastActivityMs = receivedMs;
    return { duplicate: false, timeSource: event.timeSource };
  }

  async runTool(name: string, sent: Arguments): Promise<ToolAnswer> {
    this.#checkRoom();
    const running = this.#attempt(name, sent).finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  async close(): Promise<void> {
    this.#onClose();
    await Promise.all(this.#running);
  }

  #add(event: ToolEvent): void {
    this.events.push(event);
    this.call.onEvent?.(event);
  }

  #checkRoom(): void {
    if (this.events.length + this.#running.size < MAX_EVENTS_PER_CALL) return;
    this.overflow++;
    throw new RequestError(429, `this call has reached the limit of ${MAX_EVENTS_PER_CALL} tool events`);
  }

  async #attempt(name: string, sent: Arguments): Promise<ToolAnswer> {
    const startMs = nowMs();
    this.lastActivityMs = startMs;
    const tool = this.call.hosted?.tools.find((candidate) => candidate.name === name);
    const args = tool ? readArguments(tool, sent).values : sent;
    const answer = await this.#answer(name, tool, args);
    const atMs = nowMs();
    this.lastActivityMs = atMs;
    const { result } = answer;
    this.#add({ type: "tool", name, arguments: args, result, startMs, atMs, timeSource: "hosted" });
    return answer;
  }

  async #answer(name: string, tool: ToolDefinition | undefined, args: Arguments): Promise<ToolAnswer> {
    const { hosted } = this.call;
    if (!hosted || !tool) {
      const names = hosted?.tools.map((each) => each.name).join(", ") || "no tools";
      return { status: 404, result: { error: `there is no tool named ${name}; this call hosts ${names}` } };
    }
    try {
      return { status: 200, result: await hosted.database.runTool(tool, args) };
    } catch (cause) {
      const error = `the tool ${name} failed: ${messageOf(cause)}`;
      this.failure ??= error;
      return { status: 500, result: { error } };
    }
  }
}
