import assert from "node:assert/strict";
import { describe, test } from "node:test";
import g711 from "alawmulaw";
import { conditions } from "#src/scenario/conditions";
import { partsOf, spokenLine } from "#src/scenario/script";
import { tone, voice } from "../support/audio.js";
import { call, QUICK, recordsIn, wavOf } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";

test("presets and settings combine, with units as people write them", () => {
  assert.deepEqual(conditions.parse("office + loss=2% + snr=9dB"), { noise: "office", snr: 9, loss: 0.02 });
  assert.deepEqual(conditions.parse({ loss: "0.10", jitter: "30 ms", muffle: true }), {
    loss: 0.1,
    jitter: 30,
    muffle: 1,
  });
  for (const [given, message] of [
    ["ofice", /did you mean office/],
    ["loss=2", /such as 2% or 0.02/],
    ["noise=cafe", /or a WAV file/],
    ["jitter=2s", /from 0 to 1000 ms/],
  ]) {
    assert.throws(() => conditions.parse(given), message);
  }
});

test("a line's pauses", () => {
  assert.deepEqual(partsOf("It ends in [pause 1.5s] 4821. [Pause]"), ["It ends in", 1.5, "4821.", 1]);
  for (const line of ["[pause 2]", "It is [pause a bit] mine"]) assert.equal(spokenLine.safeParse(line).success, false);
});

/** The places, among the first 80 packets sent, of those that never came. */
function gapsIn(packets) {
  const seen = packets.map((packet) => (packet.readUInt16BE(2) - packets[0].readUInt16BE(2)) & 0xffff);
  return Array.from({ length: 80 }, (_, index) => index).filter((index) => !seen.includes(index));
}

describe("bad lines", { concurrency: 3 }, () => {
  test("loss drops real packets, and the same ones for the same seed", async (t) => {
    const gaps = await Promise.all(
      [1, 1, 2].map(async (seed) => {
        const far = await farEnd(t);
        const calling = call(t, far.uri, ["--conditions", "loss=20%", "--seed", seed, "--reply-timeout", "3"]);
        await far.answer();
        await calling;
        return gapsIn(far.packets);
      }),
    );
    assert.ok(gaps[0].length > 5);
    assert.deepEqual(gaps[0], gaps[1]);
    assert.notDeepEqual(gaps[0], gaps[2]);
  });

  test("the user's own noise plays at the stated ratio, between turns too", async (t) => {
    const far = await farEnd(t);
    const files = { "hum.wav": wavOf(tone(1000, 400)) };
    const calling = call(t, far.uri, ["--conditions", "noise=hum.wav+snr=20", "--reply-timeout", "1"], { files });
    await far.answer();
    await calling;
    const heard = far.packets
      .filter(({ length }) => length === 172)
      .flatMap((packet) => [...g711.mulaw.decode(packet.subarray(12))]);
    const levelDb = 10 * Math.log10(heard.reduce((sum, sample) => sum + sample ** 2, 0) / heard.length / 32_768 ** 2);
    assert.ok(Math.abs(levelDb + 40) < 1, `${levelDb} dBFS`);
  });

  test("one option runs a pack across presets and shows the change", async (t) => {
    const far = await farEnd(t);
    const cwd = folderWith(t, {
      "a.yaml": "id: a\ncaller: { steps: [silence: 0.1] }\nassertions: [{ id: it, hungUpBy: caller }]",
    });
    const args = ["run", "a.yaml", "--agent", far.uri, "--conditions", "clean,lossy", "--concurrency", 1, ...QUICK];
    const running = dialbench(t, args, { cwd });
    await far.answer();
    await far.play(voice(600));
    far.reply(await far.invited(), "486 Busy Here");
    const { json, stderr } = await running;
    assert.deepEqual(
      recordsIn(cwd, "out").map((record) => record.conditions),
      ["clean", "lossy"],
    );
    assert.deepEqual([json.conditions.clean.completion, json.conditions.lossy.change], [1, -1]);
    assert.match(stderr, /lossy/);
  });

  test("another voice and speed change the caller's line", needs(models), async (t) => {
    const lengths = await Promise.all(
      ["voice=local:kristin", "voice=local:kristin+speed=1.4"].map(async (settings) => {
        const far = await farEnd(t);
        const calling = call(t, far.uri, [
          "--say",
          "My card was stolen [pause 0.5s] this morning.",
          "--conditions",
          settings,
          "--reply-timeout",
          "0.5",
        ]);
        await far.answer();
        const [{ text, startMs, endMs }] = (await calling).json.events;
        assert.equal(text, "My card was stolen this morning.");
        return endMs - startMs;
      }),
    );
    assert.ok(lengths[1] < lengths[0]);
  });
});
