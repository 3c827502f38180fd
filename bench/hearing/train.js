/**
 * Trains the network that finds soft onsets, on the developed speakers alone, and writes its weights into the source.
 * Usage: npm run build && node bench/hearing/train.js [FOLDER, if the speakers are not in /usr/share]
 */
import { writeFileSync } from "node:fs";
import { FEATURES, MOMENTS, STEP_MS } from "#media/hearing/onset/features";
import { chancesOf, UNIT_WEIGHTS, UNITS } from "#media/hearing/onset/network";
import { seededRandom } from "#media/impairment/random";
import { examplesFrom } from "./examples.js";
import { clipsOf, SPEAKERS } from "./speakers.js";

const EXAMPLES = 30_000;
const STEPS = 4000;
const BATCH = 96;
const LEARNING_RATE = 0.015;
const DECAY = 0.02;

/** The chances that the network should give. A natural start is known less exactly than a cut. */
function wantedOf({ lateMs, isSharp }) {
  const startMs = Math.max(0, Math.min(lateMs, (MOMENTS - 1) * STEP_MS));
  const odds = Array.from({ length: MOMENTS }, (_, moment) =>
    Math.exp(-(((moment * STEP_MS - startMs) / (isSharp ? 2 : 6)) ** 2) / 2),
  );
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

const activity = new Float32Array(MOMENTS * UNITS);

/** Adds the gradient of one example's cross-entropy. */
function addGradient(gradient, weights, { features, wanted }) {
  const chances = chancesOf(weights, features, MOMENTS, activity);
  let byUnderWay = 0;
  for (let moment = MOMENTS - 1; moment >= 0; moment--) {
    const byBegins = chances[moment] - wanted[moment];
    byUnderWay += byBegins;
    if (Math.abs(byBegins) + Math.abs(byUnderWay) < 1e-3) continue;
    for (let unit = 0; unit < UNITS; unit++) {
      const own = unit * UNIT_WEIGHTS;
      const output = activity[moment * UNITS + unit];
      gradient[own + FEATURES] += byUnderWay * output;
      gradient[own + FEATURES + 1] += byBegins * output;
      const flatness = 1 - output * output;
      const byOutput = byUnderWay * weights[own + FEATURES] + byBegins * weights[own + FEATURES + 1];
      const bySum = byOutput * flatness * Math.sqrt(flatness);
      for (let n = 0; n < FEATURES; n++) gradient[own + n] += bySum * features[moment * FEATURES + n];
    }
  }
}

/** By AdamW, at a rate that falls to nothing. */
function train(examples, random) {
  const weights = new Float32Array(UNITS * UNIT_WEIGHTS).map(() => (random() - 0.5) * 0.4);
  const [gradient, mean, square] = [0, 1, 2].map(() => new Float64Array(weights.length));
  for (let step = 1; step <= STEPS; step++) {
    gradient.fill(0);
    for (let n = 0; n < BATCH; n++) addGradient(gradient, weights, examples[Math.floor(random() * examples.length)]);
    const rate = LEARNING_RATE * (1 - step / STEPS);
    for (let n = 0; n < weights.length; n++) {
      mean[n] = 0.9 * mean[n] + 0.1 * gradient[n];
      square[n] = 0.99 * square[n] + 0.01 * gradient[n] ** 2;
      const change = mean[n] / (1 - 0.9 ** step) / (Math.sqrt(square[n] / (1 - 0.99 ** step)) + 1e-8);
      weights[n] -= rate * (change + DECAY * weights[n]);
    }
  }
  return weights;
}

const random = seededRandom(1, "onset");
const clips = SPEAKERS.developed.flatMap((name) => clipsOf(name, 400, process.argv[2]));
const examples = examplesFrom(clips, EXAMPLES, random).map((each) => ({ ...each, wanted: wantedOf(each) }));
const numbers = Array.from(train(examples, random), (weight) => Math.round(weight * 1000));
writeFileSync(
  new URL("../../media/hearing/onset/weights.ts", import.meta.url),
  `/** Written by bench/hearing/train.js, in thousandths. */
export const WEIGHTS = Float32Array.from([${numbers.join(", ")}], (weight) => weight / 1000);
`,
);
console.log(`Trained on ${examples.length} examples from ${clips.length} recordings. Format and build again.`);
