/** Runs the built command line as a user would, in a folder of its own. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(import.meta.resolve("#src/cli/main"));
export const CARD_PACK = fileURLToPath(new URL("../../scenarios/card-support", import.meta.url));

/** A folder that holds `files` (path to content) and is removed after the test `t`. */
export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-test-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Starts a program, which is killed after the test `t`. `printed(pattern)` waits for output and gives the match. */
export function startProgram(t, program, args, { cwd, env } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  const checks = new Set();
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
      for (const check of checks) check();
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  t.after(() => child.kill("SIGKILL"));
  const printed = (pattern) =>
    new Promise((resolve, reject) => {
      const check = () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      checks.add(check);
      check();
      ended.then(
        () => reject(new Error(`${program} ended without printing ${pattern}:\n${output.stdout}${output.stderr}`)),
        reject,
      );
    });
  return { child, output, ended, printed };
}

export function startDialbench(t, args, { cwd = folderWith(t), env, prefix = [] } = {}) {
  const [program, ...rest] = [...prefix, process.execPath, MAIN, ...args.map(String)];
  return { cwd, ...startProgram(t, program, rest, { cwd, env }) };
}

/** Resolves with `{ code, stdout, stderr, cwd }`, and `json` if `--json` printed any. */
export async function dialbench(t, args, options) {
  const { ended, cwd } = startDialbench(t, args, options);
  const result = await ended;
  return { ...result, cwd, json: args.includes("--json") && result.stdout ? JSON.parse(result.stdout) : undefined };
}
