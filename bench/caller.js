/**
 * The share of agents' turns that a caller answers rightly.
 *
 * Usage: caller.js [FILE.jsonl] [--domains REGEX] [--except REGEX] [--sample N]
 *                  [--caller MODEL] [--when-unsure MODEL] [--as-recognised] [--rules-only] [--misses]
 * A file holds one turn a line: `says`, `facts`, `expect`, `keys` and `domain`. The default is our own wordings.
 */
import { parseArgs } from "node:util";
import { Meaning } from "#src/language/index";
import { openModel } from "#src/providers/model/open";
import { openSpeech } from "#src/providers/speech/open";
import { isRight, react, readTurns } from "./caller/score.js";
import { evenSample, percent } from "./support/figures.js";

const [flag, text] = [{ type: "boolean" }, { type: "string" }];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...{ domains: text, except: text, sample: text, caller: text, "when-unsure": text },
    ...{ "as-recognised": flag, "rules-only": flag, misses: flag },
  },
});
const inDomain = ({ domain = "" }) =>
  new RegExp(values.domains ?? "").test(domain) && !(values.except && new RegExp(values.except).test(domain));
const turns = evenSample(readTurns(positionals[0]).filter(inDomain), values.sample, ({ expect }) => expect);
if (turns.length === 0) throw new Error("no turn is in these domains");

/** The least that a recogniser gives: no capitals, and no punctuation but that inside a number. */
const asRecognised = (says) =>
  says
    .toLowerCase()
    .replace(/[?!]|[.,:;](?!\d)/g, " ")
    .replace(/ +/g, " ");

const speech = await openSpeech({ meaning: !values["rules-only"] && !values.caller });
const players = {
  meaning: speech.embedder && new Meaning(speech.embedder),
  model: values.caller && openModel(values.caller),
  adviser: values["when-unsure"] && openModel(values["when-unsure"]),
};
await react(turns[0], players);

const tally = {};
const times = [];
for (const turn of turns) {
  const says = values["as-recognised"] ? asRecognised(turn.says) : turn.says;
  const { said, unsure, tookMs } = await react({ ...turn, says }, players);
  const right = isRight(turn, said);
  times.push(tookMs);
  for (const kind of [turn.expect, "all"]) {
    tally[kind] ??= { turns: 0, right: 0, unsure: 0, "wrong, not unsure": 0 };
    tally[kind].turns++;
    tally[kind].right += Number(right);
    tally[kind].unsure += Number(unsure);
    tally[kind]["wrong, not unsure"] += Number(!right && !unsure);
  }
  if (values.misses && !right)
    console.log(`${says}\n  ${turn.expect} ${turn.keys} → ${said}${unsure ? " (unsure)" : ""}`);
}
await speech.close();

const { all, ...kinds } = tally;
const timeAt = (share) => times.sort((a, b) => a - b)[Math.floor(share * (times.length - 1))].toFixed(1);
console.table(
  Object.fromEntries(
    Object.entries(kinds).map(([kind, row]) => [kind, { ...row, share: percent(row.right, row.turns) }]),
  ),
);
console.log(`${all.right} of ${all.turns} answered rightly: ${percent(all.right, all.turns)}`);
console.log(`Wrong and not marked unsure: ${percent(all["wrong, not unsure"], all.turns)}`);
console.log(`Time to decide: ${timeAt(0.5)} ms at the median, ${timeAt(0.9)} ms at p90, ${timeAt(0.99)} ms at p99`);
