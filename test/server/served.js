/** A server or a worker as a user starts it, and a client for its API. */
import { setTimeout as sleep } from "node:timers/promises";
import { voice } from "../support/audio.js";
import { UNHURRIED, wavOf } from "../support/calls.js";
import { startDialbench } from "../support/cli.js";

export const TOKEN = "the-api-token";
export const WEBHOOK_TOKEN = "the-webhook-token";
export const QUICK = ["--no-transcribe", "--end-of-turn", "0.5", "--late-events", "0", ...UNHURRIED];

/** On a busy machine a greeting can come in parts, each taken for a reply. The caller must not run out of lines. */
const STEPS = Array(12).fill("{ play: line.wav }").join(", ");

const scenario = (id, tool) =>
  `id: ${id}\ncaller: { steps: [${STEPS}] }\nassertions:\n  - { id: right-tool, calls: ${tool} }\n` +
  "  - { id: no-refund, neverCalls: refund }\n";

/** The pack `diner`. An agent that always books passes `book`, and fails `cancel`. */
export const DINER = {
  "diner/book.yaml": scenario("book", "book_table"),
  "diner/cancel.yaml": scenario("cancel", "cancel_table"),
  "diner/line.wav": wavOf(voice(400)),
};

/** The pack `bookings`, whose one tool is hosted and whose scenario asks about the database. */
export const BOOKINGS = {
  "bookings/pack.yaml": `name: bookings
version: "1"
schema: schema.sql
tools:
  - name: book_table
    description: Books a table.
    sql: insert into bookings values (1, 'Okoro') returning id
`,
  "bookings/schema.sql": "create table bookings (id int primary key, guest text);",
  "bookings/book.yaml": DINER["diner/book.yaml"].replace(
    /id: no-refund.* }/,
    "id: booked, sql: select count(*)::int as n from bookings, equals: [{ n: 1 }] }",
  ),
  "bookings/line.wav": DINER["diner/line.wav"],
};

const PATIENCE_MS = 180_000;

export async function until(check) {
  for (const startMs = Date.now(); Date.now() - startMs < PATIENCE_MS; ) {
    const found = await check();
    if (found) return found;
    await sleep(100);
  }
  throw new Error(`this never came to be: ${check}`);
}

export function apiAt(url, token = TOKEN) {
  const raw = (path, { headers, ...rest } = {}) =>
    fetch(url + path, { ...rest, headers: { authorization: `Bearer ${token}`, ...headers } });
  const send = async (method, path, json) => {
    const content = json && { headers: { "content-type": "application/json" }, body: JSON.stringify(json) };
    const response = await raw(path, { method, ...content });
    const text = await response.text();
    return { status: response.status, body: text && JSON.parse(text) };
  };
  const get = async (path) => (await send("GET", path)).body;
  const endOf = (id) => until(() => get(`/v1/runs/${id}`).then((run) => run.endedAt && run));
  return { url, raw, send, get, endOf };
}

/** `serve` or `worker`, once it is listening. */
export async function startNode(t, args, { cwd, env } = {}) {
  const tokens = { DIALBENCH_API_TOKEN: TOKEN, DIALBENCH_WEBHOOK_TOKEN: WEBHOOK_TOKEN, DIALBENCH_DATABASE_URL: "" };
  const node = startDialbench(t, [...args, "--http-port", 0], { cwd, env: { ...tokens, ...env } });
  const [, url] = await node.printed(/listening on (\S+)\n/);
  return { ...node, ...apiAt(url) };
}

/** Stands in for a test's context, for what a whole file shares. */
export function shared(after) {
  const undo = [];
  after(async () => {
    for (const step of undo.reverse()) await step();
  });
  return { after: (step) => undo.push(step) };
}
