import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { platformFields } from "#src/platforms/agent-fields";
import { applyPreset } from "#src/platforms/presets";

const presetOf = (file) => applyPreset(z.looseObject(platformFields).parse(file));
const trunk = { uri: "sip:example.pstn.twilio.com" };

test("a short target becomes the platform's URI", () => {
  for (const [platform, target, expected, rest] of [
    ["vapi", "riley", "sip:riley@sip.vapi.ai"],
    ["Vapi ", "riley@sip.eu.vapi.ai", "sip:riley@sip.eu.vapi.ai"],
    ["vapi", "riley", "sip:riley@sip.vapi.ai;transport=tls", { srtp: true }],
    ["retell", "+1 (415) 555-0123", "sip:+14155550123@sip.retellai.com;transport=tcp"],
    ["retell", "+14155550123", "+14155550123", { trunk }],
    ["vapi", "inbound", "inbound"],
    ["elevenlabs", "+44 (0)20 7946 0123", "sip:+442079460123@sip.rtc.elevenlabs.io;transport=tcp"],
    ["elevenlabs", "sip:1@sip.rtc.elevenlabs.io:5061", "sip:1@sip.rtc.elevenlabs.io:5061;transport=tls"],
    ["cartesia", "sips:1@sip.cartesia.ai", "sips:1@sip.cartesia.ai"],
    ["OpenAI Realtime", "proj_1", "sip:proj_1@sip.api.openai.com;transport=tls"],
    ["openai-realtime", "sip:agent@127.0.0.1:5070", "sip:agent@127.0.0.1:5070"],
    ["livekit", "+14155550123@x.sip.livekit.cloud", "sip:+14155550123@x.sip.livekit.cloud"],
    ["pipecat", "localhost:8008", "ws://localhost:8008/voice"],
    ["pipecat", "localhost:7860", "ws://localhost:7860/ws", { line: "twilio" }],
    ["nemotron", "127.0.0.1:$PORT", "ws://127.0.0.1/voice", { command: "agent" }],
    [undefined, "sip:a@127.0.0.1:$PORT;transport=tcp", "sip:a@127.0.0.1;transport=tcp", { command: "agent" }],
  ]) {
    assert.equal(presetOf({ platform, target, ...rest }).target, expected);
  }
});

test("limits come from the platform, the hooks and the command, unless the file gives its own", () => {
  const limits = (file) => {
    const { concurrency, lateEventsMs } = presetOf({ target: "ws://localhost:1", ...file });
    return [concurrency, lateEventsMs].join();
  };
  const hooks = { beforeCall: "http://localhost/reset" };
  assert.equal(limits({}), ",");
  assert.equal(limits({ platform: "vapi" }), "10,");
  assert.equal(limits({ platform: "vapi", tools: "observed", concurrency: "40" }), "40,60000");
  assert.equal(limits({ platform: "retell", tools: "observed", backend: "http://localhost/{tool}" }), "20,");
  assert.deepEqual(
    [limits({ hooks }), limits({ hooks, concurrency: 5 }), limits({ command: "a" })],
    ["1,", "5,", "1,"],
  );
});

test("what cannot work is refused with its field", () => {
  for (const [file, message] of [
    [{ platform: "gemini-live", target: "gemini-2.5-flash" }, /^target: .*--brain gemini-live/],
    [{ platform: "cartesia", target: "sip:1@sip.cartesia.ai;transport=udp" }, /tcp or tls, not udp/],
    [{ platform: "elevenlabs", target: "agent_123" }, /the imported number/],
    [{ platform: "vapi", target: "sip:a b@sip.vapi.ai" }, /not a SIP URI/],
    [{ platform: "retell", tools: "observed" }, /^webhookSecret: is missing/],
    [{ platform: "livekit", webhookSecret: "s" }, /^webhookSecret: needs one of/],
    [{ platform: "vapi", backend: "http://localhost" }, /^backend: needs tools: observed/],
    [{ target: "ws://localhost:$PORT" }, /only an agent with a command/],
    [{ target: "+14155550123", command: "agent" }, /URI at which the command listens/],
    [{ command: "agent", concurrency: 2 }, /fixed port/],
  ]) {
    assert.throws(() => presetOf({ target: "ws://localhost:1", ...file }), { name: "InputError", message });
  }
});

test("a command is never read as a shell would, and secrets come from the environment", (t) => {
  process.env.TEST_SECRET = "from the environment\n";
  t.after(() => delete process.env.TEST_SECRET);
  const read = (file) => z.object(platformFields).safeParse(file);
  assert.equal(read({ webhookSecret: `\${TEST_SECRET}` }).data.webhookSecret, "from the environment");
  assert.deepEqual(read({ command: ` agent  --port \${PORT}\n` }).data.command.run, ["agent", "--port", `\${PORT}`]);
  for (const [file, message] of [
    [{ command: "cd app && agent" }, /without a shell/],
    [{ command: "agent 'two words'" }, /without a shell/],
    [{ command: "DEBUG=1 agent" }, /without a shell/],
    [{ command: ["agent", `\${TEST_UNSET}`] }, /TEST_UNSET is not set/],
    [{ hooks: { afterCall: "localhost:3000/state" } }, /http or https URL/],
    [{ hooks: {} }, /needs beforeCall or afterCall/],
  ]) {
    assert.match(read(file).error.issues[0].message, message);
  }
});
