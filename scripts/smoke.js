#!/usr/bin/env node
/** Has a running server place one call, and checks that it passed, was recorded and was counted. */
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

const READY_WITHIN_MS = 120_000;
const ENDS_WITHIN_MS = 600_000;

const { values: options } = parseArgs({
  options: {
    url: { type: "string", default: "http://127.0.0.1:8080" },
    agent: { type: "string", default: "riley" },
    pack: { type: "string", default: "card-support" },
    scenario: { type: "string", default: "freeze-card" },
  },
});

async function ask(path, json) {
  const response = await fetch(options.url.replace(/\/+$/, "") + path, {
    headers: { authorization: `Bearer ${process.env.DIALBENCH_API_TOKEN}`, "content-type": "application/json" },
    ...(json && { method: "POST", body: JSON.stringify(json) }),
  });
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  return response;
}

const read = async (path, json) => (await ask(path, json)).json();

async function within(limitMs, what, check) {
  for (const startMs = Date.now(); Date.now() - startMs < limitMs; await sleep(500)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`${what} within ${limitMs / 1000} s`);
}

async function smoke() {
  if (!process.env.DIALBENCH_API_TOKEN) throw new Error("set DIALBENCH_API_TOKEN to the server's token");
  await within(READY_WITHIN_MS, `${options.url} was not ready`, () => ask("/readyz").catch(() => false));
  const { id } = await read("/v1/runs", { agent: options.agent, pack: options.pack, only: [options.scenario] });
  console.log(`Calling ${options.agent}, as run ${id}.`);
  const { problem } = await within(ENDS_WITHIN_MS, "the run did not end", async () => {
    const run = await read(`/v1/runs/${id}`);
    return run.endedAt && run;
  });
  const call = (await read(`/v1/runs/${id}/calls`)).at(-1);
  if (!call) throw new Error(`no call was placed: ${problem}`);

  const { end, grade, metrics, packets, events } = await read(`/v1/calls/${call.id}`);
  if (call.verdict !== "pass") {
    const missed = grade?.assertions.filter(({ verdict }) => verdict !== "pass") ?? [];
    const causes = [end.detail ?? end.reason, ...missed.map((each) => `${each.id}: ${each.reason}`)];
    throw new Error(`the call did not pass:\n  ${causes.join("\n  ")}`);
  }
  const audio = await (await ask(`/v1/calls/${call.id}/audio`)).arrayBuffer();
  if (!/^dialbench_calls_total/m.test(await (await ask("/metrics")).text()))
    throw new Error("/metrics counts no calls");
  const tools = events.filter(({ type }) => type === "tool").length;
  console.log(
    `The call passed. First audio: ${Math.round(metrics.timeToFirstAudioMs)} ms. Packets: ${packets?.sent} sent, ${packets?.received} received. Tool calls: ${tools}. Recording: ${audio.byteLength} bytes.`,
  );
}

await smoke().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
