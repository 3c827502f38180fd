import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { exportPack } from "#src/platforms/export";
import { PLATFORMS } from "#src/platforms/vendors/index";
import { CARD_PACK, dialbench } from "../support/cli.js";
import * as elevenLabs from "../support/elevenlabs-agents.payloads.js";
import * as retell from "../support/retell.payloads.js";
import * as vapi from "../support/vapi.payloads.js";
import { cards, serve, toolWith } from "../tools/fixtures.js";
import { countingTools, TOKEN } from "../webhook/vendors.js";

const policy = 'Say "hello".';

test("every form holds the policy and each tool's arguments, and none of its SQL", () => {
  for (const platform of PLATFORMS) {
    const printed = JSON.stringify(
      exportPack({ policy, tools: cards.tools }, platform, { url: "https://example.com" }),
    );
    const wanted = [
      policy,
      "frozen",
      ...cards.tools.flatMap(({ name, parameters }) => [name, ...Object.keys(parameters)]),
    ];
    for (const text of wanted) assert.ok(printed.includes(JSON.stringify(text)), `${platform}: ${text}`);
    assert.doesNotMatch(printed, /from cards/);
  }
});

for (const [platform, { exported }] of Object.entries({ vapi, retell, elevenlabs: elevenLabs })) {
  test(`the export for ${platform} is what its SDK takes`, () => {
    const parameters = { card: { description: "Which." } };
    const pack = { policy, tools: [toolWith("select 1", { name: "look", description: "Looks.", parameters })] };
    const url = "https://example.com";
    assert.deepEqual(JSON.parse(JSON.stringify(exportPack(pack, platform, { url }))), exported(policy, url));
  });
}

test("ElevenLabs' SDK accepts the exported tool, and a request made from it reaches the call", async (t) => {
  const { ToolRequestModel } = createRequire(import.meta.url)(
    "@elevenlabs/elevenlabs-js/serialization/types/ToolRequestModel.js",
  );
  const { router, url, post } = await serve(t, { webhookToken: TOKEN });
  for (const [byNumber, variables] of [
    [false, { sip_dialbench: "false", system__conversation_id: "v1" }],
    [true, { system__caller_id: "true", system__conversation_id: "v2" }],
  ]) {
    const hosted = countingTools();
    router.open({ id: `${byNumber}`, from: `${byNumber}`, hosted });
    const [tool] = JSON.parse(JSON.stringify(exportPack(hosted, "elevenlabs", { url, byNumber }))).tools;
    const { apiSchema } = ToolRequestModel.parseOrThrow(tool).toolConfig;
    const fill = (value) => (value.variableName ? variables[value.variableName] : value.replace(/<.*>/, TOKEN));
    const headers = Object.entries(apiSchema.requestHeaders).map(([name, value]) => [name, fill(value)]);
    assert.deepEqual((await post(new URL(apiSchema.url).pathname, { card: "c" }, headers)).body, { card: "c", run: 1 });
  }
});

test("the command prints JSON alone, says what is left to fill in, and never the token", async (t) => {
  const env = { DIALBENCH_WEBHOOK_TOKEN: TOKEN };
  const [good, bad] = await Promise.all([
    dialbench(t, ["export", CARD_PACK, "--platform", "Vapi", "--public-url", "https://example.com/"], { env }),
    dialbench(t, ["export", CARD_PACK, "--platform", "vappy"]),
  ]);
  assert.equal(JSON.parse(good.stdout).model.tools[0].server.url, "https://example.com/v1/vapi");
  assert.match(good.stderr, /Fill in .*<DIALBENCH_WEBHOOK_TOKEN>/);
  assert.ok(!good.stdout.includes(TOKEN));
  assert.equal(bad.code, 2);
  assert.match(bad.stderr, /must be one of pipecat/);
});
