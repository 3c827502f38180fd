import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { decodeWav, encodeWav, wavPieces } from "#media/codecs/wav";
import { needs, programs } from "../support/needs.js";

const samples = Int16Array.of(0, 1000, -1000, 32767, -32768);
const mono = () => Buffer.from(encodeWav([samples], 8000));

test("decodes what it encodes", () => assert.deepEqual(decodeWav(mono()), { samples, sampleRateHz: 8000 }));

test("mixes channels, the shorter one filled with silence", () => {
  const wav = encodeWav([Int16Array.of(100, 200), Int16Array.of(300)], 16_000);
  assert.deepEqual(decodeWav(wav), { samples: Int16Array.of(200, 100), sampleRateHz: 16_000 });
});

for (const size of [0, 0x7fff_ffff, 0xffff_ffff]) {
  test(`reads a streamed file whose sizes say ${size}`, () => {
    const wav = mono();
    wav.writeUInt32LE(size, 4);
    wav.writeUInt32LE(size, 40);
    assert.deepEqual(decodeWav(wav).samples, samples);
  });
}

test("takes no tags for audio, before or after it", () => {
  const tags = Buffer.from("LIST\x12\0\0\0INFOISFT\x05\0\0\0test\0\0", "latin1");
  const wav = Buffer.concat([mono().subarray(0, 36), tags, mono().subarray(36), tags]);
  wav.writeUInt32LE(wav.length - 8, 4);
  assert.deepEqual(decodeWav(wav).samples, samples);
});

test("names what is wrong with a bad file", () => {
  assert.throws(() => decodeWav(new Uint8Array()), /empty/);
  assert.throws(() => decodeWav(encodeWav([new Int16Array()], 8000)), /empty/);
  assert.throws(() => decodeWav(Buffer.from("ID3 and then an MP3")), /not a WAV/);
  assert.throws(() => decodeWav(mono().fill(0, 22, 24)), /0 channels/);
  for (let length = 12; length < mono().length; length++) {
    assert.throws(() => decodeWav(mono().subarray(0, length)), /truncated/, `${length} bytes`);
  }
});

describe("against sox", needs(programs("sox")), () => {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-wav-"));
  after(() => rmSync(folder, { recursive: true }));
  const sox = (command, input) => execFileSync("sox", ["-V1", "-D", ...command.split(" ")], { input, cwd: folder });
  const pcmOf = (bytes) => new Int16Array(new Uint8Array(bytes).buffer);
  function made(format) {
    sox(`-n -r 8000 ${format} made.wav synth 0.101 sine 300 sine 700 vol 0.8`);
    return readFileSync(join(folder, "made.wav"));
  }

  for (const format of [
    "-b 8",
    "-b 16 -c 2 -r 44100",
    "-b 24 -c 6 -r 96000",
    "-b 32",
    "-b 16 -B",
    "-e float -b 32 -c 3",
    "-e float -b 64",
    "-e a-law",
    "-e mu-law -c 2",
  ]) {
    test(`decodes ${format} as sox does`, () => {
      const { samples: actual, sampleRateHz } = decodeWav(made(format));
      const expected = pcmOf(sox("made.wav -t s16 -c 1 -"));
      assert.equal(sampleRateHz, Number(/-r (\d+)/.exec(format)?.[1] ?? 8000));
      assert.equal(actual.length, expected.length);
      assert.ok(actual.every((sample, i) => Math.abs(sample - expected[i]) <= 1));
    });
  }

  test("decodes what sox writes to a pipe", () => {
    assert.deepEqual(decodeWav(sox("-t s16 -r 8000 -c 1 - -t wav -", samples)).samples, samples);
  });

  test("names compressed formats", () => {
    assert.throws(() => decodeWav(made("-e ima-adpcm")), /compressed.*IMA ADPCM/);
    assert.throws(() => decodeWav(made("-e gsm-full-rate")), /compressed.*GSM/);
  });

  test("sox finds each channel that was encoded", () => {
    const wav = encodeWav([samples, samples.toReversed()], 8000);
    assert.deepEqual(pcmOf(sox("-t wav - -t s16 - remix 1", wav)), samples);
    assert.deepEqual(pcmOf(sox("-t wav - -t s16 - remix 2", wav)), samples.toReversed());
  });
});

test("a file written in pieces is the same file", () => {
  const channels = [Int16Array.of(1, 2, 3, 4, 5, 6, 7), Int16Array.of(-1, -2, -3, -4)];
  const pieces = Array.from(wavPieces(channels, 8000, 3), (piece) => Buffer.from(piece));
  assert.equal(pieces.length, 4);
  assert.deepEqual(Buffer.concat(pieces), encodeWav(channels, 8000));
});
