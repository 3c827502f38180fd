import assert from "node:assert/strict";
import { test } from "node:test";
import { nowMs } from "#media/clock";
import { StepCaller } from "#src/caller/step-caller";
import { TurnListener } from "#src/line/turn-listener";

/** Whether a turn whose sounds ended so many ms ago is over by now. */
async function isOver(sounds) {
  const ear = new TurnListener(() => "heard");
  const atMs = nowMs();
  const timed = sounds.map(([kind, agoMs]) => ({ kind, startMs: atMs - agoMs - 500, endMs: atMs - agoMs }));
  ear.handle({ type: "quiet", sounds: timed });
  const giveUp = new AbortController();
  const turn = ear.turn({ endOfTurnMs: 1000, replyTimeoutMs: 10_000, signal: giveUp.signal }, atMs - 90_000);
  giveUp.abort();
  return turn.then(Boolean, () => false);
}

test("typing or hold music after speech keeps the turn open, and endless noise does not", async () => {
  assert.equal(await isOver([["speech", 5000]]), true);
  assert.equal(
    await isOver([
      ["speech", 5000],
      ["noise", 1100],
    ]),
    false,
  );
  assert.equal(
    await isOver([
      ["speech", 9000],
      ["noise", 4000],
    ]),
    true,
  );
  assert.equal(
    await isOver([
      ["speech", 30_000],
      ["music", 4000],
    ]),
    false,
  );
  assert.equal(
    await isOver([
      ["speech", 60_000],
      ["noise", 0],
    ]),
    true,
  );
});

test("a caller with fixed steps waits when it is asked to, and only then", async () => {
  const caller = new StepCaller([{ say: "Thanks." }], true);
  for (const heard of ["One moment, please.", "Sure. Let me check that for you.", "Please hold."]) {
    assert.equal((await caller.consider(heard)).kind, "listen");
  }
  for (const heard of ["One moment. Your card is frozen.", "Shall I check that? Do you have a moment?", undefined]) {
    assert.equal((await caller.consider(heard)).kind, "act");
  }
});
