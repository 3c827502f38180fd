/** The two commands that the benchmark runs, as a user would run them. */
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { dialbench } from "../support/command.js";

export const PACK = fileURLToPath(new URL("../../scenarios/card-support", import.meta.url));
/** Both ends share the cores, and neither's speed is being measured. */
const UNHURRIED = ["--reply-timeout", "30", "--max-duration", "600", "--tolerance", "10"];

/** Each of `faults` answers at `sip:NAME@address`. */
export async function startAgent({ faults, faultLog, wording, voice }) {
  const { child, ended } = dialbench(
    ["agent", "--fault", faults.join(), "--fault-log", faultLog, "--wording", wording, "--tts", voice],
    "pipe",
  );
  for await (const line of createInterface(child.stdout)) {
    const address = /sip:[\w-]+@(\S+:\d+)/.exec(line)?.[1];
    if (!address) continue;
    child.stdout.resume();
    return { address, stop: () => child.kill("SIGINT") && ended };
  }
  throw new Error(`the agent did not start:\n${(await ended).errors}`);
}

export async function phone(target, ids, { folder, concurrency }) {
  const calls = ["--agent", target, "--only", ids.join(), "--concurrency", String(concurrency)];
  const { code, errors } = await dialbench(["run", PACK, ...calls, ...UNHURRIED, "--out", folder], "ignore").ended;
  // With 3, dialbench failed in some call. The matrix leaves that call out, and says so.
  if (![0, 1, 3].includes(code)) throw new Error(`the run against ${target} ended with ${code}:\n${errors}`);
}
