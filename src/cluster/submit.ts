/** Starts and stops runs. The nodes do the rest. */

import type { Prepared } from "../cli/prepare.js";
import { shownAgent } from "../platforms/agent-file.js";
import { FORMAT_VERSION } from "../record/record.js";
import { contentOf } from "../run/plan.js";
import { toolsModeOf } from "../run/preflight.js";
import type { RunFile } from "../stats/run-file.js";
import { summarise } from "../stats/summary.js";
import { RunRows } from "../store/run-rows.js";
import type { Sql } from "../store/sql.js";
import { type CallJob, type Cluster, firstJobId, PRIORITY, within } from "./queue.js";
import type { RunRequest } from "./run-request.js";

export interface Submission {
  request: RunRequest;
  prepared: Prepared;
  queue: string;
  schedule?: string;
}

/** `sql` is a transaction, so that a run and its jobs appear together. Gives the run's id. */
export async function submitRun({ boss }: Cluster, sql: Sql, submission: Submission): Promise<string> {
  const { request, prepared, queue, schedule = null } = submission;
  const { plan, settings } = prepared;
  const rows = await RunRows.create(sql);
  await rows.saveRun(runFileOf(prepared));
  await sql.query(
    "update dialbench.runs set planned = $2, queue = $3, request = $4, schedule = $5, cap_ms = $6 where id = $1",
    [
      rows.id,
      plan.length,
      queue,
      JSON.stringify(request),
      schedule,
      settings.maxMinutes ? settings.maxMinutes * 60_000 : null,
    ],
  );
  const jobs = plan.map(({ agent, pack, scenario, repeat, conditions }, index) => {
    const about = {
      scenario: { id: scenario?.id ?? "", repeat },
      conditions: conditions?.name,
      agent: { ...shownAgent(agent), tools: toolsModeOf(agent, pack) },
    };
    const data: CallJob = { run: rows.id, index, attempt: 1, about };
    return { id: firstJobId(rows.id, index), name: queue, data, priority: PRIORITY[schedule ? "scheduled" : "asked"] };
  });
  await boss.insert(jobs, within(sql));
  return rows.id;
}

/** The first node to load the speech models fills in their names. */
function runFileOf({ plan, settings, routes, judge, adviser, callerModel, options }: Prepared): RunFile {
  const content = contentOf(plan);
  return {
    formatVersion: FORMAT_VERSION,
    startedAt: new Date().toISOString(),
    status: "running",
    settings: {
      agents: [...routes.keys()].map(shownAgent),
      caller: options.transcribe ? (callerModel?.id ?? "scripted") : "steps",
      judge: judge?.id ?? null,
      whenUnsure: adviser?.id ?? null,
      voice: null,
      recogniser: null,
      ...settings,
    },
    ...content,
    summary: summarise([], content.scenarios),
  };
}

/** Each node hangs up the run's calls and places no more. A run that is stopping or has ended stays as it is. */
export async function stopRun(sql: Sql, id: string, status: "interrupted" | "capped", problem?: string): Promise<void> {
  await sql.query(
    `update dialbench.runs set stop = $2, problem = $3, revision = revision + 1
      where id = $1 and stop is null and closer is null and status = 'running'`,
    [id, status, problem ?? null],
  );
}
