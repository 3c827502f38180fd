import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse, stringify } from "yaml";
import { draftFromTools } from "#src/draft/tools/scenarios";
import { readToolSchemas } from "#src/draft/tools/schemas";
import { loadScenarios } from "#src/scenario/load";
import { dialbench, folderWith } from "../support/cli.js";

const parameters = {
  type: "object",
  properties: { size: { type: "string", enum: ["extra_large", "small"] }, note: { type: "string" } },
  required: ["size"],
};
const tool = { name: "orderPizza", parameters };
const named = (name, properties = {}) => ({ name, parameters: { properties, required: Object.keys(properties) } });

async function drafted(t, content) {
  const folder = folderWith(t, { tools: typeof content === "string" ? content : JSON.stringify(content, null, "\t") });
  const { files, skipped } = draftFromTools(await readToolSchemas(join(folder, "tools")));
  return { skipped, scenarios: Object.values(files).map((text) => parse(text)) };
}

test("a tool is found in each vendor's form", async (t) => {
  const forms = {
    "Chat Completions": [{ type: "function", function: tool }],
    "a Realtime session": { session: { tools: [{ type: "function", ...tool }] } },
    "one tool": tool,
    Anthropic: [{ name: tool.name, input_schema: parameters }],
    MCP: { result: { tools: [{ name: tool.name, inputSchema: parameters }] } },
    Gemini: { tools: [{ functionDeclarations: [tool] }] },
    Pipecat: [{ name: tool.name, properties: parameters.properties, required: ["size"] }],
    Vapi: { name: "Front desk", model: { tools: [{ type: "endCall" }, { type: "function", function: tool }] } },
    Retell: { states: [{ name: "ordering", tools: [{ type: "custom", ...tool }] }] },
    ElevenLabs: { tools: [{ tool_config: { name: tool.name, api_schema: { request_body_schema: parameters } } }] },
    Pydantic: [
      {
        name: tool.name,
        parameters: {
          $defs: { Size: parameters.properties.size },
          properties: { size: { anyOf: [{ type: "null" }, { $ref: "#/$defs/Size" }] } },
          required: ["size"],
        },
      },
    ],
    "YAML from Windows": `\ufeff${stringify([tool]).replaceAll("\n", "\r\n")}`,
  };
  for (const [form, content] of Object.entries(forms)) {
    const { scenarios } = await drafted(t, content);
    assert.deepEqual(
      scenarios.map(({ id, caller, assertions }) => [id, caller.facts, assertions[0].calls]),
      [["order-pizza", { size: "extra large" }, { tool: "orderPizza", where: { size: "extra_large" } }]],
      form,
    );
  }
});

test("the request and the claim are sentences about the tool", async (t) => {
  const names = ["freeze_card", "appointments.cancel", "modify_seats", "submit_application", "lookup_order"];
  const { scenarios } = await drafted(
    t,
    names.map((name) => named(name)),
  );
  assert.deepEqual(
    scenarios.map(({ caller, assertions }) => [caller.steps[0].say, assertions[1].claim?.that]),
    [
      ["I would like to freeze my card.", "the card was frozen"],
      ["I would like to cancel my appointments.", "the appointments were cancelled"],
      ["I would like to modify my seats.", "the seats were modified"],
      ["I would like to submit an application.", "the application was submitted"],
      ["I would like to look up the order.", undefined],
    ],
  );
  assert.deepEqual(scenarios.at(-1).assertions[1].neverCalls, names.slice(0, -1));
});

test("the caller knows what the tool needs, and what the agent identifies callers by", async (t) => {
  const { scenarios, skipped } = await drafted(t, [
    named("verify_caller", { dob: {} }),
    named("book_room", {
      check_in: { format: "date" },
      checkOutDate: {},
      nights: { type: "INTEGER", minimum: 5 },
      why: {},
    }),
    { name: "end_call" },
  ]);
  assert.deepEqual(skipped, ["verify_caller", "end_call"]);
  assert.deepEqual(scenarios[0].caller.facts, {
    check_in: "in 7 days",
    checkOutDate: "in 9 days",
    nights: "5",
    dob: "March 1, 1980",
  });
});

test("init writes valid scenarios inside its folder, whatever the tools are called", async (t) => {
  const odd = {
    "a: b": { type: "integer", description: "x\n# y" },
    min: { enum: [1] },
    self: { $ref: "#/properties/self" },
  };
  const tools = [named("../send\nid: x", odd), named("sendIdX"), named("réserver")];
  const cwd = folderWith(t, { "tools.json": JSON.stringify(tools) });
  const { code, stderr } = await dialbench(t, ["init", "--tools", "tools.json"], { cwd });
  assert.equal(code, 0, stderr);
  const loaded = await loadScenarios([join(cwd, "scenarios")]);
  assert.deepEqual(loaded.map(({ scenario }) => scenario.id).sort(), ["réserver", "send-id-x", "send-id-x-2"]);
  assert.equal(parse(readFileSync(join(cwd, "agent.yaml"), "utf8")).command, undefined);
});

test("a file with no tool to test is refused before anything is written", async (t) => {
  const cwd = folderWith(t, { "none.json": '{ "name": "Front desk" }', "end.json": '[{ "name": "end_call" }]' });
  for (const [file, message] of [
    ["none.json", /none\.json: holds no tool; each needs a "name"/],
    ["end.json", /no tool that a caller would ask for: end_call/],
  ]) {
    const { code, stderr } = await dialbench(t, ["init", "--tools", file], { cwd });
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(cwd), ["end.json", "none.json"]);
});
