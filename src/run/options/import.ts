/** What `dialbench import` and the API's `importCalls` make of their options. Nothing is written here. */
import { InputError } from "../../input/errors.js";
import { agentSide } from "../../record/record.js";
import { checkThresholds } from "../../record/thresholds.js";
import { loadScenarios } from "../../scenario/load.js";
import { gradingScenario } from "../../scenario/scenario.js";
import { loadPrices } from "../../stats/prices.js";
import { summarise } from "../../stats/summary.js";
import type { ImportSettings } from "../import.js";
import { configured, SETTINGS } from "./config.js";
import { GRADING_OPTIONS, RESULT_OPTIONS, SPEECH_OPTIONS } from "./dial.js";
import { gradingModels } from "./models.js";
import { bySchema } from "./readers.js";
import { flag, option, type Values } from "./table.js";

export const IMPORT_OPTIONS = {
  scenario: option("file", "grade each call by this file's assertions"),
  ...GRADING_OPTIONS,
  agentSide: option(
    "side",
    "answering (default) or calling in a capture; right (default) or left in a recording",
    bySchema(agentSide),
  ),
  language: option("code", SPEECH_OPTIONS.language.help, bySchema(SETTINGS.language)),
  stt: option("provider", SPEECH_OPTIONS.stt.help, bySchema(SETTINGS.stt)),
  transcribe: { ...flag("time the speech without transcribing it"), byDefault: true },
  ...RESULT_OPTIONS,
};

export type ImportFlags = Values<typeof IMPORT_OPTIONS>;

export async function importSettings(options: ImportFlags): Promise<ImportSettings> {
  const loaded = await loadScenarios(options.scenario === undefined ? [] : [options.scenario], gradingScenario);
  if (loaded.length > 1) {
    throw new InputError(`--scenario ${options.scenario}: holds ${loaded.length} scenarios; name one file`);
  }
  const thresholds = options.threshold ?? [];
  const scenarios = loaded.map(({ scenario }) => scenario);
  checkThresholds(thresholds, summarise([], scenarios));
  const models = await gradingModels(options);
  const { language, stt: recogniser } = await configured(options);
  const stt = options.transcribe ? recogniser : undefined;
  const prices = await loadPrices(options.prices);
  return { scenario: loaded[0], ...models, stt, language, agentSide: options.agentSide, prices, thresholds };
}
