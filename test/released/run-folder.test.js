import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Papa from "papaparse";
import { dialbench } from "../support/cli.js";
import { assertKeeps, releasedCopy } from "./fixtures.js";

const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
const callsOf = (cwd, folder) => readdirSync(join(cwd, folder, "calls"));
const verdictsOf = (grade) => [grade.passed, ...grade.assertions.map(({ id, verdict }) => `${id} ${verdict}`)];

for (const folder of ["run", "load"]) {
  test(`the report of a released ${folder} folder has the figures, rows and records that it had`, async (t) => {
    const { cwd, text, json } = releasedCopy(t);
    const report = await dialbench(t, ["report", folder, "--json", "--out", "report"], { cwd });
    assert.equal(report.code, 0, report.stderr);
    assertKeeps(report.json, json(`answers/${folder}-report.json`));
    assertKeeps(rowsOf(text("report/calls.csv")), rowsOf(text(`answers/${folder}-calls.csv`)));
    assert.equal(text("report/junit.xml"), text(`answers/${folder}-junit.xml`));
    for (const id of callsOf(cwd, folder)) assert.ok(text(`report/dialbench-data/1/calls/${id}.js`).includes(id));
  });
}

test("a released run is graded again to the same verdicts, loses nothing, and is no worse than before", async (t) => {
  const before = releasedCopy(t);
  const { cwd, bytes, json } = releasedCopy(t);
  const graded = await dialbench(t, ["grade", "run"], { cwd });
  assert.equal(graded.code, 1, graded.stderr);
  const ids = callsOf(before.cwd, "run");
  assert.deepEqual(ids.map((id) => json(`run/calls/${id}/record.json`).grade.passed).sort(), [false, true]);
  for (const id of ids) {
    const { grade, earlierGrades, ...call } = before.json(`run/calls/${id}/record.json`);
    const record = json(`run/calls/${id}/record.json`);
    assertKeeps(record, call);
    // `grade --scenarios` added no-lookup for one grading only: run.json keeps the assertions that were run.
    assert.deepEqual(
      verdictsOf(record.grade),
      verdictsOf(grade).filter((each) => each !== "no-lookup pass"),
    );
    assert.deepEqual(record.earlierGrades, [...earlierGrades, grade]);
    assert.ok(bytes(`run/calls/${id}/audio.wav`).equals(before.bytes(`run/calls/${id}/audio.wav`)));
  }
  assertKeeps(json("run/run.json"), before.json("run/run.json"));

  const compared = await dialbench(t, ["compare", join(before.cwd, "run"), "run"], { cwd });
  assert.equal(compared.code, 0, compared.stderr);
  assert.match(compared.stdout, /50\.0%/);
});

test("grading gives a released run its findings, and a threshold may name them", async (t) => {
  const { cwd, json } = releasedCopy(t);
  const paths = callsOf(cwd, "run").map((id) => `run/calls/${id}/record.json`);
  const [edited] = paths.filter((path) => json(path).grade.passed);
  const record = json(edited);
  assert.equal(record.findings, undefined);
  const last = record.events.findLastIndex(({ speaker }) => speaker === "agent");
  record.events[last].text += " I used change_card_status.";
  writeFileSync(join(cwd, edited), JSON.stringify(record));

  const { stdout, stderr } = await dialbench(t, ["grade", "run", "--threshold", "callsWithFindings<1"], { cwd });
  assert.match(stdout, /Findings +1 spoke-markup; in 1 call/, stderr);
  for (const path of paths) {
    const found = json(path).findings.map(({ kind, evidence }) => [kind, evidence]);
    assert.deepEqual(found, path === edited ? [["spoke-markup", [last]]] : []);
  }
  assert.deepEqual(json("run/run.json").summary.factsIntact.all.digits, { carried: 1, intact: 1, intactRate: 1 });
});
