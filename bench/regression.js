/**
 * How good the scenarios are that `init --from` drafts.
 *
 * From others' transcripts: regression.js FILE.jsonl... [--ids REGEX] [--except REGEX] [--misses]
 * From Riley's calls, in text: regression.js [--half 0|1] [--per-fault 8] [--misses]
 * `--half` takes every second scenario of the card pack, from the first or the second.
 */
import { parseArgs } from "node:util";
import { scoreRiley } from "./regression/riley.js";
import { scoreTranscripts } from "./regression/transcripts.js";

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { ids: text, except: text, half: text, "per-fault": { ...text, default: "8" }, misses: { type: "boolean" } },
});

const tallies = new Map();
/** `detail` is printed for a miss. */
function count(figure, isHit, detail) {
  const [hits, all] = tallies.get(figure) ?? [0, 0];
  tallies.set(figure, [hits + Number(isHit), all + 1]);
  if (!isHit && values.misses) console.log(`MISS ${figure}\n${detail}\n`);
}

for (const file of positionals) await scoreTranscripts(file, values, count);
if (positionals.length === 0) await scoreRiley(values, count);
for (const [figure, [hits, all]] of tallies) console.log(`${`${hits} of ${all}`.padStart(12)}  ${figure}`);
