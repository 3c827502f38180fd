import assert from "node:assert/strict";
import { readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CachingSynthesiser } from "#src/providers/speech/synthesiser";
import { emptyCache, until } from "./speech-setup.js";

function countingVoice(ready) {
  const requests = [];
  async function speak(_text, sampleRateHz, request) {
    requests.push(request);
    await ready;
    return { samples: Int16Array.of(1, 2, 3, 4), sampleRateHz };
  }
  return { id: "test:one", source: "here", speak, requests };
}
const say = (voice, text = "Hello.", rate = 8000) => new CachingSynthesiser(voice).synthesise(text, rate);

test("a line is kept on disk by voice, source, text and rate", async (t) => {
  emptyCache(t);
  const voice = countingVoice();
  assert.deepEqual(await say(voice), await say(voice));
  assert.equal(voice.requests.length, 1);
  await Promise.all([
    say({ ...voice, id: "two" }),
    say({ ...voice, source: "there" }),
    say(voice, "Bye."),
    say(voice, "Hello.", 16000),
  ]);
  assert.equal(voice.requests.length, 5);
});

test("a damaged line is made again", async (t) => {
  const lines = join(emptyCache(t), "lines");
  const voice = countingVoice();
  const first = await say(voice);
  truncateSync(join(lines, readdirSync(lines)[0]), 48);
  assert.deepEqual(await say(voice), first);
  assert.equal(voice.requests.length, 2);
});

test("a cache that cannot be written warns, and the line is still spoken", async (t) => {
  writeFileSync(join(emptyCache(t), "lines"), "");
  const warn = t.mock.method(process, "emitWarning", () => {});
  assert.equal((await say(countingVoice())).samples.length, 4);
  assert.match(warn.mock.calls[0].arguments[0], /not being cached/);
});

test("simultaneous requests share one synthesis, at the most urgent one's priority", async (t) => {
  emptyCache(t);
  let finish;
  const voice = countingVoice(new Promise((resolve) => (finish = resolve)));
  const synthesiser = new CachingSynthesiser(voice);
  const abort = new AbortController();
  const prefetch = synthesiser.synthesise("Hello.", 8000, { background: true, signal: abort.signal });
  await until(() => voice.requests.length > 0);
  assert.equal(voice.requests[0].background, true);

  const live = synthesiser.synthesise("Hello.", 8000);
  assert.equal(voice.requests[0].background, false);
  abort.abort();
  await assert.rejects(prefetch, { name: "AbortError" });
  assert.equal(voice.requests[0].signal.aborted, false);
  finish();
  assert.equal((await live).samples.length, 4);
  assert.equal(voice.requests.length, 1);
});

test("synthesis is abandoned when nobody waits for it", async (t) => {
  emptyCache(t);
  const voice = countingVoice(new Promise(() => {}));
  const abort = new AbortController();
  const line = new CachingSynthesiser(voice).synthesise("Hello.", 8000, { signal: abort.signal });
  await until(() => voice.requests.length > 0);
  abort.abort();
  await assert.rejects(line, { name: "AbortError" });
  assert.equal(voice.requests[0].signal.aborted, true);
});

test("refuses a line with no words, or too many", async () => {
  await assert.rejects(say(countingVoice(), " ... "), { name: "InputError", message: /no words/ });
  await assert.rejects(say(countingVoice(), "a".repeat(4097)), { name: "InputError", message: /limit is 4096/ });
});
