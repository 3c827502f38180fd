import { shownAgent } from "../platforms/agent-file.js";
import { FORMAT_VERSION } from "../record/record.js";
import type { RunFile } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import { contentOf } from "./plan.js";
import { callerOf, type Prepared } from "./prepare.js";
import type { Resources } from "./resources.js";

/** The `run.json` of a run that has placed no call yet. */
export function runFileOf(prepared: Prepared, resources?: Resources): RunFile {
  const { plan, settings, routes, judge, adviser } = prepared;
  const content = contentOf(plan);
  return {
    formatVersion: FORMAT_VERSION,
    startedAt: new Date().toISOString(),
    status: "running",
    settings: {
      agents: [...routes.keys()].map(shownAgent),
      caller: callerOf(prepared),
      judge: judge?.id ?? null,
      whenUnsure: adviser?.id ?? null,
      ...speechNamesIn(resources),
      ...settings,
    },
    ...content,
    ...(prepared.origin && { origin: prepared.origin }),
    summary: summarise([], content.scenarios),
  };
}

/** They are known only once the models are loaded. */
export const speechNamesIn = (resources: Resources | undefined) =>
  resources?.speechNames ?? { voice: null, recogniser: null };
