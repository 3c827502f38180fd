/** Recorded speakers from Debian's packages, at 8 kHz and -20 dBFS, with the true edges of each recording. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RATE, rmsOf } from "../../test/support/audio.js";
import { readRecording } from "../timing/coding.js";

const asterisk = (...names) => names.map((name) => `asterisk/sounds/${name}`);
export const SPEAKERS = {
  developed: asterisk("en_US_f_Allison", "fr_CA_f_June", "it_IT_m_Carlo", "it_IT_f_Menardi", "ru_RU_f_IvrvoiceRU"),
  "held-back": [
    ...asterisk("es", "fr"),
    ..."ca da de el en fr gl lt nn ru sl uk wa".split(" ").map((language) => `ktuberling/sounds/${language}`),
  ],
};

/** -45 dBFS. A true edge is the first or last sample of the clean recording that is louder. */
export const AUDIBLE = 184;
export const SPEECH_RMS = 3277;
/** Of the quietest 20 ms. A recording with more noise than this has no true edge, since its noise is audible. */
const MAX_NOISE_RMS = AUDIBLE / 6;

function decoded(files) {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-speakers-"));
  const outputs = files.map((_, index) => join(folder, `${index}.wav`));
  try {
    execFileSync("ffmpeg", [
      ...["-v", "error", ...files.flatMap((file) => [...(file.endsWith(".gsm") ? ["-f", "gsm"] : []), "-i", file])],
      ...outputs.flatMap((output, index) => ["-map", `${index}:a`, "-ac", "1", "-ar", `${RATE}`, output]),
    ]);
    return outputs.map((output) => readRecording(readFileSync(output)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function clipOf(recording) {
  const gain = SPEECH_RMS / rmsOf(recording.filter((sample) => Math.abs(sample) > 100));
  const samples = recording.map((sample) => Math.max(-30_000, Math.min(30_000, sample * gain)));
  const isAudible = (sample) => Math.abs(sample) > AUDIBLE;
  const levels = Array.from({ length: samples.length / 160 }, (_, n) =>
    rmsOf(samples.subarray(160 * n, 160 * n + 160)),
  );
  const noise = Math.min(...levels.filter((level) => level > 0));
  return { samples, first: samples.findIndex(isAudible), last: samples.findLastIndex(isAudible), noise };
}

/** Up to `count` recordings of 0.3 to 3 s. */
export function clipsOf(speaker, count, share = "/usr/share") {
  const folder = join(share, speaker);
  if (!existsSync(folder)) throw new Error(`${folder} is not installed: docs/hearing.md names its package`);
  const names = readdirSync(folder)
    .filter((name) => /\.(wav|gsm|ogg|opus)$/.test(name) && !/beep|tone|monkeys/.test(name))
    .sort();
  const step = Math.max(1, Math.floor(names.length / (2 * count)));
  return decoded(names.filter((_, index) => index % step === 0).map((name) => join(folder, name)))
    .map(clipOf)
    .filter(({ first, last, noise }) => last - first > 0.3 * RATE && last - first < 3 * RATE && noise < MAX_NOISE_RMS)
    .slice(0, count);
}
