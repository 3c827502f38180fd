import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(import.meta.resolve("#src/cli/main"));

/** Starts a command as a user would. It does not outlive the benchmark. */
export function dialbench(args, stdout) {
  const child = spawn(process.execPath, [MAIN, ...args], { stdio: ["ignore", stdout, "pipe"] });
  const stop = () => child.kill();
  process.on("exit", stop);
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const ended = once(child, "close").then(([code]) => {
    process.off("exit", stop);
    return { code, errors };
  });
  return { child, ended };
}
