/** One call's tool events, on the process's monotonic clock. */
import { nowMs } from "../../media/index.js";
import { type Arguments, readArguments } from "../database/arguments.js";
import type { CallDatabase } from "../database/call-database.js";
import { messageOf } from "../input/errors.js";
import { RequestError } from "../input/request-error.js";
import type { ToolDefinition } from "../input/tool-definition.js";
import type { CallRecord, ToolEvent, ToolsMode } from "../record/record.js";
import { failureOf } from "../record/tool-failure.js";
import { missingEvents, type PostCallReport } from "./post-call.js";
import { type Receipt, readReport } from "./report.js";
import { type Invocation, Retries } from "./retries.js";

export const MAX_EVENTS_PER_CALL = 1000;
/** Of all its tool events together, as JSON. Grading and storing a call take several times as much memory. */
export const MAX_BYTES_PER_CALL = 8 * 1024 * 1024;

export interface RoutedCall {
  id: string;
  /** The caller's number, by which a request that lacks the id finds the call. */
  from?: string;
  hosted?: { tools: ToolDefinition[]; database: CallDatabase };
  /** The agent's settings. A parsed agent file will do as it is. */
  platform?: { tools?: ToolsMode | undefined; webhookSecret?: string | undefined; backend?: string | undefined };
  /** The vendor is to send a post-call report. */
  expectsReport?: boolean;
  onEvent?(event: ToolEvent): void;
}

type Wiring = NonNullable<CallRecord["toolsWired"]>;
type Identity = Omit<Invocation, "name" | "arguments">;

export interface ToolAnswer {
  status: number;
  result: unknown;
  /** A failure that `result` does not show. */
  error?: unknown;
  /** A backend's answer as it came, to be passed back unchanged. */
  relayed?: { type: string; body: Buffer };
}

interface Outcome {
  answer: ToolAnswer;
  event: ToolEvent;
}

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value) ?? "");

export class ToolLog {
  /** In order of arrival. Times are `nowMs()`. */
  readonly events: ToolEvent[] = [];
  readonly openedEpochMs = Date.now();
  /** When a report last came, or a hosted or relayed tool last started or finished. */
  lastActivityMs: number | undefined;
  /** The vendor's post-call report is expected and has not come, so `events` may lack tool calls. */
  awaitingReport: boolean;
  /** How many tool calls were turned away for passing a limit, and so are missing from `events`. */
  overflow = 0;
  /** The tool calls that the awaited report shows and does not let us read, by name where that is known. */
  unread: (string | null)[] | undefined;
  /** Why a hosted tool first failed through no fault of the agent: the pack's SQL, or the database. */
  failure: string | undefined;
  /** The first sign, other than a tool call, that the agent's tool calls would reach us. */
  wired: Wiring | undefined;
  readonly #openedMs = nowMs();
  readonly #running = new Set<Promise<unknown>>();
  readonly #retries = new Retries<Outcome>(({ answer }) => answer.status >= 300);
  #bytes = 0;

  constructor(
    readonly call: RoutedCall,
    private readonly onClose: () => void,
  ) {
    this.awaitingReport = call.expectsReport ?? false;
  }

  /** A hosted or relayed tool is running. */
  get busy(): boolean {
    return this.#running.size > 0;
  }

  /** Taking our list of tools shows nothing about an agent that runs its own. */
  noteWiring(sign: Wiring): void {
    const counts = sign === "report" ? this.call.platform?.tools !== "none" : this.call.hosted !== undefined;
    if (counts) this.wired ??= sign;
  }

