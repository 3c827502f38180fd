/** What a call's page offers for placing the call again. */
import { idFor, regressionOf } from "../draft/regression/regression.js";
import { InputError } from "../input/errors.js";
import { quoted } from "../input/shell.js";
import type { CallRecord } from "../record/record.js";
import { packOf, type RunFile } from "../stats/run-file.js";
import type { Again } from "./views.js";

export interface AgainOptions {
  /** The call's folder, if it is in one. */
  folder?: string;
  /** Drafting a scenario takes far longer than the rest of a call's page. */
  drafts: boolean;
}

export async function againOf(record: CallRecord, run: RunFile, { folder, drafts }: AgainOptions): Promise<Again> {
  const file = `${idFor({ record }, {})}.yaml`;
  const yaml = drafts ? await draftOf(record, run) : undefined;
  return {
    command: commandOf(record, run, file),
    draft: yaml === undefined ? undefined : { file, yaml },
    draftCommand: folder && `dialbench init --from ${quoted(folder)}`,
  };
}

async function draftOf(record: CallRecord, run: RunFile): Promise<string | undefined> {
  try {
    return (await regressionOf({ record, run }, { pack: packOf(record, run) })).yaml;
  } catch (error) {
    // The caller was not transcribed, so the scenario needs its audio beside it.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Capitals stand for what the run does not say. */
function commandOf({ scenario, source, agent, conditions }: CallRecord, { origin }: RunFile, draft: string): string {
  if (source) return `dialbench run ${draft} --agent AGENT`;
  const target = `--agent ${quoted(origin?.agent ?? agent.target)}`;
  if (!scenario) return `dialbench run ${draft} ${target}`;
  const file = new Map(Object.entries(origin?.files ?? {})).get(scenario.id);
  const options = Object.entries({ conditions, ...origin?.options }).flatMap(flagOf);
  return ["dialbench run", file ? quoted(file) : `SCENARIOS --only ${quoted(scenario.id)}`, target, ...options].join(
    " ",
  );
}

function flagOf([name, value]: [string, unknown]): string[] {
  if (value === undefined || !/^\w+$/.test(name)) return [];
  const dashed = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return [value === false ? `--no-${dashed}` : `--${dashed} ${quoted(String(value))}`];
}
