import assert from "node:assert/strict";
import { test } from "node:test";
import { markingGuess } from "#src/call/guess";
import { TextTimeline } from "#src/call/text-timeline";
import { nextMove } from "#src/call/text-turn";

const { signal } = new AbortController();

function callerWith(...moves) {
  const heard = [];
  const consider = async (turn) => ({ commit: () => heard.push(turn), ...moves.shift() });
  return { heard, consider };
}

test("a caller goes on at once after a statement, and meets no silence on hold", async () => {
  const act = { kind: "act", action: { say: "Friday." } };
  const brief = callerWith({ kind: "listen", patience: "brief" }, act);
  assert.equal((await nextMove(brief, "Noted.", signal)).kind, "act");
  assert.deepEqual(brief.heard, ["Noted.", undefined]);
  const held = callerWith({ kind: "listen", patience: "hold" }, act);
  assert.equal((await nextMove(held, "One moment.", signal)).kind, "listen");
  assert.deepEqual(held.heard, ["One moment."]);
});

test("a guess marks the caller's speech", () => {
  const speech = { type: "speech", speaker: "caller", text: "Friday." };
  const guessed = markingGuess(speech, { kind: "act", guess: { asked: "Which?" } });
  assert.deepEqual(guessed, { ...speech, unsure: true, asked: "Which?" });
  assert.deepEqual(markingGuess(speech, { kind: "act" }), speech);
});

test("events of one moment keep their order, and none reaches back over another", () => {
  const timeline = new TextTimeline(() => {});
  const atMs = timeline.zeroMs + 10;
  timeline.add({ type: "speech" }, atMs);
  timeline.add({ type: "tool", startMs: 0, atMs: 500, uncertaintyMs: 900 }, atMs);
  timeline.add({ type: "speech" }, atMs);
  assert.deepEqual(timeline.events(), [
    { type: "speech", startMs: 10, endMs: 10.1 },
    { type: "tool", startMs: 10.2, atMs: 10.3 },
    { type: "speech", startMs: 10.4, endMs: 10.5 },
  ]);
});
