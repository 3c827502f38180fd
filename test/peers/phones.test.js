import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decodeWav } from "#media/codecs/wav";
import { openSpeech } from "#src/providers/speech/open";
import { join16, PROMPTS, prompts, readSamples, silence } from "../support/audio.js";
import { agentText, call, outline, UNHURRIED } from "../support/calls.js";
import { startCapture, tshark, witnessIn } from "../support/capture.js";
import { dialbench, startDialbench } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs, programs } from "../support/needs.js";
import { isRoot, startBaresip, startSipp } from "../support/phones.js";
import { assertLatencies } from "../support/timing.js";

const prompt = (name) => readSamples(join(PROMPTS, `${name}.wav`));

test(
  "a conversation with baresip is heard at both ends",
  needs({ ...programs("baresip", "tshark"), ...isRoot, ...prompts, ...models }),
  async (t) => {
    const phone = await startBaresip(
      t,
      join16(silence(500), prompt("vm-intro"), silence(15_000), prompt("vm-goodbye"), silence(30_000)),
    );
    const capture = await startCapture(t, [phone.port, phone.mediaPorts]);
    const { code, json } = await dialbench(t, [
      "call",
      phone.uri,
      "--say",
      "My card was stolen.",
      "--json",
      "--late-events",
      0,
      ...UNHURRIED,
    ]);
    assert.equal(code, 0);
    assert.match(agentText(json), /leave your message.*press the pound key.*good.?bye/i);
    assert.deepEqual(outline(json).slice(-2), ["caller speech", "agent speech"]);
    assertLatencies(json, await witnessIn(await capture.stop(), phone.port));

    const speech = await openSpeech({ stt: "local" });
    t.after(() => speech.close());
    assert.match(
      await speech.recogniser.recognise(decodeWav(readFileSync(await phone.recording()))),
      /card was stolen/i,
    );
  },
);

test(
  "SIPp answers our call, and tshark finds nothing malformed",
  needs({ ...programs("sipp", "tshark"), ...isRoot }),
  async (t) => {
    const sipp = await startSipp(t, "uas", ["-rtp_echo"]);
    const capture = await startCapture(t, [sipp.port, sipp.mediaPort, sipp.mediaPort + 1]);
    const { json } = await call(t, sipp.uri, ["--reply-timeout", "1", "--play", "line.wav"]);
    assert.equal(json.connection.status, "answered");
    assert.ok(json.packets.received > 100, "our own audio comes back");
    assert.deepEqual(outline(json), ["caller speech"]);
    assert.equal((await sipp.ended).code, 0);

    const path = await capture.stop();
    const read = (filter, field) =>
      tshark(path, "-d", `udp.port==${sipp.port},sip`, "-Y", filter, "-T", "fields", "-e", field);
    assert.deepEqual([...new Set((await read("sip.Method", "sip.Method")).split("\n"))], ["INVITE", "ACK", "BYE"]);
    assert.ok((await read("rtp.p_type == 0", "rtp.seq")).split("\n").length > 100);
    assert.equal(await read("_ws.malformed || _ws.expert.severity == error", "frame.number"), "");
  },
);

test("SIPp calls our agent", needs({ ...programs("sipp"), ...models }), async (t) => {
  const agent = startDialbench(t, ["agent"]);
  const [, address] = await agent.printed(/answers at sip:riley@(\S+)/);
  const sipp = await startSipp(t, "uac", ["-d", 500, address]);
  const { code, stdout } = await sipp.ended;
  assert.equal(code, 0, stdout);
  agent.child.kill("SIGINT");
  assert.equal((await agent.ended).code, 0);
});
