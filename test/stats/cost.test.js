import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { loadPrices } from "#src/stats/prices";
import { summarise } from "#src/stats/summary";
import { folderWith } from "../support/cli.js";
import { callOf, isNear, UNANSWERED } from "./runs.js";

const TABLE = `
currency: EUR
agents: { agent: { perMinute: 0.10 } }
voices: { "openai:tts": { perMillionCharacters: 1000 } }
recognisers: { "openai:stt": { perMinute: 0.6 } }
models:
  small: { perMillionInputTokens: 2, perMillionOutputTokens: 10 }
`;
const HOSTED = { voice: "openai:tts:alloy", recogniser: "openai:stt" };
const pricesOf = (t, table) => loadPrices(join(folderWith(t, { "prices.yaml": table }), "prices.yaml"));

test("cost adds minutes, speech and tokens over every attempt", async (t) => {
  const usage = { model: "small", inputTokens: 5000, outputTokens: 1000 };
  const calls = [
    callOf("a", "F", { caller: { usage, spoiled: "left early" } }),
    callOf("a", "P", { attempt: 2, judge: "small" }),
    callOf("b", "U", UNANSWERED),
  ];
  const { cost } = summarise(calls, [], { prices: await pricesOf(t, TABLE), ...HOSTED });
  // Each answered call lasts a minute, in which the caller says 10 characters and the agent speaks for 3 s.
  const expected = { agent: 0.2, voice: 0.02, recogniser: 0.06, caller: 0.02, judge: 0.003, total: 0.303 };
  for (const [part, amount] of Object.entries(expected)) isNear(cost[part], amount);
  isNear(cost.perCall, 0.303 / 2);
  assert.deepEqual([cost.currency, cost.example, cost.unpriced], ["EUR", false, []]);
});

test("an unknown price is null and named, and local speech is free", async (t) => {
  const options = { prices: await pricesOf(t, TABLE), voice: "local:piper", recogniser: "other:stt" };
  const { cost } = summarise([callOf("a", "P", { judge: "constructor" })], [], options);
  assert.deepEqual([cost.total, cost.judge, cost.recogniser, cost.voice, cost.agent], [null, null, null, 0, 0.1]);
  assert.deepEqual(cost.unpriced, ["recognisers.other:stt", "models.constructor"]);
});

test("an agent in text has no minutes to price, and a model that was never asked costs nothing", async (t) => {
  const call = callOf("a", "P", { caller: { usage: { model: "unlisted", inputTokens: 0, outputTokens: 0 } } });
  call.connection = { ...call.connection, line: "chat" };
  call.metrics = { ...call.metrics, answerMs: null };
  const { cost } = summarise([call], [], { prices: await pricesOf(t, TABLE), voice: null, recogniser: null });
  assert.deepEqual([cost.agent, cost.total, cost.caller, cost.unpriced], [null, null, 0, []]);
});

test("the shipped prices say that they are examples", async () => {
  assert.equal((await loadPrices()).example, true);
});

test("a price that could be misread is refused with its line", async (t) => {
  for (const price of ["0,10", "$0.10", "-1", ""]) {
    await assert.rejects(pricesOf(t, `agents:\n  a:\n    perMinute: ${price}\n`), {
      name: "InputError",
      message: /prices\.yaml:3: agents\.a\.perMinute: /,
    });
  }
});
