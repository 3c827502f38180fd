import assert from "node:assert/strict";
import { test } from "node:test";
import { Hearing } from "#media/hearing/hearing";
import { Track } from "#media/hearing/track";
import { join16, mix, noise, RATE, silence, tone, voice } from "../support/audio.js";

class WholeTrack extends Track {
  forget() {}
}

function hear(samples, track, withholds) {
  const sounds = [];
  const hearing = new Hearing(track, { onAudible() {}, onQuiet: (heard) => sounds.push(...heard) });
  hearing.answered(30);
  let last;
  for (let from = 0; from < samples.length; from += 160) {
    const frame = samples.subarray(from, from + 160);
    hearing.tick(from / 8);
    if (withholds(frame)) continue;
    hearing.push({ samples: frame, advance: last && from - last, arrivalMs: from / 8 + (from % 7) });
    last = from;
  }
  hearing.close();
  const keptS = track.view(0, 0).buffer.byteLength / 2 / RATE;
  return { sounds, firstMs: hearing.firstArrivalFrom(30), keptS, track };
}

const turn = join16(voice(900), silence(200), voice(1300), silence(4100), tone(300, 1000), silence(700));
const talk = join16(silence(300), ...Array(8).fill(turn), voice(7000), silence(9000), turn);

for (const [line, samples, withholds] of [
  ["a clean line", talk, () => false],
  ["a noisy line", mix(talk, noise(talk.length / 8, 170)), () => false],
  ["a line that sends no silence", talk, (frame) => frame.every((sample) => sample === 0)],
]) {
  test(`a call on ${line} works on only seconds of audio, and finds the same sounds at the same times`, () => {
    const tracks = [new WholeTrack(RATE, 0), new Track(RATE, 0), new Track(RATE, 0, { unrecorded: true })];
    const [whole, recorded, unrecorded] = tracks.map((track) => hear(samples, track, withholds));
    assert.equal(whole.sounds.filter(({ kind }) => kind === "speech").length, 10);
    assert.deepEqual(recorded.sounds, whole.sounds);
    assert.deepEqual(
      unrecorded.sounds,
      whole.sounds.map(({ audio: _audio, ...sound }) => sound),
    );
    assert.equal(unrecorded.firstMs, whole.firstMs);
    assert.ok(whole.keptS > 80 && unrecorded.keptS < 30, `${unrecorded.keptS} s`);
    for (const range of [
      [-5, samples.length + 5],
      [2401, 123_457],
      [samples.length - 150_001, samples.length - 7],
    ]) {
      assert.ok(
        Buffer.from(recorded.track.copy(...range).buffer).equals(Buffer.from(whole.track.copy(...range).buffer)),
      );
    }
  });
}
