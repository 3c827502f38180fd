/** Short calls through the command line, with no model. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encodeWav } from "#media/codecs/wav";
import { RATE, voice } from "./audio.js";
import { dialbench, folderWith } from "./cli.js";

export const wavOf = (samples, rate = RATE) => Buffer.from(encodeWav([samples], rate));
/** Other tests share the machine, and their stalls must not turn a verdict into "disturbed". */
export const TOLERANT = ["--tolerance", "1000"];
/** For calls with real speech, which a busy machine is slow to make and to hear. */
export const UNHURRIED = [...TOLERANT, "--reply-timeout", "60", "--connect-timeout", "60"];
export const QUICK = [
  ...["--no-transcribe", "--end-of-turn", "0.7", "--late-events", "0", "--json", "--out", "out"],
  ...TOLERANT,
];

/** `dialbench call`, in a folder that holds `line.wav` and `files`. The record is `json`. */
export function call(t, target, args = [], { files, ...options } = {}) {
  const cwd = folderWith(t, { "line.wav": wavOf(voice(700)), ...files });
  return dialbench(t, ["call", target, ...QUICK, ...args], { cwd, ...options });
}

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export const recordsIn = (...folder) =>
  readdirSync(join(...folder, "calls"))
    .map((id) => readJson(...folder, "calls", id, "record.json"))
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));

/** The events as "agent speech", "caller dtmf", "hold" and so on. */
export const outline = ({ events }) =>
  events.map(({ speaker, kind, type }) => [speaker ?? kind ?? [], type].flat().join(" "));

export const agentText = ({ events }) =>
  events.flatMap(({ type, speaker, text }) => (type === "speech" && speaker === "agent" ? text : [])).join(" ");
