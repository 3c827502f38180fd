/** The JSON in which a vendor tells of finished calls: a webhook's body, one call from its API, or a list of either. */
import { InputError, messageOf } from "../input/errors.js";
import { isDeeperThan, isObject, MAX_DEPTH } from "../input/json.js";
import { readText } from "../input/read-file.js";
import { VENDORS } from "../platforms/vendors/index.js";
import type { CallRecord } from "../record/record.js";
import { recordOfPastCall } from "./vendor-call.js";

/** The whole file is parsed at once. A `.jsonl` file has no such limit. */
const MAX_FILE_MB = 128;
const MAX_LIST_DEPTH = 4;
const NO_VENDORS = "is not Vapi's, Retell's or ElevenLabs' JSON of a call";

const SOURCES = Object.entries(VENDORS).flatMap(([platform, { history, dialect }]) =>
  history ? { platform, name: dialect?.name ?? platform, history } : [],
);

type Found = CallRecord | InputError;

export async function* vendorFileCalls(file: string): AsyncGenerator<Found> {
  try {
    const json = jsonIn(await readText(file, file, MAX_FILE_MB * 2 ** 20), file);
    yield* vendorCallsIn(json, file, file) ?? [
      new InputError(`${file}: ${NO_VENDORS}; chat transcripts go in a .jsonl file, one on each line`),
    ];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield error;
  }
}

function jsonIn(text: string, file: string): unknown {
  try {
    return JSON.parse(text.normalize());
  } catch (error) {
    const hint = /after JSON/.test(messageOf(error)) ? "; a file with one call on each line must end in .jsonl" : "";
    throw new InputError(`${file}: is not one whole JSON value: ${messageOf(error).replace(/\s+/g, " ")}${hint}`);
  }
}

/** `undefined` if none of the JSON is a vendor's. `place` says where it stands, for errors. */
export function vendorCallsIn(json: unknown, file: string, place: string): Found[] | undefined {
  // A chat transcript may carry the ids of the platform that it came from.
  if (isObject(json) && isChat(json.messages)) return undefined;
  const items = itemsOf(json);
  if (items.length === 0) return [new InputError(`${place}: is a list with no call in it`)];
  const found = items.map((item, index) => {
    const where = item === json ? place : `${place}: item ${index + 1}`;
    return { where, calls: isObject(item) ? callsOf(item, file, where) : undefined };
  });
  if (found.every(({ calls }) => !calls)) return undefined;
  return found.flatMap(({ where, calls }) => calls ?? new InputError(`${where}: ${NO_VENDORS}`));
}

const isChat = (messages: unknown) =>
  Array.isArray(messages) && messages.some((message) => isObject(message) && "content" in message);

/** Lists, pages of the vendor's own list, and lists of pages are all opened. */
function itemsOf(json: unknown, depth = 0): unknown[] {
  const list = isObject(json) ? SOURCES.map(({ history }) => json[history.listField]).find(Array.isArray) : json;
  return Array.isArray(list) && depth < MAX_LIST_DEPTH ? list.flatMap((item) => itemsOf(item, depth + 1)) : [json];
}

function callsOf(body: Record<string, unknown>, file: string, where: string): Found[] | undefined {
  if (isDeeperThan(MAX_DEPTH, body)) return [new InputError(`${where}: is nested more than ${MAX_DEPTH} deep`)];
  for (const source of SOURCES) {
    try {
      const call = source.history.read(body);
      if (call) return call === "other" ? [] : [recordOfPastCall(call, source, file)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return [new InputError(`${where}: ${source.name}: ${error.message}`)];
    }
  }
  return undefined;
}
