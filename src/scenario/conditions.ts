/** A bad line or another voice for the caller: a preset's name, settings, or a preset with changes. */
import { z } from "zod";
import { NOISE_KINDS } from "../../media/index.js";
import { quantity, text } from "../input/fields.js";
import { nearest } from "../input/issues.js";

/** `2%` or `0.02`. */
const share = (max: number) =>
  z.preprocess(
    (value) => {
      if (typeof value !== "string") return typeof value === "boolean" ? Number(value) : value;
      return /%\s*$/.test(value) ? Number(value.replace("%", "")) / 100 : Number(value);
    },
    z
      .custom<number>(
        (value) => typeof value === "number" && value >= 0 && value <= max,
        `must be a share from 0 to ${max * 100}%, such as 2% or 0.02`,
      )
      .meta({ type: "number", minimum: 0, maximum: max }),
  );

const settings = z.strictObject({
  loss: share(0.9).optional().describe("The share of packets lost, such as 2%."),
  burst: quantity("ms", 0, 5000).optional().describe("The mean length of a loss, in ms."),
  jitter: quantity("ms", 0, 1000).optional().describe("How much the delay varies, in ms."),
  reorder: share(0.5).optional().describe("The share of packets sent out of order."),
  delay: quantity("ms", 0, 5000).optional().describe("Added delay, in ms."),
  noise: text
    .refine((noise) => noiseKind(noise) || /\.wav$/i.test(noise), `must be ${NOISE_KINDS.join(", ")} or a WAV file`)
    .optional()
    .describe("The sound behind the caller: a kind of noise, or a WAV file."),
  snr: quantity("dB", -10, 60).optional().describe("How far the caller's speech is above the noise, in dB."),
  muffle: share(1).optional().describe("How muffled the caller is, from 0 to 1."),
  voice: text.optional().describe("The caller's voice, as for --tts."),
  speed: quantity("", 0.5, 2).optional().describe("How fast the caller speaks; 1 is normal."),
});

export type Conditions = z.infer<typeof settings>;

export const noiseKind = (noise: string | undefined) => NOISE_KINDS.find((kind) => kind === noise);

export const PRESETS: Readonly<Record<string, Conditions>> = {
  clean: {},
  office: { noise: "office", snr: 15 },
  street: { noise: "street", snr: 10 },
  crowd: { noise: "babble", snr: 10 },
  lossy: { loss: 0.05, burst: 100 },
  jittery: { jitter: 30, reorder: 0.02 },
  distant: { delay: 300 },
  muffled: { muffle: 1 },
  realistic: { noise: "office", snr: 15, loss: 0.02, burst: 100, muffle: 0.2 },
  mobile: { noise: "street", snr: 12, loss: 0.03, burst: 60, jitter: 20, delay: 100 },
  fast: { speed: 1.2 },
  slow: { speed: 0.8 },
  cori: { voice: "local:en_GB-cori-high" },
  norman: { voice: "local:norman" },
  bryce: { voice: "local:bryce" },
};

/** `office+loss=2%`: presets and settings, of which the later outweigh the earlier. */
function readLine(line: string, context: z.RefinementCtx): object {
  const parts = line.split("+").map((part) => {
    const [name = "", value] = part.split(/=(.*)/).map((each) => each.trim());
    if (value !== undefined) return { [name]: value };
    if (Object.hasOwn(PRESETS, name)) return PRESETS[name];
    const meant = nearest(name, Object.keys(PRESETS));
    const hint = meant ? `did you mean ${meant}?` : `there are ${Object.keys(PRESETS).join(", ")}`;
    return context.addIssue({ code: "custom", message: `names no preset "${name}"; ${hint}` });
  });
  return Object.assign({}, ...parts);
}

export const conditions = z.preprocess(
  (value, context) => (typeof value === "string" ? readLine(value, context) : value),
  settings,
);
