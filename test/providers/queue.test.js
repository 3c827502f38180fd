import assert from "node:assert/strict";
import { test } from "node:test";
import { SpeechQueue } from "#src/providers/speech/queue";

function recordingQueue() {
  const queue = new SpeechQueue(1);
  const ran = [];
  return { queue, ran, add: (name, task, request = {}) => queue.run(task, request, async () => ran.push(name)) };
}

test("live work goes before background work, and recognition before synthesis", async () => {
  const { ran, add } = recordingQueue();
  await Promise.all([
    add("running", "speak"),
    add("prefetch", "speak", { background: true }),
    add("transcript", "understand", { background: true }),
    add("reply 1", "speak"),
    add("reply 2", "speak"),
    add("turn", "understand"),
  ]);
  assert.deepEqual(ran, ["running", "turn", "reply 1", "reply 2", "transcript", "prefetch"]);
});

test("background work does not slip in between a live line's sentences", async () => {
  const { ran, add } = recordingQueue();
  await Promise.all([add("one", "speak").then(() => add("two", "speak")), add("later", "speak", { background: true })]);
  assert.deepEqual(ran, ["one", "two", "later"]);
});

test("an aborted request never runs, and a failed one frees its place", async () => {
  const { queue, ran, add } = recordingQueue();
  const abort = new AbortController();
  const failed = queue.run("speak", {}, () => Promise.reject(new Error("broken")));
  const aborted = add("aborted", "speak", { signal: abort.signal });
  abort.abort();
  await Promise.all([
    assert.rejects(failed, /broken/),
    assert.rejects(aborted, { name: "AbortError" }),
    add("next", "speak"),
  ]);
  assert.deepEqual(ran, ["next"]);
});
