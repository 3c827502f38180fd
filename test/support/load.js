/** Short load runs through the command line, against the benchmark's far end. */
import { startFarEnd } from "../../bench/load/far-end.js";
import { voice } from "./audio.js";
import { QUICK, UNHURRIED, wavOf } from "./calls.js";
import { folderWith } from "./cli.js";
import { headerOf } from "./sip-peer.js";
import { startTalker } from "./talker.js";

export async function agent(t, options) {
  const talker = await startTalker({ speech: voice(400), ...options });
  const far = await startFarEnd(talker, options);
  t.after(() => far.close());
  t.after(() => talker.close());
  return far;
}

const scenario = (id, group, tool) =>
  `id: ${id}\ngroup: ${group}\ncaller: { steps: [{ play: line.wav }] }\nassertions: [{ id: it, calls: ${tool} }]\n`;

/** An agent that books every time passes the first scenario and fails the second. */
export const project = (t, files) =>
  folderWith(t, {
    "line.wav": wavOf(voice(400)),
    "book.yaml": scenario("book", "simple", "book_table"),
    "cancel.yaml": scenario("cancel", "complex", "cancel_table"),
    ...files,
  });

export const SCENARIOS = ["--scenarios", "book.yaml", "--scenarios", "cancel.yaml"];

export const PATIENT = [...QUICK, ...UNHURRIED];

export async function bookTable(invite) {
  const now = Date.now();
  const [startedAt, endedAt] = [now, now + 1].map((ms) => new Date(ms).toISOString());
  const body = JSON.stringify({ type: "tool", name: "book_table", startedAt, endedAt });
  await fetch(`${headerOf(invite, "X-Dialbench-Url")}/events`, { method: "POST", body });
}
