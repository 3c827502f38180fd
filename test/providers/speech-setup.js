import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Sets environment variables until the test ends. */
export function setEnv(t, variables) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  t.after(() => {
    for (const name of Object.keys(variables)) {
      if (name in before) process.env[name] = before[name];
      else delete process.env[name];
    }
  });
}

export function tempFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-speech-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function emptyCache(t) {
  const folder = tempFolder(t);
  setEnv(t, { DIALBENCH_CACHE_DIR: folder });
  return folder;
}

export async function until(condition) {
  while (!condition()) await sleep(5);
}

/** 8 kHz audio from a function of the time in seconds. */
export function sound(seconds, valueAt) {
  const samples = Int16Array.from({ length: seconds * 8000 }, (_, i) => valueAt(i / 8000));
  return { samples, sampleRateHz: 8000 };
}

/** Rises and falls four times a second, as syllables do. */
export const babble = (time) => 8000 * Math.sin(2 * Math.PI * 500 * time) * Math.sin(2 * Math.PI * 2 * time);

/** Seeded white noise. */
export function hiss(amplitude) {
  let state = 12345;
  return () => {
    state = (state * 48271) % 2147483647;
    return amplitude * (state / 2 ** 30 - 1);
  };
}
