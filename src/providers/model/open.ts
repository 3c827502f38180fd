import { CompatibleModel } from "./compatible-model.js";
import { parseModelSpec } from "./spec.js";
import type { ChatModel } from "./types.js";

/** Sends nothing, needs no closing, and may serve many calls. Throws an `InputError` for a spec that cannot work. */
export function openModel(spec: string): ChatModel {
  return new CompatibleModel(parseModelSpec(spec));
}