  /** `batched`: the sender holds reports back, so the time of receipt says only that the tool ran earlier. */
  report(body: unknown, { batched = false } = {}): { duplicate: boolean; timeSource: ToolEvent["timeSource"] } {
    const receipt = this.#receipt();
    const event = readReport(body, receipt);
    const earlier = event.id === undefined ? undefined : this.events.find(({ id }) => id === event.id);
    if (earlier) return { duplicate: true, timeSource: earlier.timeSource };
    if (batched && event.timeSource === "received") event.uncertaintyMs = Math.ceil(event.atMs - this.#openedMs);
    this.#reserve(1, bytesOf(event));
    this.#add(event);
    this.lastActivityMs = receipt.receivedMs;
    return { duplicate: false, timeSource: event.timeSource };
  }

  /** Adds the tool calls that did not reach us during the call, and says how many they were. */
  fillIn(report: PostCallReport): number {
    const events = missingEvents(report, this.events, this.#receipt());
    // A report that is refused has still come, so the call need not wait for another.
    this.awaitingReport = false;
    if (events.length > 0) this.#reserve(events.length, bytesOf(events));
    for (const event of events) this.#add(event);
    this.#noteUnread(report);
    this.noteWiring("report");
    return events.length;
  }

  /** Runs one of the pack's tools. */
  runTool(name: string, sent: Arguments, identity?: Identity): Promise<ToolAnswer> {
    const tool = this.call.hosted?.tools.find((candidate) => candidate.name === name);
    const args = tool ? readArguments(tool, sent).values : sent;
    return this.#once({ ...identity, name, arguments: args }, "hosted", () => this.#answer(name, tool, args));
  }

  /** Records an attempt whose arguments could not be read, and answers it with `error`. */
  refuseTool(name: string, error: string, identity?: Identity): Promise<ToolAnswer> {
    return this.#once({ ...identity, name, arguments: {} }, "hosted", async () => ({ status: 400, result: { error } }));
  }

  /** Times a tool that `forward` has the agent's own backend run. */
  relay(invocation: Invocation, forward: () => Promise<ToolAnswer>): Promise<ToolAnswer> {
    return this.#once(invocation, "relayed", forward);
  }

  /** Waits for tools that are running. The call's id is unknown from here on. */
  async close(): Promise<void> {
    this.onClose();
    await Promise.allSettled(this.#running);
  }

  /** A call that expects no report has seen its tool calls live. Of two reports, the more complete one counts. */
  #noteUnread({ unread }: PostCallReport): void {
    if (!this.call.expectsReport) return;
    const seenIds = new Set(this.events.flatMap(({ id }) => id ?? []));
    const names = unread.filter(({ id }) => !id || !seenIds.has(id)).map(({ name }) => name ?? null);
    if (names.length < (this.unread?.length ?? Infinity)) this.unread = names;
  }

  #receipt(): Receipt {
    return { openedMs: this.#openedMs, receivedMs: nowMs(), receivedEpochMs: Date.now() };
  }

  #add(event: ToolEvent): void {
    this.events.push(event);
    this.call.onEvent?.(event);
  }

  /** Refused bytes count too, so a call that has passed that limit takes nothing more. */
  #reserve(events: number, bytes: number): void {
    this.#bytes += bytes;
    const tooMany = this.events.length + this.#running.size + events > MAX_EVENTS_PER_CALL;
    if (!tooMany && this.#bytes <= MAX_BYTES_PER_CALL) return;
    this.overflow += Math.max(events, 1);
    const limit = tooMany ? MAX_EVENTS_PER_CALL : `${MAX_BYTES_PER_CALL / 2 ** 20} MiB of`;
    throw new RequestError(429, `this call has reached the limit of ${limit} tool events`);
  }

  async #once(invocation: Invocation, timeSource: ToolEvent["timeSource"], work: () => Promise<ToolAnswer>) {
    const run = () => {
      this.#reserve(1, bytesOf(invocation));
      return this.#track(async () => {
        const outcome = await this.#attempt(invocation, timeSource, work);
        this.#add(outcome.event);
        return outcome;
      });
    };
    const repeat = async ({ answer, event }: Outcome): Promise<Outcome> => {
      event.retries = (event.retries ?? 0) + 1;
      if (timeSource !== "relayed" || answer.status < 300) return { answer, event };
      // The vendor would have reached the backend again, and its model learns only how the last attempt went.
      return this.#track(async () => {
        const again = await this.#attempt(invocation, timeSource, work);
        delete event.error;
        return { answer: again.answer, event: Object.assign(event, again.event, { startMs: event.startMs }) };
      });
    };
    return (await this.#retries.settle(invocation, run, repeat)).answer;
  }

  #track(work: () => Promise<Outcome>): Promise<Outcome> {
    const running = work().finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  async #attempt(
    { name, arguments: args, id }: Invocation,
    timeSource: ToolEvent["timeSource"],
    work: () => Promise<ToolAnswer>,
  ): Promise<Outcome> {
    const startMs = nowMs();
    this.lastActivityMs = startMs;
    const answer = await work();
    const atMs = nowMs();
    this.lastActivityMs = atMs;
    const { result, error, relayed } = answer;
    // A backend's whole answer is kept for retries.
    this.#reserve(0, relayed?.body.length ?? bytesOf(result));
    const known = { ...(error !== undefined && { error }), ...(id && { id }) };
    return { answer, event: { type: "tool", name, arguments: args, result, ...known, startMs, atMs, timeSource } };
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

/** What a hosted tool gave as its reason for failing, if it failed. */
export function refusalIn({ result }: ToolAnswer, name: string): string | undefined {
  const error = failureOf({ name, result });
  if (error === undefined) return undefined;
  return typeof error === "string" ? error : JSON.stringify(error);
}
