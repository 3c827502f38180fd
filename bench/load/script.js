/** The timetable of every call, and the far end's side of it as 20 ms frames. */
import { join16, silence, voice } from "../../test/support/audio.js";

const [GREET_MS, AGENT_MS, END_OF_TURN_MS, CALLER_MS, REPLY_MS] = [200, 2000, 1500, 3000, 600];
const TURN_MS = CALLER_MS + REPLY_MS + AGENT_MS + END_OF_TURN_MS;
const FRAME = 160;
/** The far end goes on sending silence for this long, in case the caller is slow to hang up. */
const SPARE_MS = 5000;

export const callMs = (turns) => GREET_MS + AGENT_MS + END_OF_TURN_MS + turns * TURN_MS;
export const callerSpeech = () => voice(CALLER_MS);
/** For a caller that does not listen, to play in a loop. */
export const callerLoop = () =>
  join16(silence(GREET_MS + AGENT_MS + END_OF_TURN_MS), callerSpeech(), silence(REPLY_MS - GREET_MS));

/** At 8 kHz. Speech starts on the first sample of a frame that `isOnset`. */
export function agentFrames(turns) {
  const turn = join16(silence(GREET_MS), voice(AGENT_MS), silence(TURN_MS - GREET_MS - AGENT_MS));
  const samples = join16(...Array(turns + 1).fill(turn), silence(SPARE_MS));
  return Array.from({ length: samples.length / FRAME }, (_, n) => ({
    samples: samples.subarray(n * FRAME, (n + 1) * FRAME),
    isOnset: (n * 20) % TURN_MS === GREET_MS && n * 20 < (turns + 1) * TURN_MS,
  }));
}

/** A frame at a multiple of its rate, with each sample held. */
export const widened = (samples, times) =>
  Int16Array.from({ length: samples.length * times }, (_, n) => samples[Math.floor(n / times)]);
