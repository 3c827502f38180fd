/** Builds and runs `far-media.c`, as the media of `startFarEnd`. Needs Linux and a C compiler. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const SOURCE = fileURLToPath(new URL("far-media.c", import.meta.url));

/** `tape` has each packet's `bytes`, and `isOnset`. The program is built in `folder`. */
export async function startFarMedia(folder, tape) {
  const [program, tapeFile] = [join(folder, "far-media"), join(folder, "tape")];
  execFileSync("cc", ["-O2", "-Wall", "-Wextra", "-Werror", "-o", program, SOURCE, "-lm"]);
  const entries = tape.flatMap(({ bytes, isOnset }) => [Buffer.of(bytes.length >> 8, bytes.length, isOnset), bytes]);
  writeFileSync(tapeFile, Buffer.concat(entries));
  const child = spawn(program, [tapeFile], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  const lines = [];
  const output = createInterface(child.stdout).on("line", (line) => lines.push(line));
  const [port] = await once(output, "line");
  return {
    port: Number(port),
    start: (port) => child.stdin.write(`+ ${port}\n`),
    stop: (port) => child.stdin.write(`- ${port}\n`),
    /** Resolves with the count of lost packets, how far the time between two was from 20 ms, and the onsets. */
    async close() {
      child.stdin.end();
      await ended;
      const rows = lines.slice(1, -1).map((line) => line.split(" ").map(Number));
      return { ...JSON.parse(lines.at(-1)), onsets: rows.map(([port, atMs, waitMs]) => ({ port, atMs, waitMs })) };
    },
  };
}
