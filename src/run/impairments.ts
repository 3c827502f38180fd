import { createHash } from "node:crypto";
import type { Impairments } from "../../media/index.js";
import { noiseKind } from "../scenario/conditions.js";
import { conditionsOf, type PlannedCall } from "./plan.js";

const DEFAULT_SNR_DB = 15;

/** The same seed, scenario and repeat always meet the same line; other calls meet other losses and noise. */
export function impairmentsOf(call: PlannedCall, runSeed: number): Impairments | undefined {
  const { loss, burst, jitter, reorder, delay, noise, snr, muffle } = conditionsOf(call);
  if (!(loss || jitter || reorder || delay || noise || muffle) && snr === undefined) return undefined;
  const key = JSON.stringify([runSeed, call.scenario?.id, call.repeat]);
  const snrDb = snr ?? DEFAULT_SNR_DB;
  const recording = noise === undefined ? undefined : (call.conditions?.clips.get(noise) ?? call.clips.get(noise));
  return {
    seed: createHash("sha256").update(key).digest().readUInt32BE(),
    loss,
    burstMs: burst,
    jitterMs: jitter,
    reorder,
    delayMs: delay,
    muffle,
    noise: noise || snr !== undefined ? { snrDb, ...(recording ?? { kind: noiseKind(noise) ?? "office" }) } : undefined,
  };
}
