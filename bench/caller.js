/** The share of agents' wordings that the scripted caller answers rightly. Usage: caller.js [SET] [--misses] [--rules-only] */
import { parseArgs } from "node:util";
import { Meaning } from "#src/caller/meaning";
import { openSpeech } from "#src/speech/open";
import { isRight, react, readWordings } from "./caller/score.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "boolean" }, "rules-only": { type: "boolean" } },
});
const speech = await openSpeech({ meaning: !values["rules-only"] });
const meaning = speech.embedder && new Meaning(speech.embedder);

const tally = {};
for (const wording of readWordings(positionals[0] ?? "held-out")) {
  const said = await react(wording, meaning);
  const right = isRight(wording, said);
  for (const kind of [wording.expect, "all"]) {
    tally[kind] ??= { wordings: 0, right: 0 };
    tally[kind].wordings++;
    tally[kind].right += Number(right);
  }
  if (values.misses && !right)
    console.log(`${wording.says}\n  ${wording.expect} ${wording.facts ?? wording.anyOf ?? ""} → ${said}`);
}
await speech.close();

const { all, ...kinds } = tally;
console.table(kinds);
console.log(`${all.right} of ${all.wordings} answered rightly: ${((100 * all.right) / all.wordings).toFixed(1)}%`);
