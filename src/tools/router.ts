import { sameCaller } from "../input/caller-number.js";
import { HarnessError } from "../input/errors.js";
import { RequestError } from "../input/request-error.js";
import type { ToolDefinition } from "../input/tool-definition.js";
import { type RoutedCall, ToolLog } from "./call-log.js";
import { type PostCallReport, VENDOR_SKEW_MS } from "./post-call.js";
import { Strays } from "./strays.js";

/** Far more calls than can end while a vendor is still sending for one. */
const REMEMBERED_VENDOR_CALLS = 10_000;

/** What a request says about its call. */
export interface CallHints {
  id?: string | undefined;
  from?: string | undefined;
  /** The vendor's own id for the call, and when the call began by the vendor's clock. */
  vendorId?: string | undefined;
  startedEpochMs?: number | undefined;
}

type Filter = (call: RoutedCall) => boolean;

/** Knows the calls in progress, and finds the one that a tool request belongs to. */
export class ToolRouter {
  readonly strays = new Strays();
  /** Of every call so far, so that a genuine request that comes too late is told from a forged one. */
  readonly secrets = new Set<string>();
  /** The tools of the latest call that hosted any, for a client that asks for the list between calls. */
  latestTools: ToolDefinition[] = [];
  readonly #logs = new Map<string, ToolLog>();
  readonly #vendorCalls = new Map<string, { id: string; reportOwed: boolean }>();
  readonly #knownToVendor = new WeakSet<ToolLog>();

  open(call: RoutedCall): ToolLog {
    if (this.#logs.has(call.id)) throw new HarnessError(`call ${call.id} is already open`);
    const log = new ToolLog(call, () => {
      if (this.#logs.get(call.id) === log) this.#logs.delete(call.id);
    });
    this.#logs.set(call.id, log);
    if (call.platform?.webhookSecret) this.secrets.add(call.platform.webhookSecret);
    if (call.hosted) this.latestTools = call.hosted.tools;
    return log;
  }

  /** Counts no stray, for a request that brings no event. */
  peek(id: string): ToolLog | undefined {
    return this.#logs.get(id);
  }

  /** Whether any call fits. Counts no stray. */
  holds(hints: CallHints): boolean {
    return this.#fitting(hints).logs.length > 0;
  }

  /**
   * The one call that fits, among those that the sender is `allowed` to touch. Otherwise `what` is counted as a
   * stray and refused. An id that names no call is final: the number may have gone to the next call since.
   */
  find(hints: CallHints, what: string, allowed: Filter = () => true): ToolLog {
    const { vendorId, from } = hints;
    const { id, logs } = this.#fitting(hints);
    const [log, ...others] = logs.filter(({ call }) => allowed(call));
    if (log && others.length === 0) return this.#noteVendorId(log, vendorId);
    const cause = log
      ? `${others.length + 1} calls in progress are from ${from}; give each its own number, or use the call's id`
      : whyNone(id, from);
    this.strays.add(log ? "several-calls" : "no-call", `${what}: ${cause}`);
    throw new RequestError(log ? 409 : 404, cause);
  }

  /** Gives a post-call report to its call, and says how many tool calls it added. */
  fillIn(hints: CallHints, report: PostCallReport, what: string, allowed?: Filter): number {
    const vendorCall = () => this.#vendorCalls.get(hints.vendorId ?? "") ?? { id: "", reportOwed: true };
    const before = vendorCall();
    // Vendors report every call, some of them twice. One that closed without needing this report has lost nothing.
    if (!before.reportOwed && !this.#logs.has(before.id)) return 0;
    const added = this.find(hints, what, allowed).fillIn(report);
    vendorCall().reportOwed = false;
    return added;
  }

  #fitting(hints: CallHints): { id: string | undefined; logs: ToolLog[] } {
    const id = hints.id ?? this.#vendorCalls.get(hints.vendorId ?? "")?.id;
    return { id, logs: id === undefined ? this.#byCaller(hints) : [this.#logs.get(id) ?? []].flat() };
  }

  #byCaller({ from = "", vendorId, startedEpochMs = Infinity }: CallHints): ToolLog[] {
    return [...this.#logs.values()].filter(
      (log) =>
        sameCaller(log.call.from ?? "", from) &&
        // Either of these shows that the request is about another call from the same number.
        !(vendorId && this.#knownToVendor.has(log)) &&
        startedEpochMs >= log.openedEpochMs - VENDOR_SKEW_MS,
    );
  }

  #noteVendorId(log: ToolLog, vendorId: string | undefined): ToolLog {
    if (!vendorId || this.#vendorCalls.has(vendorId)) return log;
    this.#knownToVendor.add(log);
    this.#vendorCalls.set(vendorId, { id: log.call.id, reportOwed: log.awaitingReport });
    const [oldest = ""] = this.#vendorCalls.keys();
    if (this.#vendorCalls.size > REMEMBERED_VENDOR_CALLS) this.#vendorCalls.delete(oldest);
    return log;
  }
}

function whyNone(id: string | undefined, from: string | undefined): string {
  if (id !== undefined) {
    return `no call in progress has the id ${id.slice(0, 64)}; it has ended, or this is not its X-Dialbench header`;
  }
  return from ? `no call in progress from ${from.slice(0, 64)} fits` : "it holds no call id and no caller number";
}
