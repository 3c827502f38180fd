/** What `dialbench import` and the API's `importCalls` make of their options. Nothing is written here. */
import { InputError } from "../input/errors.js";
import { checkThresholds } from "../record/thresholds.js";
import type { ImportSettings } from "../run/import.js";
import { gradingModels } from "../run/options/models.js";
import { loadScenarios } from "../scenario/load.js";
import { gradingScenario } from "../scenario/scenario.js";
import { loadPrices } from "../stats/prices.js";
import { summarise } from "../stats/summary.js";
import type { ResultOptions } from "./dial-options.js";

export interface ImportFlags extends ResultOptions {
  out: string;
  scenario?: string;
  judge?: string;
  whenUnsure?: string;
  transcribe: boolean;
}

export async function importSettings(options: ImportFlags): Promise<ImportSettings> {
  const loaded = await loadScenarios(options.scenario === undefined ? [] : [options.scenario], gradingScenario);
  if (loaded.length > 1) {
    throw new InputError(`--scenario ${options.scenario}: holds ${loaded.length} scenarios; name one file`);
  }
  const thresholds = options.threshold ?? [];
  const scenarios = loaded.map(({ scenario }) => scenario);
  checkThresholds(thresholds, summarise([], scenarios));
  const models = await gradingModels(options);
  return { scenario: loaded[0], ...models, prices: await loadPrices(options.prices), thresholds };
}
