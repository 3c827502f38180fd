import assert from "node:assert/strict";
import { test } from "node:test";
import { modelBrain } from "#src/agent/brains/language-model";
import { scripted } from "../providers/model-setup.js";
import { hotel, serve } from "../tools/fixtures.js";

const FIND = { name: "find_rooms", arguments: { max_price: 90 } };

/** Holds a conversation in which the caller always says the same, with the hotel's tools hosted as in a real call. */
async function converse(t, answers, { hosted = true, signal = new AbortController().signal } = {}) {
  const { model, requests } = await scripted(t, ...answers);
  const { router, url } = await serve(t);
  const log = router.open({
    id: "a",
    hosted: { tools: hotel.tools, database: { runTool: async () => [{ number: "101" }] } },
  });
  const said = [];
  const talk = {
    mention: (text) => said.push(text),
    async ask(text) {
      said.push(text);
      return "A cheap room, please.";
    },
  };
  const brain = modelBrain({ model, policy: "You run a hotel.", tools: hotel.tools });
  said.push(await brain(talk, hosted ? `${url}/v1/calls/a` : undefined, signal));
  const results = requests.at(-1).body.messages.filter(({ role }) => role === "tool");
  return { said, requests, events: log.events, results: results.map(({ content }) => JSON.parse(content)) };
}

test("the brain greets, runs any pack's tools, and parts", async (t) => {
  const { said, requests, events, results } = await converse(t, [
    "<think>Greet.</think>**Hello!**",
    { text: "Let me look.", tools: [FIND] },
    "Room 101 is free. Anything else? [HANG UP]",
    "Goodbye. [HANG UP]",
  ]);
  assert.deepEqual(said, ["Hello!", "Let me look.", "Room 101 is free. Anything else?", "Goodbye."]);
  assert.deepEqual(
    events.map((event) => ({ name: event.name, arguments: event.arguments })),
    [FIND],
  );
  assert.deepEqual(results, [[{ number: "101" }]]);
  const { messages, tools } = requests[2].body;
  assert.match(messages[0].content, /^You run a hotel\./);
  assert.equal(messages.at(-1).tool_call_id, messages.at(-2).tool_calls[0].id);
  assert.deepEqual(
    tools.map((tool) => tool.function.name),
    ["find_rooms", "book"],
  );
});

test("a bad tool request is answered with its error, and runs nothing", async (t) => {
  const tools = [{ name: "../events" }, { name: "book", arguments: "{room:" }, FIND];
  const { results, requests } = await converse(t, ["Hello.", { tools }, "[HANG UP]"], { hosted: false });
  assert.deepEqual(
    results.map(({ error }) => error),
    ["There is no such tool.", "The arguments must be a JSON object.", "This call has no tools."],
  );
  assert.equal(requests[2].body.messages.at(-4).tool_calls[1].function.arguments, "{}");
});

test("tool loops and conversations are bounded", async (t) => {
  const looping = await converse(t, ["Hello.", ...Array(9).fill({ tools: Array(9).fill(FIND) }), "[HANG UP]"]);
  assert.equal(looping.events.length, 8 * 8);
  assert.equal(looping.requests[9].body.tool_choice, "none");
  assert.match(looping.said[1], /something went wrong/);
  const endless = await converse(t, ["Go on."]);
  assert.deepEqual([endless.said.length, endless.said.at(-1)], [61, "Thank you for calling. Goodbye."]);
});

test("a failed model or an ended call ends the conversation", async (t) => {
  await assert.rejects(converse(t, ["Hello.", { status: 403 }]), { name: "HarnessError", message: /HTTP 403/ });
  await assert.rejects(converse(t, ["Hello."], { signal: AbortSignal.abort() }), { name: "AbortError" });
});
