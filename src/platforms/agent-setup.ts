/** Gets an agent ready for one call, and clears up after it. */

import type { CallDatabase } from "../database/call-database.js";
import type { DatabaseAccess } from "../database/engine.js";
import { HarnessError } from "../input/errors.js";
import { isChat } from "../line/chat/address.js";
import type { DatabaseState } from "../record/record.js";
import type { Facts } from "../scenario/script.js";
import type { Agent } from "./agent-file.js";
import type { AgentProcess } from "./agent-process.js";
import { runHook } from "./hooks.js";

export interface SetupOrder {
  /** Its command runs in its `folder`, or else in the working directory. */
  agent: Pick<Agent, "hooks" | "command" | "target" | "folder">;
  callId: string;
  from?: string | undefined;
  scenarioId?: string | undefined;
  facts?: Facts | undefined;
  /** The call's seeded database: the command works on it, and `beforeCall` is sent its rows. */
  database?: CallDatabase | undefined;
  baseUrl: string;
  signal: AbortSignal;
}

export interface ReadyAgent {
  /** Where to dial, if not at the agent's own target. */
  target?: string | undefined;
  /** For the start of a Twilio stream, such as a token that is good for this call alone. */
  customParameters?: Record<string, string> | undefined;
  /** All of the caller's facts, if the hook supplied any. */
  facts?: Facts | undefined;
  /** Ends the command and runs `afterCall`, once. Ask when the call's last events have come. */
  finalState(): Promise<DatabaseState | undefined>;
  /** Does the same if nobody has asked. Call it before dropping the database. */
  close(): Promise<void>;
}

/** Whether an agent that runs its own tools still leaves rows for `sql` assertions. */
export function hasFinalState({ hooks, command }: Pick<Agent, "hooks" | "command">): boolean {
  return hooks?.afterCall !== undefined || command !== undefined;
}

export async function setUpAgent(order: SetupOrder): Promise<ReadyAgent> {
  const { agent, callId, from, scenarioId, facts, database, baseUrl, signal } = order;
  const { hooks, command } = agent;
  const call = { callId, callUrl: `${baseUrl}/v1/calls/${callId}`, from, scenarioId };
  const seeded = hooks?.beforeCall ? await database?.snapshot() : undefined;
  const supplied = await runHook(hooks, "beforeCall", { ...call, facts, database: seeded }, signal);

  if (supplied?.target && isChat(supplied.target) !== isChat(agent.target)) {
    const wanted = isChat(agent.target) ? "a chat URL" : "a sip: or ws: URI";
    throw new HarnessError(`the beforeCall hook failed: target: must be ${wanted}, as the agent's own is`);
  }

  let access: DatabaseAccess | undefined;
  let started: AgentProcess | undefined;
  const finish = async () => {
    await started?.stop();
    await access?.close();
    // Not cut short by the signal: an interrupted call's backend needs clearing up too.
    const after = await runHook(hooks, "afterCall", call);
    return after?.database ?? (started && database?.snapshot());
  };
  if (command) {
    try {
      const { startAgentProcess } = await import("./agent-process.js");
      access = await database?.expose();
      const variables = {
        ENGINE_URL: baseUrl,
        SIMULATION_ID: callId,
        DIALBENCH_CALL_URL: call.callUrl,
        ...(access && { DATABASE_URL: access.url }),
      };
      const { folder = ".", target } = agent;
      started = await startAgentProcess({ command, folder, target, variables, signal });
    } catch (error) {
      // The first error says more than a failure to clean up after it.
      await finish().catch(() => {});
      throw error;
    }
  }

  let finished: Promise<DatabaseState | undefined> | undefined;
  return {
    target: supplied?.target ?? started?.target,
    customParameters: supplied?.customParameters ?? undefined,
    facts: supplied?.facts ? { ...facts, ...supplied.facts } : undefined,
    finalState: () => (finished ??= finish()),
    async close() {
      // Whoever asked for the final state has been told of any failure.
      finished = finished ? finished.catch(() => undefined) : finish();
      await finished;
    },
  };
}
