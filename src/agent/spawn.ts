import { fork } from "node:child_process";
import { once } from "node:events";
import { HarnessError } from "../input/errors.js";

export interface AgentProcess {
  /** SIP URIs. */
  sound: string;
  faulty: string;
  close(): Promise<void>;
}

/** Starts the reference agent as a process of its own. Its models must be in the cache. */
export async function spawnAgents(): Promise<AgentProcess> {
  const child = fork(new URL("./process.js", import.meta.url), { stdio: ["ignore", "ignore", "inherit", "ipc"] });
  const exited = once(child, "exit");
  const died = exited.then(([code, signal]) => {
    throw new HarnessError(`the reference agent did not start: it ended with ${signal ?? `code ${code}`}`);
  });
  const [uris] = await Promise.race([once(child, "message"), died]);
  return {
    ...uris,
    async close() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}
