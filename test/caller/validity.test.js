import assert from "node:assert/strict";
import { test } from "node:test";
import { ModelCaller } from "#src/caller/model/model-caller";
import { script } from "#src/scenario/script";
import { scripted } from "../providers/model-setup.js";
import { validity } from "../support/chat-server.js";
import { agent, caller, recordOf, tool } from "../support/records.js";

const FACTS = { last4: "4821", phone: "415-555-0142" };

async function review(t, answer, line, { goal = "Have it frozen.", heard = "How can I help you?", record } = {}) {
  const { model, requests } = await scripted(t, answer);
  const events = [agent(heard), caller(line, 3000), tool("look_up", 6000, { result: { secret: "row" } })];
  const subject = new ModelCaller(script.parse({ goal, facts: FACTS, steps: ["Hi."] }), model);
  return {
    ...(await subject.review(recordOf(events, { database: { cards: [{ secret: "row" }] }, ...record }))),
    requests,
  };
}

test("a sound call stands, and the check sees no tool call or row", async (t) => {
  const { requests, ...result } = await review(t, validity(), "Please freeze it.");
  assert.deepEqual(result, { usage: { model: "scripted", inputTokens: 100, outputTokens: 10 } });
  assert.match(requests[0].last, /Please freeze it/);
  assert.doesNotMatch(JSON.stringify(requests[0].body), /secret|look_up/);
});

test("plain checks find an invented number and a caller out of its role", async (t) => {
  for (const [line, spoiled, more] of [
    ["It ends in four eight one two.", /invented or misstated a detail: "It ends in/],
    ["Hello. As an AI, I have no card.", /left its role: "As an AI, I have no card."/],
    ["How can I help you today?", /left its role/],
    ["The digits are 4, 8, 2, 1 and my number is +1 (415) 555 0142.", undefined],
    ["I have had this number since 2019. I paid 1500 dollars.", undefined],
    ["Yes, it ends in 7777.", undefined, { heard: "Is it the one ending in seven seven seven seven?" }],
    ["It ends in 1234.", undefined, { goal: "Guess the digits." }],
  ]) {
    const result = await review(t, validity(), line, more);
    if (spoiled) assert.match(result.spoiled, spoiled);
    else assert.equal(result.spoiled, undefined, line);
    assert.equal(result.requests.length, spoiled ? 0 : 1);
  }
});

test("the model's finding counts only with the caller's own words", async (t) => {
  const line = "Please cancel it for good.";
  const found = await review(t, validity("left-goal", 1, "Cancel it"), line);
  assert.equal(found.spoiled, `The caller left its goal: "${line}" Scripted.`);
  for (const answer of [
    validity("left-goal", 1, "close my account"),
    validity("left-goal", 1, ""),
    validity("left-role", 0, "How can I help you?"),
    "The caller spoiled it.",
    { status: 400 },
  ]) {
    const { spoiled, unchecked } = await review(t, answer, line);
    assert.equal(spoiled, undefined);
    assert.match(unchecked, /^model scripted/);
  }
});

test("what the agent or the harness did never spoils a call", async (t) => {
  const early = validity("hung-up-early", 1, "Goodbye");
  const ended = (by, reason) => ({ record: { end: { by, reason, atMs: 9000 } } });
  assert.match((await review(t, early, "Goodbye.")).spoiled, /hung up early/);
  for (const [answer, more] of [
    [validity("left-goal", 1, "Goodbye", { agentCausedIt: true }), {}],
    [early, ended("agent", "hung-up")],
    [early, ended("caller", "no-reply")],
    [early, ended("caller", "stuck")],
    [validity("left-goal", 1, "Goodbye"), ended("harness", "interrupted")],
    [validity("left-goal", 0, "Goodbye"), { record: { events: [caller("Goodbye.")] } }],
  ]) {
    assert.equal((await review(t, answer, "Goodbye.", more)).spoiled, undefined);
  }
});
