import assert from "node:assert/strict";
import { test } from "node:test";
import { recordsIn } from "../support/calls.js";
import { dialbench } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";

test("the demo passes Riley and catches the planted fault, and grading again agrees", needs(models), async (t) => {
  const { code, stdout, cwd } = await dialbench(t, ["demo", "--out", "out"]);
  assert.equal(code, 0, stdout);
  assert.deepEqual(stdout.match(/^(PASS|FAIL)/gm), ["PASS", "PASS", "PASS", "FAIL"]);
  assert.match(stdout, /fail no-empty-claim: .*\n.*agent .*frozen/);
  assert.match(stdout, /Time to first audio .* ms[\s\S]*Response latency .* ms[\s\S]*Recordings +out/);

  assert.equal((await dialbench(t, ["grade", "out"], { cwd })).code, 1);
  for (const { grade, earlierGrades } of recordsIn(cwd, "out")) {
    assert.deepEqual(grade.assertions, earlierGrades[0].assertions);
  }
});
