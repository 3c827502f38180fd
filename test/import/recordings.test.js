import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { encodeWav } from "#media/codecs/wav";
import { callRecord } from "#src/record/record";
import { silence } from "../support/audio.js";
import { outline } from "../support/calls.js";
import { folderWith } from "../support/cli.js";
import { needs, programs } from "../support/needs.js";
import { LATENCY_MS, latenciesOf, readBytes, SPEECH } from "./captures.js";

const { caller, agent } = SPEECH;
const STEREO = encodeWav([caller, agent], 8000);
const readWav = (t, channels, options) => readBytes(t, encodeWav(channels, 8000), { name: "monday.wav", ...options });

test("a recording gives its latencies, and no figure that needs signalling", async (t) => {
  const { record, recordings } = await readWav(t, [caller, agent]);
  callRecord.parse(record);
  assert.deepEqual([latenciesOf(record), record.source.id, record.warnings], [[LATENCY_MS], "monday", []]);
  assert.deepEqual(
    [record.metrics.answerMs, record.metrics.timeToFirstAudioMs, record.quality],
    [null, null, undefined],
  );
  assert.deepEqual(recordings, [{ sent: caller, received: agent, sampleRateHz: 8000 }]);
});

test("the agent may be on the left, and a recording that looks that way says so", async (t) => {
  const told = await readWav(t, [agent, caller], { agentSide: "left" });
  assert.deepEqual([latenciesOf(told.record), told.recordings[0].received], [[LATENCY_MS], agent]);
  assert.match((await readWav(t, [agent, caller])).record.warnings.join(), /give --agent-side left/);
});

test("a silent channel and a file cut short give what there is", async (t) => {
  const { record } = await readWav(t, [silence(5400), agent]);
  assert.deepEqual([record.unheard, record.warnings], [["caller"], ["the caller's channel is silent, or nearly so"]]);
  const cut = await readBytes(t, STEREO.subarray(0, STEREO.length / 2), { name: "cut.wav" });
  assert.deepEqual(
    [outline(cut.record), cut.record.end.detail],
    [["agent speech", "caller speech"], "the file is cut short"],
  );
});

test("what does not have two sides is refused with the reason", async (t) => {
  const cases = [
    [[agent], /monday\.wav: is mono, so the agent cannot be told from the caller/],
    [[agent, agent.map((sample) => sample / 2)], /the same sound on both channels/],
    [[agent, caller, agent], /has 3 channels/],
    [[silence(0), silence(0)], /holds no audio/],
  ];
  for (const [channels, why] of cases) assert.match((await readWav(t, channels)).errors.join(), why);
  assert.match((await readBytes(t, "words", { name: "a.wav" })).errors.join(), /a\.wav: not a WAV file/);
  assert.match((await readBytes(t, "words", { name: "a.mp3" })).errors.join(), /a\.mp3: is not an MP3 file/);
});

describe("as FFmpeg saves it", needs(programs("ffmpeg")), () => {
  function saved(t, name, options) {
    const cwd = folderWith(t, { "in.wav": STEREO });
    execFileSync("ffmpeg", ["-v", "error", "-i", "in.wav", ...options.split(" "), name], { cwd });
    return readFileSync(join(cwd, name));
  }
  const forms = [
    ["a.wav", "-c:a pcm_mulaw"],
    ["a.wav", "-ar 44100 -c:a pcm_s24le"],
    ["a.mp3", "-b:a 32k"],
    ["a.MP3", "-ar 44100 -q:a 4 -metadata title=Call"],
  ];
  for (const [name, options] of forms) {
    test(`${name} ${options}`, async (t) => {
      const [latencyMs, ...more] = latenciesOf((await readBytes(t, saved(t, name, options), { name })).record);
      assert.ok(Math.abs(latencyMs - LATENCY_MS) <= 20 && more.length === 0, `${latencyMs} ms, then ${more}`);
    });
  }

  test("a mono MP3 is refused", async (t) => {
    assert.match((await readBytes(t, saved(t, "a.mp3", "-ac 1"), { name: "a.mp3" })).errors.join(), /is mono/);
  });
});
