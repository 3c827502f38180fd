/** Checks what `demo --short` printed, and that grading its calls again agrees. Usage: PROGRAM PRINTED RUN_FOLDER */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { recordsIn } from "../test/support/calls.js";

const [program, printed, folder] = process.argv.slice(2);
const text = readFileSync(printed, "utf8");
assert.deepEqual(text.match(/^(PASS|FAIL)/gm), ["PASS", "FAIL"]);
assert.match(text, /fail no-empty-claim: .*\n.*agent .*frozen/);
assert.match(text, /^Passed +1 of 1 call\b/m, "the planted fault is no miss of Riley's");
assert.match(text, /Time to first audio .* ms[\s\S]*Response latency .* ms[\s\S]*Recordings +demo/);

assert.equal(spawnSync(program, ["grade", folder]).status, 1);
for (const { grade, earlierGrades } of recordsIn(folder)) {
  assert.deepEqual(grade.assertions, earlierGrades[0].assertions);
}
