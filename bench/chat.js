/**
 * Times 400 short calls on the chat line, from the command's start to its exit, against an agent that answers at
 * once. A bare HTTP loop sends the same requests to the same agent in the same run.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const MAIN = fileURLToPath(import.meta.resolve("#src/cli/main"));
const PACK = fileURLToPath(new URL("../scenarios/appointments/", import.meta.url));
/** `dialbench run`'s default. */
const CONCURRENCY = 4;

const { values } = parseArgs({ options: { calls: { type: "string", default: "400" } } });
const calls = Number(values.calls);

const SCENARIO = `id: book
caller:
  facts: { name: Rosa Delgado }
  steps: [I would like to book a checkup.]
assertions:
  - { id: says-so, says: is booked }
`;
const PACK_FILE = `name: diary
version: 1.0.0
schema: ${JSON.stringify(join(PACK, "schema.sql"))}
seed: ${JSON.stringify(join(PACK, "seed.sql"))}
tools:
  - name: book
    description: Book the first free slot.
    parameters: { patient: string }
    sql: |
      update slots set patient_id = (select id from patients where name = :patient)
      where id = (select min(id) from slots where patient_id is null) returning *
`;
const ON_TOOLS = `  - { id: books, calls: book }
  - { id: no-empty-claim, claim: { says: is booked, needs: book } }
`;
const ON_ROWS = `  - id: in-the-diary
    sql: select count(*) > 0 as booked from slots join patients on patients.id = patient_id where name = 'Rosa Delgado'
    equals: { booked: true }
`;
const CASES = {
  "No tools": { "book.yaml": SCENARIO },
  "Hosted tools": { "pack.yaml": PACK_FILE, "book.yaml": SCENARIO + ON_TOOLS },
  "Hosted tools and sql": { "pack.yaml": PACK_FILE, "book.yaml": SCENARIO + ON_TOOLS + ON_ROWS },
};

function answerTo({ messages, tools }) {
  const turn = messages.filter(({ role }) => role === "user").length;
  if (turn === 3 && tools && messages.at(-1).role === "user") {
    const call = { name: "book", arguments: JSON.stringify({ patient: "Rosa Delgado" }) };
    return { content: null, tool_calls: [{ id: "call_1", type: "function", function: call }] };
  }
  const lines = ["How can I help you?", "What is your name?", "Your checkup is booked. Is there anything else?"];
  return { content: lines[turn - 1] ?? "Goodbye." };
}

let bodies = [];
const agent = createServer(async (request, response) => {
  const body = await text(request);
  bodies.push(body);
  response.end(JSON.stringify({ choices: [{ message: { role: "assistant", ...answerTo(JSON.parse(body)) } }] }));
});
await once(agent.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${agent.address().port}/v1`;

async function secondsFor(work) {
  const startMs = performance.now();
  await work();
  return (performance.now() - startMs) / 1000;
}

async function runCommand(cwd) {
  const args = [MAIN, "run", ".", "--agent", url, "--repeat", calls, "--out", "run"];
  await once(spawn(process.execPath, args, { cwd, stdio: ["ignore", "ignore", "inherit"] }), "close");
}

async function sendBare(queue) {
  const send = async () => {
    for (let body = queue.pop(); body; body = queue.pop()) {
      await (await fetch(`${url}/chat/completions`, { method: "POST", body })).json();
    }
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, send));
}

const rows = {};
for (const [name, files] of Object.entries(CASES)) {
  const folder = await mkdtemp(join(tmpdir(), "dialbench-bench-"));
  try {
    for (const [path, content] of Object.entries(files)) await writeFile(join(folder, path), content);
    bodies = [];
    const seconds = await secondsFor(() => runCommand(folder));
    const sent = [...bodies];
    const requests = sent.length;
    const bareSeconds = await secondsFor(() => sendBare(sent));
    const { summary } = JSON.parse(await readFile(join(folder, "run", "run.json"), "utf8"));
    if (summary.calls.passed !== calls) process.exitCode = 1;
    rows[name] = {
      passed: summary.calls.passed,
      requests,
      "dialbench, s": Number(seconds.toFixed(1)),
      "bare loop, s": Number(bareSeconds.toFixed(1)),
      ratio: Math.round(seconds / bareSeconds),
    };
  } finally {
    await rm(folder, { recursive: true });
  }
}
agent.close();
console.log(`${calls} calls, ${CONCURRENCY} at a time, on ${cpus().length} cores of ${cpus()[0].model}`);
console.table(rows);
