import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { CODECS, findCodec, requireCodec, telephoneEventsFor } from "#media/codecs/codecs";
import { FrameDecoder, FrameEncoder } from "#media/codecs/transcode";
import { join16, noise, rmsOf, silence, tone, voice } from "../support/audio.js";
import { needs, programs } from "../support/needs.js";
import { assertNear } from "./near.js";

const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const ffmpeg = (from, to, input) =>
  execFileSync("ffmpeg", ["-v", "error", ...from.split(" "), "-i", "-", ...to.split(" "), "-"], { input });
const framesOf = (values, length) =>
  Array.from({ length: values.length / length }, (_, n) => values.subarray(n * length, (n + 1) * length));

test("G.722 gives the same bytes and the same samples as FFmpeg's", needs(programs("ffmpeg")), () => {
  const audio = join16(voice(2000), silence(400), noise(800, 5000), tone(800, 3500), noise(400, 20));
  const theirs = ffmpeg("-f s16le -ar 16000", "-f g722", bytesOf(audio));
  const g722 = findCodec("G722");
  assert.ok(Buffer.concat(framesOf(audio, 320).map(g722.createEncoder())).equals(theirs));
  const decoded = join16(...framesOf(theirs, 160).map(g722.createDecoder()));
  assert.ok(bytesOf(decoded).equals(ffmpeg("-f g722", "-f s16le", theirs)));
});

for (const codec of CODECS) {
  const { name } = codec.format;

  test(`${name} declares the delay that it has, and keeps the level`, () => {
    const [encoder, decoder] = [new FrameEncoder(codec, 8000), new FrameDecoder(codec, 8000)];
    const sent = voice(600);
    const heard = join16(...framesOf(sent, 160).map((frame) => decoder.decode(encoder.encode(frame)).slice()));
    const likeness = Array.from({ length: 120 }, (_, lag) =>
      sent.reduce((sum, sample, n) => sum + sample * (heard[n + lag] ?? 0), 0),
    );
    assertNear(likeness.indexOf(Math.max(...likeness)) / 8, encoder.delayMs + decoder.delayMs, 0.26);
    assertNear(rmsOf(heard) / rmsOf(sent), 1, 0.15);
  });

  test(`${name} keeps long silence silent${codec.repeatsSilence ? ", and encodes it once" : ""}`, () => {
    const [encoder, decoder] = [new FrameEncoder(codec, 8000), new FrameDecoder(codec, 8000)];
    for (const frame of framesOf(voice(400), 160)) decoder.decode(encoder.encode(frame));
    const payloads = Array.from({ length: 200 }, () => encoder.encodeSilence(silence(20)));
    assert.equal(new Set(payloads).size, codec.repeatsSilence ? 10 : 200);
    assert.ok(rmsOf(join16(...payloads.map((payload) => decoder.decode(payload).slice()).slice(10))) < 12);
  });
}

test("halving the rate does not fold high sounds into the voice", () => {
  const encoder = new FrameEncoder(findCodec("PCMU"), 16_000);
  const decode = findCodec("PCMU").createDecoder();
  // Read at 16 kHz, these tones are an octave higher: 3 kHz and 5 kHz.
  const levelAt = (hz) => rmsOf(decode(encoder.encode(tone(200, hz))).subarray(100));
  assertNear(levelAt(1500), 2828, 60);
  assert.ok(levelAt(2500) < 10);
});

test("key presses get one format for each clock rate, and no number is used twice", () => {
  const events = telephoneEventsFor(CODECS);
  assert.deepEqual(
    events.map(({ clockRateHz }) => clockRateHz),
    findCodec("opus") ? [8000, 48_000] : [8000],
  );
  const numbers = [...CODECS.map(({ format }) => format), ...events].map(({ payloadType }) => payloadType);
  assert.equal(new Set(numbers).size, numbers.length);
});

test("a codec is found in any case, and an unknown one is refused with the choices", () => {
  assert.equal(requireCodec("g722").format.name, "G722");
  assert.throws(() => requireCodec("G729"), /unknown codec "G729": choose from PCMU, PCMA, G722/);
});

test("without its package Opus is left out, and asking for it names the package", () => {
  const script = `
    const { CODECS, requireCodec } = await import(${JSON.stringify(import.meta.resolve("#media/codecs/codecs"))});
    console.log(CODECS.map(({ format }) => format.name).join());
    try { requireCodec("Opus"); } catch (error) { console.log(error.message); }`;
  const output = execFileSync(process.execPath, ["--no-addons", "--input-type=module", "-e", script], {
    encoding: "utf8",
  });
  assert.match(output, /^PCMU,PCMA,G722\n.*@discordjs\/opus/);
});
