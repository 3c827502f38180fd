/** An agent's command, started for one call. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import getPort from "get-port";
import { HarnessError } from "../input/errors.js";
import { type Address, addressOf } from "./address.js";
import type { AgentCommand } from "./agent-fields.js";
import { isListening } from "./listening.js";
import { CALL_VARIABLES, fillVariables } from "./variables.js";

const POLL_MS = 100;
const GRACE_MS = 5000;
const KEPT_OUTPUT_CHARS = 2000;
const WINDOWS = process.platform === "win32";

/** The commands lead process groups of their own, which would otherwise outlive a crash of ours. */
const running = new Set<number>();
process.on("exit", () => {
  for (const pid of running) signalTree(pid, "SIGKILL");
});

function signalTree(pid: number, signal: NodeJS.Signals): void {
  try {
    if (WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

export type AgentProcess = Awaited<ReturnType<typeof startAgentProcess>>;

export interface Launch {
  command: AgentCommand;
  folder: string;
  target: string;
  variables: Record<string, string>;
  signal: AbortSignal;
}

/** Resolves once the command listens at its target. `stop` ends it and all that it started. */
export async function startAgentProcess({ command, folder, target, variables, signal }: Launch) {
  const address = addressOf(target);
  const port = address.port ?? (await getPort());
  if (address.port && (await isListening(address, port))) {
    throw new HarnessError(`the agent's command cannot start: port ${port} is in use; write $PORT in its target`);
  }
  const child = spawnCommand(command, folder, { ...variables, PORT: String(port) });
  try {
    await untilListening(child, address, port, command.startTimeout, signal);
  } catch (error) {
    await child.stop();
    throw error;
  }
  return { target: address.withPort(port), stop: child.stop };
}

function spawnCommand({ run, cwd = ".", env }: AgentCommand, folder: string, variables: Record<string, string>) {
  // An inherited DATABASE_URL is often the user's real database, and our own secrets are no business of the agent's.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !CALL_VARIABLES.includes(name) && !/^DIALBENCH_(?!CACHE_DIR$)/.test(name),
  );
  const fill = (text: string) =>
    fillVariables(text, (name) => {
      const value = CALL_VARIABLES.includes(name) ? variables[name] : process.env[name];
      if (value === undefined) throw new HarnessError(`the agent's command names ${name}, which this call lacks`);
      return value;
    });
  const own = Object.entries(env).map(([name, value]) => [name, fill(value)]);
  const [program = "", ...args] = run.map(fill);
  const directory = resolve(folder, cwd);
  if (!existsSync(directory))
    throw new HarnessError(`the agent's command cannot start: there is no folder ${directory}`);
  const child = execa(program, args, {
    cwd: directory,
    env: Object.fromEntries([...inherited, ...Object.entries(variables), ...own]),
    extendEnv: false,
    detached: !WINDOWS,
    stdin: "ignore",
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid) running.add(pid);

  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output = (output + chunk).slice(-KEPT_OUTPUT_CHARS);
    });
  }
  let ending: string | undefined;
  const ended = child.then(({ code, exitCode, signal }) => {
    ending = pid ? `ended with ${signal ?? `code ${exitCode}`} before it listened` : `could not be started (${code})`;
  });
  const endedOrLate = async () => Promise.race([ended, sleep(GRACE_MS, undefined, { ref: false })]);
  let stopped: Promise<void> | undefined;
  const stop = async () => {
    if (!pid) return;
    // The second signal is for what ignored the first, or was left behind.
    for (const name of ["SIGTERM", "SIGKILL"] as const) {
      signalTree(pid, name);
      await endedOrLate();
    }
    running.delete(pid);
    child.stdout.destroy();
    child.stderr.destroy();
  };
  return {
    ending: () => ending,
    failure: (what: string) =>
      new HarnessError(`the agent's command ${run[0]} ${what}${output.trim() && `; it printed:\n${output.trim()}`}`),
    stop: () => (stopped ??= stop()),
  };
}

async function untilListening(
  child: ReturnType<typeof spawnCommand>,
  address: Address,
  port: number,
  timeoutS: number,
  signal: AbortSignal,
): Promise<void> {
  const deadlineMs = performance.now() + timeoutS * 1000;
  while (!(await isListening(address, port))) {
    signal.throwIfAborted();
    const ending = child.ending();
    if (ending) throw child.failure(ending);
    if (performance.now() > deadlineMs) {
      throw child.failure(`did not listen on ${address.transport.toUpperCase()} port ${port} within ${timeoutS} s`);
    }
    await sleep(POLL_MS);
  }
}
