/**
 * Checks dialbench's timings against those of a witness: the far end's own clock, or a packet capture.
 * A witness gives each time as a range, `{ from, to }` in ms, that surely holds it. A busy machine widens the range,
 * so it makes a check less exact and does not fail it.
 */
import assert from "node:assert/strict";
import { nowMs } from "#media/clock";

/** A thread can lose its core between reading the clock and using its socket. Finer errors are for test/media to find. */
const UNNOTICED_MS = 30;
/** The edge of a sound lies between its outermost faint sample and its outermost loud one. */
const [FAINT, LOUD] = [60, 500];
/** Counted in silent samples, not by the clock, so that a stall splits no sound. */
const PAUSE_MS = 400;

export const exactly = (ms) => ({ from: ms, to: ms });
export const between = (first, second) => ({ from: second.from - first.to, to: second.to - first.from });

/** The time of something that `action` causes and waits for. */
export async function during(action) {
  const from = nowMs();
  await action();
  return { from, to: nowMs() };
}

/** Returns a function that tells when the data that is being handled reached its socket. */
export function watchArrivals(t) {
  let turnsMs = [nowMs(), nowMs()];
  const timer = setInterval(() => {
    turnsMs = [turnsMs[1], nowMs()];
  }, 5);
  t.after(() => clearInterval(timer));
  // Sockets are read between any two turns of a timer, so what is read now came after the turn before last.
  return () => ({ from: turnsMs[0], to: nowMs() });
}

/** The sounds in frames of `{ at, samples, rateHz }`, as `{ start, end }`. A sample's time is its frame's plus its offset. */
export function soundsIn(frames) {
  const sounds = [];
  let [playedMs, soundedMs] = [0, -Infinity];
  for (const { at, samples, rateHz = 8000 } of frames) {
    for (const [n, sample] of samples.entries()) {
      playedMs += 1000 / rateHz;
      if (Math.abs(sample) <= FAINT) continue;
      const [from, to] = [at.from, at.to].map((ms) => ms + (n * 1000) / rateHz);
      if (playedMs - soundedMs > PAUSE_MS) sounds.push({ start: { from }, end: {} });
      soundedMs = playedMs;
      const sound = sounds.at(-1);
      if (Math.abs(sample) > LOUD) {
        sound.start.to ??= to;
        sound.lagMs ??= to - playedMs;
        sound.end.from = from;
      }
      // Frames that came in a rush end when a listener would have heard them.
      sound.end.to = Math.max(to, playedMs + (sound.lagMs ?? -Infinity));
    }
  }
  return sounds.filter(({ start }) => start.to !== undefined);
}

/** dialbench may be out by as much as it says that it stood still, which is `pacingErrorMs.max`. */
export function assertTimed(what, actualMs, { from, to }, { pacingErrorMs } = {}) {
  const slackMs = UNNOTICED_MS + (pacingErrorMs?.max ?? 0);
  const [least, most, slack] = [from, to, slackMs].map((ms) => ms.toFixed(1));
  assert.ok(
    typeof actualMs === "number" && actualMs >= from - slackMs && actualMs <= to + slackMs,
    `${what} is ${actualMs}, but the witness has ${least} to ${most}, give or take ${slack}`,
  );
}

/** The wait from the end of each sound of the caller's to the next sound of the agent's. */
function latenciesIn({ agent, caller }) {
  return caller.flatMap(({ end }) => {
    const reply = agent.find(({ start }) => start.to > end.from);
    return reply ? between(end, reply.start) : [];
  });
}

/** Checks the time to first audio and every response latency. `witness` has the `answer`, and each side's sounds. */
export function assertLatencies({ metrics, harness }, witness) {
  const firstAudio = between(witness.answer, witness.agent[0].start);
  assertTimed("timeToFirstAudioMs", metrics.timeToFirstAudioMs, firstAudio, harness);
  const [measured, witnessed] = [metrics.responseLatenciesMs.filter((ms) => ms !== null), latenciesIn(witness)];
  assert.ok(measured.length > 0, "no latency was measured");
  // The witness cannot tell a pause within a line from the end of a turn, so it may have more waits than there are turns.
  for (const ms of measured) {
    assert.ok(witnessed.length > 0, `the witness heard no reply for the latency of ${ms}`);
    const errors = witnessed.map(({ from, to }) => Math.max(from - ms, ms - to, 0));
    const [nearest] = witnessed.splice(errors.indexOf(Math.min(...errors)), 1);
    assertTimed("a response latency", ms, nearest, harness);
  }
}
