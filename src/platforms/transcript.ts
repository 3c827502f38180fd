/** A vendor's transcript of a finished call, in one form for post-call reports and for imports. */
import { z } from "zod";
import type { Arguments } from "../database/arguments.js";
import { isObject, unwrapJson } from "../input/json.js";
import { fingerprint } from "../tools/retries.js";

export const MAX_ENTRIES = 10_000;

interface ToolEntry {
  id?: string | undefined;
  name?: string | undefined;
  /** By the vendor's clock, where the entry has a time of its own. */
  atMs?: number | undefined;
  /** The id of the tool call that ran this one. */
  within?: string | undefined;
}

export type CallEntry = ToolEntry & { kind: "call"; arguments: Arguments };
export type ResultEntry = ToolEntry & { kind: "result"; result: unknown; error: unknown };

export type Entry =
  /** `text` is null where the words cannot be read. */
  | { kind: "speech"; speaker: "caller" | "agent"; text: string | null }
  | { kind: "keys"; digits: string }
  /** The entries before this one came before that time, and those after it came later. */
  | { kind: "time"; atMs: number }
  | CallEntry
  | ResultEntry;

export const timeEntry = (atMs: number | undefined): Entry[] => (atMs === undefined ? [] : [{ kind: "time", atMs }]);

export const isTooLong = (entries: readonly Entry[]): boolean =>
  entries.filter(({ kind }) => kind !== "time").length > MAX_ENTRIES;

const textOrNumber = z.union([z.string(), z.number().transform(String)]);

/** An id, a name or a key, if it can be read. */
export const label = textOrNumber.pipe(z.string().min(1)).optional().catch(undefined);

export const words = textOrNumber
  .nullish()
  .transform((text): string | null => text ?? "")
  .catch(null);

/**
 * A list in which no item can cost the others, so every field of `item` must take any value. An item that is no object
 * is read as one with no fields, and an item that stands alone as a list of one.
 */
export function listOf<Item extends z.ZodType>(item: Item) {
  const itemsIn = (value: unknown) =>
    [unwrapJson(value) || []].flat().flatMap((each) => (each === null ? [] : [isObject(each) ? each : {}]));
  return z.preprocess(itemsIn, z.array(item)).prefault([]);
}

/** A whole transcript must be a list: anything else is not one odd entry. */
export function transcriptOf<Item extends z.ZodType>(item: Item) {
  const list = listOf(item);
  return z.array(z.unknown()).transform((items) => list.parse(items));
}

export interface ToolCalls {
  calls: { call: CallEntry; name: string; result: ResultEntry | undefined }[];
  /** Calls with no name, and results that answer no call. Each shows a tool call that cannot be put in the record. */
  unread: ToolEntry[];
}

/** Each tool call with its result. A call that is listed twice under one id counts once. */
export function toolCallsIn(entries: readonly Entry[]): ToolCalls {
  const results = new Map<CallEntry, ResultEntry | undefined>();
  const byId = new Map<string | undefined, CallEntry>();
  const unpaired = new Set<ResultEntry>();
  for (const entry of entries) {
    if (entry.kind !== "call" && entry.kind !== "result") continue;
    const earlier = byId.get(entry.id);
    if (entry.kind === "result") {
      if (earlier) results.set(earlier, entry);
      else unpaired.add(entry);
    } else if (!earlier || !isSameCall(earlier, entry)) {
      results.set(entry, undefined);
      if (entry.id) byId.set(entry.id, entry);
    }
  }
  for (const result of unpaired) {
    const later = byId.get(result.id);
    if (later && !results.get(later) && unpaired.delete(result)) results.set(later, result);
  }
  pairByPlace(entries, results, unpaired);

  // A result that only wraps other tool calls hides none.
  const wrappers = new Set([...results.keys()].flatMap(({ within }) => within ?? []));
  const found: ToolCalls = { calls: [], unread: [...unpaired].filter(({ id = "" }) => !wrappers.has(id)) };
  for (const [call, result] of results) {
    const name = call.name ?? result?.name;
    if (name) found.calls.push({ call, name, result });
    else found.unread.push(call);
  }
  return found;
}

const isSameCall = (a: CallEntry, b: CallEntry) =>
  fingerprint({ ...a, name: a.name ?? "" }) === fingerprint({ ...b, name: b.name ?? "" });

/**
 * Where no id joins them, a result answers a call of its name that is still waiting. Calls that were made together are
 * answered in order, and before any that an earlier turn left waiting.
 */
function pairByPlace(
  entries: readonly Entry[],
  results: Map<CallEntry, ResultEntry | undefined>,
  unpaired: Set<ResultEntry>,
): void {
  const waiting: { call: CallEntry; turn: number }[] = [];
  let turn = 0;
  for (const entry of entries) {
    if (entry.kind === "result" || (entry.kind === "speech" && entry.speaker === "caller")) turn++;
    if (entry.kind === "call" && results.has(entry) && !results.get(entry)) waiting.push({ call: entry, turn });
    if (entry.kind !== "result" || !unpaired.has(entry)) continue;
    const agrees = (call: CallEntry, field: "id" | "name") =>
      !call[field] || !entry[field] || call[field] === entry[field];
    const fitting = waiting.filter(({ call }) => agrees(call, "id") && agrees(call, "name"));
    const answered = fitting.find((each) => each.turn === fitting.at(-1)?.turn);
    if (!answered) continue;
    waiting.splice(waiting.indexOf(answered), 1);
    results.set(answered.call, entry);
    unpaired.delete(entry);
  }
}
