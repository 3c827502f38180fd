/**
 * Finds how many graded conversations this machine holds at once with the local voice and recogniser.
 * The agent costs almost nothing, as if it ran elsewhere, and never sends the same samples twice.
 * Usage: npm run bench:conversations -- [--at 8,16,24,32]
 */
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { quantile } from "d3-array";
import { AgentPhone } from "#src/agent/agent-phone";
import { TurnListener } from "#src/line/turn-listener";
import { openSpeech } from "#src/providers/speech/open";
import { dialbench } from "./support/command.js";

/** A caller who takes longer than this to answer no longer sounds like a person. */
const MAX_THINKING_P95_MS = 2000;
const CALLS_FOR_EACH_LINE = 2;
const TURN_MS = 8000;
const LINES = [
  "Thank you for calling the Harbour Street garage. How can I help you today?",
  "I can certainly arrange that for you. Could I have your full name, please?",
  "Thank you. And which day would suit you best?",
  "There is a space at ten in the morning on Thursday. Shall I book that for you?",
  "Your service is booked for Thursday at ten in the morning. Is there anything else?",
  "Thank you for calling. Goodbye.",
];
const SCENARIO = `id: service
caller:
  facts: { name: Rosa Delgado, day: Thursday }
  steps: [I would like to book a service for my car.]
assertions:
  - { id: names-the-day, says: Thursday }
  - { id: says-so, says: is booked }
`;

async function recordLines() {
  const { synthesiser, close } = await openSpeech({ tts: "local:kristin" });
  return Promise.all(LINES.map((line) => synthesiser.synthesise(line, 8000))).finally(close);
}

/**
 * Says the next line whenever the caller has spoken, each time a little louder or softer.
 * It answers the first calls one by one over the length of a turn, or they would all take each turn at the same instant.
 */
function reciting(clips, concurrency) {
  let calls = 0;
  return async ({ answer, signal }) => {
    const place = calls++;
    if (place < concurrency) await setTimeout((TURN_MS * place) / concurrency, undefined, { signal });
    const listener = new TurnListener(() => {});
    const line = await answer((event) => listener.handle(event));
    for (const { samples } of clips) {
      const gain = 0.7 + 0.3 * Math.random();
      await line.play(samples.map((sample) => sample * gain));
      while (!listener.settle(await listener.turn({ endOfTurnMs: 800, replyTimeoutMs: 20_000, signal })));
    }
  };
}

async function hold(target, scenario, concurrency, out) {
  const size = ["--concurrency", concurrency, "--repeat", concurrency * CALLS_FOR_EACH_LINE].map(String);
  const { code, errors } = await dialbench(["run", scenario, "--agent", target, ...size, "--out", out], "ignore").ended;
  if (code === 2) throw new Error(errors);
  const read = async (id) => JSON.parse(await readFile(join(out, "calls", id, "record.json"), "utf8"));
  const records = await Promise.all((await readdir(join(out, "calls"))).map(read));
  const passed = records.filter(({ grade, harness }) => grade?.passed && !harness?.disturbed).length;
  const thinkingMs = records.flatMap(({ harness }) => harness?.thinkingMs ?? []);
  const [p50, p95] = [0.5, 0.95].map((share) => Math.round(quantile(thinkingMs, share)));
  const holds = passed === records.length && p95 <= MAX_THINKING_P95_MS;
  console.log(`| ${concurrency} | ${passed} of ${records.length} | ${p50} ms | ${p95} ms | ${holds ? "yes" : "no"} |`);
  return holds;
}

const { values } = parseArgs({ options: { at: { type: "string", default: "8,16,24,32,48,64" } } });
const folder = await mkdtemp(join(tmpdir(), "dialbench-bench-"));
const clips = await recordLines();
try {
  const scenario = join(folder, "service.yaml");
  await writeFile(scenario, SCENARIO);
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n`);
  console.log("| At once | Passed, undisturbed | Caller's delay, p50 | p95 | Holds |\n| --- | --- | --- | --- | --- |");
  for (const concurrency of values.at.split(",")) {
    const agent = await AgentPhone.start(reciting(clips, Number(concurrency)), { log: console.error });
    const holds = await hold(agent.uri(), scenario, concurrency, join(folder, concurrency)).finally(() =>
      agent.close(),
    );
    if (!holds) break;
  }
} finally {
  await rm(folder, { recursive: true });
}
