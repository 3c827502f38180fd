import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { decodeWav } from "#media/codecs/wav";
import { join16, PROMPTS, prompts, RATE, readSamples, silence } from "../support/audio.js";
import { call, outline, QUICK } from "../support/calls.js";
import { folderWith, startDialbench } from "../support/cli.js";
import { LAPTOP, OUTSIDE, PUBLIC, symmetricNat } from "../support/nat.js";
import { needs, programs } from "../support/needs.js";
import { isRoot, startBaresip } from "../support/phones.js";
import { needsTrunk, startTrunk } from "../support/trunk.js";

const [GREETING, LINE, REPLY] = ["hello-world", "vm-goodbye", "auth-thankyou"].map((name) =>
  join(PROMPTS, `${name}.wav`),
);

/** Loudness every 10 ms. */
function contour({ samples, sampleRateHz }) {
  const step = sampleRateHz / 100;
  return Array.from({ length: Math.floor(samples.length / step) }, (_, n) =>
    Math.hypot(...samples.subarray(n * step, (n + 1) * step)),
  );
}

/** Whether the recording holds the prompt: somewhere its loudness rises and falls the same way. */
function holds(recordingPath, promptPath) {
  const whole = contour(decodeWav(readFileSync(recordingPath)));
  const centred = (values) => values.map((value) => value - values.reduce((a, b) => a + b) / values.length);
  const part = centred(contour({ samples: readSamples(promptPath), sampleRateHz: RATE }));
  return whole.slice(part.length).some((_, from) => {
    const window = centred(whole.slice(from, from + part.length));
    const dot = window.reduce((sum, value, n) => sum + value * part[n], 0);
    return dot > 0.85 * Math.hypot(...window) * Math.hypot(...part);
  });
}

async function converse(t, { codec = "PCMU", srtp, transport = "tls", place = {}, prefix, args = [] }) {
  const script = join16(silence(700), readSamples(GREETING), silence(4500), readSamples(REPLY), silence(30_000));
  const phone = await startBaresip(t, script, { codec, srtp, ...place });
  const trunk = await startTrunk(t, { forwardTo: phone.uri, ...place });
  const line = [
    "--trunk",
    trunk.uri("", transport),
    "--sip-user",
    trunk.credentials.user,
    "--ca",
    trunk.caFile,
    "--codec",
    codec,
  ];
  const env = { DIALBENCH_SIP_PASSWORD: trunk.credentials.password };
  const { code, json, cwd, stderr } = await call(
    t,
    "+14155550123",
    [...line, "--play", LINE, ...(srtp ? ["--srtp"] : []), ...args],
    { env, prefix },
  );

  assert.equal(code, 0, stderr);
  assert.deepEqual([json.connection.codec, json.connection.encrypted], [codec, Boolean(srtp)]);
  assert.deepEqual(outline(json), ["agent speech", "caller speech", "agent speech"]);
  const texts = json.sip.map(({ text }) => text);
  assert.ok(texts.some((text) => text.startsWith("SIP/2.0 407")));
  assert.match(
    texts.find((text) => text.startsWith("BYE")),
    /^Route: /m,
  );
  assert.match(texts.at(-1), /^SIP\/2.0 200[\s\S]*CSeq: \d+ BYE/);
  const relayPort = Number(/^m=audio (\d+)/m.exec(texts.find((text) => text.startsWith("SIP/2.0 200")))[1]);
  assert.ok(relayPort >= trunk.mediaPorts.min && relayPort <= trunk.mediaPorts.max);
  assert.ok(holds(join(cwd, "out/calls", json.id, "audio.wav"), REPLY), "we heard baresip");
  assert.ok(holds(await phone.recording(), LINE), "baresip heard us");
  return texts.join("");
}

describe("a conversation with baresip through Kamailio and rtpengine", {
  ...needsTrunk,
  ...needs({ ...programs("baresip"), ...prompts }),
  concurrency: 3,
}, () => {
  for (const codec of ["PCMU", "PCMA", "G722", "opus"]) {
    test(`over TLS in ${codec}`, async (t) => assert.match(await converse(t, { codec }), /^Via: SIP\/2.0\/TLS/m));
  }

  test("with SRTP", async (t) => assert.match(await converse(t, { srtp: true }), /RTP\/SAVP/));

  test("as a registered phone that the trunk sends a call to", async (t) => {
    const trunk = await startTrunk(t, {});
    const { user, password } = trunk.credentials;
    const cwd = folderWith(t, {
      "dialbench.yaml": `trunk: { uri: "${trunk.uri("", "tcp")}", user: ${user}, password: ${password}, register: true }`,
    });
    const waiting = startDialbench(t, ["call", "inbound", ...QUICK], { cwd });
    await waiting.printed(/Waiting for a call/);
    const script = join16(silence(700), readSamples(GREETING), silence(30_000));
    await startBaresip(t, script, { args: ["-e", `/dial sip:${user}@${trunk.host}:${trunk.port}`] });
    const { code, stdout } = await waiting.ended;
    assert.deepEqual([code, outline(JSON.parse(stdout))], [0, ["agent speech"]]);
  });

  test("from behind a symmetric NAT", needs({ ...programs("ip", "nft"), ...isRoot }), async (t) => {
    const { laptop, outside } = symmetricNat(t);
    const sip = await converse(t, { transport: "udp", place: { host: OUTSIDE, prefix: outside }, prefix: laptop });
    assert.ok(sip.includes(`c=IN IP4 ${LAPTOP}`) && sip.includes(`received=${PUBLIC}`));
  });
});
