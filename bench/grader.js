/**
 * How often the grader is right.
 *
 * On others' transcripts: grader.js FILE.jsonl... [--claim TOOL=THAT]... [--sample N] [--judge MODEL]
 *                                   [--when-unsure MODEL] [--misses]
 * On Riley's planted faults: grader.js [--per-fault 4] [--correct 16] [--fault NAME]... [--set development|held-out]...
 *                                      [--seed 1] [--voice local:bryce] [--also RUN_FOLDER]... [--out DIR]
 * `--also` adds the calls of a run against Riley with no fault, in its usual voice, as correct calls.
 */
import { parseArgs } from "node:util";
import { FAULTS } from "#src/agent/faults";
import { openModel } from "#src/providers/model/open";
import { CLAIMS, scoreClaims } from "./grader/claims.js";
import { scorePlantedFaults } from "./grader/planted-faults.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "per-fault": { type: "string", default: "4" },
    correct: { type: "string", default: "16" },
    fault: { type: "string", multiple: true, default: Object.keys(FAULTS) },
    set: { type: "string", multiple: true, default: ["development", "held-out"] },
    seed: { type: "string", default: "1" },
    voice: { type: "string", default: "local:bryce" },
    also: { type: "string", multiple: true, default: [] },
    out: { type: "string" },
    claim: { type: "string", multiple: true },
    sample: { type: "string" },
    judge: { type: "string" },
    "when-unsure": { type: "string" },
    misses: { type: "boolean" },
  },
});

function claimOf(given) {
  const [, tool, that] = /^([^=]+)=(.+)$/.exec(given) ?? [];
  if (!tool) throw new Error(`--claim ${given}: must be TOOL=THAT, such as "cancel_order=the order was cancelled"`);
  return [tool, that];
}

if (positionals.length > 0) {
  await scoreClaims(positionals, {
    claims: values.claim ? Object.fromEntries(values.claim.map(claimOf)) : CLAIMS,
    sample: values.sample,
    misses: values.misses,
    judge: values.judge && openModel(values.judge),
    adviser: values["when-unsure"] && openModel(values["when-unsure"]),
  });
} else {
  if (values.judge || values["when-unsure"]) throw new Error("a model is scored on transcripts: name a .jsonl file");
  await scorePlantedFaults(values);
}
