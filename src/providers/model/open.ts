import { CompatibleModel } from "./compatible-model.js";
import { parseModelSpec } from "./spec.js";
import type { ChatModel } from "./types.js";

export type { ChatModel };

/** Sends nothing and holds nothing that needs closing. Any number of calls may share the model. */
export function openModel(spec: string): ChatModel {
  return new CompatibleModel(parseModelSpec(spec));
}

/** Throws an `InputError` for a spec that cannot work. */
export function checkModelSpec(spec: string): void {
  parseModelSpec(spec);
}
