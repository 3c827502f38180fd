import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import wavefile from "wavefile";
import { join16, noise, silence, voice } from "../support/audio.js";
import { call, outline, QUICK, readJson } from "../support/calls.js";
import { dialbench, folderWith, startDialbench } from "../support/cli.js";
import { farEnd, unusedPort } from "../support/far-end.js";
import { headerOf } from "../support/sip-peer.js";
import { assertLatencies, assertTimed, between, during } from "../support/timing.js";

/** It waits before the answer and again before the greeting, so that no figure can pass for another. */
async function greetAndReply(far) {
  if (!far.invite) await far.invited();
  await sleep(250);
  await far.answer();
  await far.play(join16(silence(250), voice(800)));
  await far.turn();
  await far.play(voice(600));
}

describe("dialbench call", { concurrency: 3 }, () => {
  test("greets, takes its step, hears the reply, hangs up and stores it all, with no model", async (t) => {
    const far = await farEnd(t);
    const cache = folderWith(t);
    const calling = call(t, far.uri, ["--play", "line.wav"], { env: { DIALBENCH_CACHE_DIR: cache } });
    await greetAndReply(far);
    const { code, json, cwd } = await calling;

    assert.equal(code, 0);
    assert.equal(headerOf(far.invite, "X-Dialbench"), json.id);
    assert.deepEqual(outline(json), ["agent speech", "caller speech", "agent speech"]);
    assert.deepEqual([json.end.by, json.end.reason, json.connection.codec], ["caller", "finished", "PCMU"]);
    const [{ dialled, witness }, { metrics, harness }] = [far, json];
    assertLatencies(json, witness);
    assertTimed("answerMs", metrics.answerMs, between(dialled, witness.answer));
    assertTimed("dialToFirstAudioMs", metrics.dialToFirstAudioMs, between(dialled, witness.agent[0].start), harness);
    assert.ok(await far.next("BYE"));
    assert.ok(!existsSync(join(cache, "models")));

    assert.deepEqual(readJson(cwd, "out/calls", json.id, "record.json"), json);
    assert.equal(readJson(cwd, "out/run.json").summary.calls.answered, 1);
    const [greeting, line] = json.events;
    const wav = new wavefile.WaveFile(readFileSync(join(cwd, "out/calls", json.id, "audio.wav")));
    const [left, right] = wav.getSamples();
    const isLoud = (channel, { startMs, endMs }) =>
      channel.subarray((startMs + 250) * 8, (endMs - 250) * 8).some((sample) => Math.abs(sample) > 500);
    assert.deepEqual(
      [isLoud(left, line), isLoud(right, line), isLoud(left, greeting), isLoud(right, greeting)],
      [true, false, false, true],
    );
  });

  test("plays a 24-bit stereo file of any rate at its own length", async (t) => {
    const wav = new wavefile.WaveFile();
    const channel = Array.from({ length: 44_100 }, (_, n) => Math.round(2e6 * Math.sin(n / 20)));
    wav.fromScratch(2, 44_100, "24", [channel, channel]);
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--play", "odd.wav"], { files: { "odd.wav": wav.toBuffer() } });
    await greetAndReply(far);
    const { events, harness } = (await calling).json;
    const [line, { caller }] = [events[1], far.witness];
    const heard = between(caller[0].start, caller.at(-1).end);
    assert.equal(line.file, "odd.wav");
    assertTimed("the file's length", 1000, heard, harness);
    assertTimed("the line's length", line.endMs - line.startMs, heard, harness);
  });

  test("busy", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri);
    far.reply(await far.invited(), "486 Busy Here");
    const { code, json } = await calling;
    assert.deepEqual([code, json.connection.status, json.connection.sipStatus], [1, "rejected", 486]);
    assert.match(json.end.detail, /486 Busy Here: the agent is busy/);
    assert.equal(json.metrics.timeToFirstAudioMs, null);
  });

  test("no answer is cancelled at the ring timeout, even if no 487 comes", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--ring-timeout", "1"]);
    const invite = await far.invited();
    await sleep(250);
    // The PRACK shows by when the 180 had been read.
    const rang = await during(async () => {
      far.reply(invite, "180 Ringing", { lines: ["Require: 100rel", "RSeq: 1"] });
      far.reply(await far.next("PRACK"), "200 OK");
    });
    far.reply(await far.next("CANCEL"), "200 OK");
    const { code, json } = await calling;
    assert.deepEqual([code, json.connection.status, json.metrics.answerMs], [1, "no-answer", null]);
    assertTimed("ringMs", json.metrics.ringMs, between(far.dialled, rang));
    assert.match(json.end.detail, /rang for 1 s: check that the agent is running/);
  });

  test("a dead host", async (t) => {
    const { code, json } = await call(t, `sip:a@127.0.0.1:${await unusedPort()}`, ["--connect-timeout", "2"]);
    assert.deepEqual([code, json.connection.status, json.end.by], [1, "unreachable", "network"]);
    assert.match(json.end.detail, /127\.0\.0\.1/);
  });

  for (const [what, act, reason, detail] of [
    ["no RTP", () => {}, "no-rtp", /answered, but no RTP came from 127\.0\.0\.1: check the firewall/],
    ["silent RTP", (far) => far.stream(), "silent-rtp", /only silence/],
    ["static", (far) => far.stream() ?? far.play(noise(9000, 3000)), /no-speech|silent-rtp/, /static|noise/],
    ["only malformed RTP", (far) => far.rtp.send("junk", far.mediaPort), "no-rtp", /malformed/],
  ]) {
    test(`${what} is named, and is not a pass`, async (t) => {
      const far = await farEnd(t);
      const calling = call(t, far.uri, ["--reply-timeout", "2"]);
      await far.answer({ mute: true });
      act(far);
      const { code, json } = await calling;
      assert.equal(code, 1);
      assert.match(json.end.reason, new RegExp(reason));
      assert.match(json.end.detail, detail);
      assert.equal(json.metrics.timeToFirstAudioMs, null);
    });
  }

  test("malformed SIP and RTP leave the call going", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--play", "line.wav"]);
    await far.invited();
    far.send("SIP/2.0 two hundred\r\n\r\n");
    far.rtp.send(Buffer.from([0x90, 0, 0]), far.mediaPort);
    await greetAndReply(far);
    const { code, json } = await calling;
    assert.equal(code, 0);
    assert.match(json.warnings.join("\n"), /malformed SIP[\s\S]*malformed RTP/);
  });

  test("an agent that hangs up mid-word leaves its open turn in the record", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri);
    await far.answer();
    const spoken = far.play(voice(1200));
    far.play(voice(3000));
    await spoken;
    await far.request("BYE");
    const { json } = await calling;
    assert.deepEqual([json.end.by, json.end.reason, json.events[0].cutOff], ["agent", "hung-up", true]);
  });

  test("the longest duration ends a call in which the agent never stops", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--max-duration", "2"]);
    await far.answer();
    far.play(voice(20_000));
    assert.equal((await calling).json.end.reason, "max-duration");
    assert.ok(await far.next("BYE"));
  });

  test("a tool event after the hang-up counts, and /metrics answers meanwhile", async (t) => {
    const far = await farEnd(t);
    const calling = call(t, far.uri, ["--late-events", "3"]);
    const url = headerOf(await far.answer(), "X-Dialbench-Url");
    assert.match(await (await fetch(new URL("/metrics", url))).text(), /^dialbench_calls_active 1$/m);
    await far.play(voice(800));
    await far.next("BYE");
    const body = JSON.stringify({ type: "tool", name: "log_call", arguments: { n: 1 }, result: {} });
    assert.equal((await fetch(`${url}/events`, { method: "POST", body })).status, 202);
    const { json } = await calling;
    assert.deepEqual([json.events[1].name, json.events[1].timeSource], ["log_call", "received"]);
    assert.ok(json.events[1].atMs > json.end.atMs);
  });

  test("Ctrl-C hangs up and keeps the record", async (t) => {
    const far = await farEnd(t);
    const { child, ended, cwd } = startDialbench(t, ["call", far.uri, ...QUICK]);
    await far.answer();
    child.kill("SIGINT");
    await far.next("BYE");
    const { code, stdout } = await ended;
    assert.deepEqual([code, JSON.parse(stdout).end.reason], [130, "interrupted"]);
    assert.equal(readJson(cwd, "out/run.json").status, "interrupted");
  });

  test("mistakes exit 2, name their cause and dial nobody", async (t) => {
    const far = await farEnd(t);
    const cwd = folderWith(t, { "text.wav": "not audio" });
    for (const [args, message] of [
      [["--play", "text.wav"], /--play text\.wav: .*WAV/],
      [["--dtmf", "12x"], /--dtmf.*keys 0-9/],
      [["--codec", "g729"], /--codec.*PCMU/],
      [["--threshold", "responseLatency.p95<1"], /did you mean responseLatencyMs\.p95/],
      [["--from", "a\r\nX-Evil: 1"], /--from/],
    ]) {
      const { code, stderr } = await dialbench(t, ["call", far.uri, ...args], { cwd });
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
    assert.deepEqual(far.messages, []);
  });
});
