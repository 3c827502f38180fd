/** Builds and runs `far-media.c`, as the media of `startFarEnd`. Needs Linux and a C compiler. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import g711 from "alawmulaw";

const SOURCE = fileURLToPath(new URL("far-media.c", import.meta.url));

/** `speech` is what it says each time, at 8 kHz. The program is built in `folder`. */
export async function startFarMedia(folder, { speech, greetMs, replyMs }) {
  const [program, speechFile] = [join(folder, "far-media"), join(folder, "speech.ulaw")];
  execFileSync("cc", ["-O2", "-Wall", "-Wextra", "-Werror", "-o", program, SOURCE, "-lm"]);
  writeFileSync(speechFile, g711.mulaw.encode(speech));
  const child = spawn(program, [speechFile, greetMs, replyMs].map(String), { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    port: Number((await lines.next()).value),
    start: (port) => child.stdin.write(`+ ${port}\n`),
    stop: (port) => child.stdin.write(`- ${port}\n`),
    /** Resolves with the count of lost packets, and how far the time between two was from 20 ms. */
    async close() {
      child.stdin.end();
      const { value } = await lines.next();
      await ended;
      return JSON.parse(value);
    },
  };
}
