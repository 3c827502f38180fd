import { DEFAULTS } from "../defaults.js";
import { checkServed, isOpenAi } from "../openai-server.js";
import { CompatibleModel } from "./compatible-model.js";
import { parseModelSpec } from "./spec.js";
import type { ChatModel } from "./types.js";

/** Sends nothing, needs no closing, and may serve many calls. Throws an `InputError` for a spec that cannot work. */
export function openModel(spec: string): ChatModel {
  return new CompatibleModel(parseModelSpec(spec));
}

/** As `openModel`, but first asks OpenAI, or the server that stands for it, whether the model has been retired. */
export async function openServedModel(given: string): Promise<ChatModel> {
  const spec = parseModelSpec(given);
  const { name, baseUrl, key, isDefaultServer } = spec;
  if (!isDefaultServer && !isOpenAi(baseUrl)) return new CompatibleModel(spec);
  return new CompatibleModel(spec, await checkServed({ name, baseUrl, key: key?.value }, DEFAULTS.openai.chat.name));
}
