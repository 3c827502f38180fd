/** Calls whose line returns the caller's voice, each set against the same call on a line that does not. */
import { execFileSync } from "node:child_process";
import { seededRandom } from "#media/impairment/random";
import { hearCall, RATE } from "../../test/support/audio.js";
import { percent } from "../support/figures.js";
import { CODINGS } from "../timing/coding.js";
import { overPcmu, withBackground } from "./onsets.js";

const TURNS = 3;
const samplesIn = (ms) => Math.round((ms * RATE) / 1000);

function throughFfmpeg(...steps) {
  const pcm = "-f s16le -ac 1 -ar 8000";
  return (samples) => {
    let bytes = Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
    for (const [index, step] of steps.entries()) {
      const words = `-v error ${index === 0 ? pcm : ""} ${step} ${index === steps.length - 1 ? pcm : ""} -`;
      bytes = execFileSync("ffmpeg", words.split(/ +/), { input: bytes, maxBuffer: 2 ** 28 });
    }
    return new Int16Array(Uint8Array.from(bytes).buffer);
  };
}

/** A reflection's taps: the direct sound, then a random tail that dies by 60 dB in `tailMs` and holds `share` of it. */
function reflection(random, tailMs, share) {
  const taps = Float64Array.from({ length: samplesIn(tailMs) }, (_, n) =>
    n < 32 || random() < 0.1 ? (random() - 0.5) * 1000 ** (-n / samplesIn(tailMs)) : 0,
  );
  const scale = Math.sqrt(share) / Math.hypot(...taps);
  return taps.map((tap, n) => (n === 0 ? Math.sqrt(1 - share) : tap * scale));
}

const hybrid = (random) => reflection(random, 8, 0.6);

/** `code` is what the caller's voice goes through before it is reflected. */
export const LINES = {
  "no echo": { taps: () => [] },
  "digital loop": { taps: () => [1] },
  hybrid: { taps: hybrid },
  "hybrid, 3% loss": { taps: hybrid, loss: 0.03 },
  "hybrid, silence suppressed": { taps: hybrid, suppresses: true },
  "hybrid, ambience": { taps: hybrid, isNoisy: true },
  "hybrid, Opus": { taps: hybrid, code: (samples) => CODINGS.opus.decode(CODINGS.opus.encode(samples)) },
  "hybrid, GSM": { taps: hybrid, code: throughFfmpeg("-i - -c libgsm -f gsm", "-f gsm -i -") },
  loudspeaker: { taps: (random) => reflection(random, 300, 0.3) },
};

/** The agent greets, and answers each turn 200 to 1,200 ms after it. In one call of four it cuts into the last. */
function conversation(index, speakers, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const [agent, caller] = [pick(speakers), pick(speakers)];
  const sides = { agent: new Int16Array(40 * RATE), caller: new Int16Array(40 * RATE) };
  const say = (side, { samples, first, last }, start) => {
    sides[side].set(samples.subarray(first, last), start);
    return { start, end: start + last - first };
  };
  const replies = [say("agent", pick(agent), samplesIn(3600))];
  for (let turn = 1; turn <= TURNS; turn++) {
    const { start, end } = say("caller", pick(caller), replies.at(-1).end + samplesIn(900));
    const cutsIn = turn === TURNS && index % 4 === 0;
    replies.push(say("agent", pick(agent), cutsIn ? (start + end) >> 1 : end + samplesIn(200 + 1000 * random())));
  }
  const length = replies.at(-1).end + 4 * RATE;
  return { sent: sides.caller.subarray(0, length), agent: sides.agent.subarray(0, length), replies: replies.slice(1) };
}

/** The echo comes 20 to 800 ms later, and 6 to 30 dB weaker. */
export function echoingCall(line, index, speakers, ambience) {
  const random = seededRandom(index, "echo");
  const { sent, agent, replies } = conversation(index, speakers, random);
  const [delay, gain] = [samplesIn(20 + 780 * random()), 10 ** (-(6 + 24 * random()) / 20)];
  const arrived = (line.code ?? overPcmu)(sent);
  const sum = Float64Array.from(agent);
  for (const [lag, tap] of line.taps(random).entries()) {
    if (tap === 0) continue;
    for (let n = delay + lag; n < sum.length; n++) sum[n] += gain * tap * (arrived[n - delay - lag] ?? 0);
  }
  const onLine = (samples) => overPcmu(Int16Array.from(withBackground(samples, line.isNoisy ? ambience : [0], delay)));
  return { sent, heard: onLine(sum), clean: onLine(agent), replies, delay, gain };
}

function speechIn(call, { loss = 0, suppresses }, index) {
  const random = seededRandom(index, "loss");
  let loudMs = -Infinity;
  const isLost = (atMs, samples) => {
    if (samples.some((sample) => Math.abs(sample) > 200)) loudMs = atMs;
    return random() < loss || (suppresses && atMs - loudMs > 200);
  };
  return hearCall(call, { isLost }).filter(({ kind }) => kind === "speech");
}

/** How far each reply's start moved, and how many sounds were taken for speech that hold none of the agent's. */
export function harmTo(call, line, index) {
  const due = speechIn({ sent: new Int16Array(0), heard: call.clean }, line, index);
  const found = speechIn(call, line, index);
  const overlaps = (a) => (b) => a.startMs < b.endMs && b.startMs < a.endMs;
  const errors = call.replies.flatMap(({ start, end }) => {
    const reply = due.find(overlaps({ startMs: (1000 * start) / RATE, endMs: (1000 * end) / RATE }));
    return reply ? (found.find(overlaps(reply))?.startMs ?? Infinity) - reply.startMs : [];
  });
  return { errors, invented: found.filter((sound) => !due.some(overlaps(sound))).length };
}

export function describeHarm(calls) {
  const errors = calls.flatMap(({ errors }) => errors.map(Math.abs));
  const within = (ms) => percent(errors.filter((error) => error <= ms).length, errors.length);
  return {
    replies: errors.length,
    "within 2 ms": within(2),
    "within 40 ms": within(40),
    lost: errors.filter((error) => error === Infinity).length,
    "echoes taken for speech": calls.reduce((sum, { invented }) => sum + invented, 0),
  };
}
