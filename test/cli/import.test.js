import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import Papa from "papaparse";
import { InputError, importCalls } from "#src/api/index";
import { RunFolder } from "#src/store/run-folder";
import { LIBRARY, linesOf, RENEWS, TALKS, WAIVES } from "../import/transcripts.js";
import { startNode } from "../server/served.js";
import { callsOf, saveRun } from "../stats/runs.js";
import { startChatServer, verdict } from "../support/chat-server.js";
import { dialbench, folderWith } from "../support/cli.js";
import { needs, programs } from "../support/needs.js";

const GRADED = "import calls.jsonl --out run --scenario rules.yaml";

function library(t, files) {
  const cwd = folderWith(t, { ...LIBRARY, ...files });
  return {
    cwd,
    run: (line) => dialbench(t, line.split(" "), { cwd }),
    load: (name = "run") => new RunFolder(join(cwd, name)).load(),
    text: (path) => readFileSync(join(cwd, path), "utf8"),
  };
}

const verdictsOf = ({ records }) => records.map(({ source, grade }) => `${source.id} ${grade?.assertions[0].verdict}`);

describe("dialbench import", { concurrency: 2 }, () => {
  test("grades each call as a conversation of its own, and every command reads the folder", async (t) => {
    const { run, load, text } = library(t);
    const { code, json, stderr } = await run(`${GRADED} --json`);
    assert.deepEqual([code, verdictsOf(await load())], [1, ["renews pass", "waives fail", "talks pass"]]);
    assert.deepEqual([json.completion, json.standardError, json.passHatK], [2 / 3, null, { 1: null }]);
    assert.deepEqual([json.interval.low.toFixed(3), json.interval.high.toFixed(3)], ["0.208", "0.939"]);
    assert.deepEqual([json.toolLatencyMs.count, json.agentInterruptionRate], [0, null]);
    assert.match(stderr, /^FAIL {2}waives {2}4 turns\n.*keeps-fines.*\n +turn 4 {2}tool +waive_fine/m);
    assert.doesNotMatch(stderr, /\d s\b|audio|latency|pass\^/i);

    assert.deepEqual((await run("grade run --json")).json, json);
    assert.equal((await run("report run")).code, 0);
    const [, waives] = Papa.parse(text("run/report/calls.csv"), { header: true }).data;
    assert.deepEqual([waives.sourceId, waives.turns, waives.durationMs, waives.endedBy], ["waives", "2", "", ""]);
    assert.match(text("run/report/junit.xml"), /time="0\.000".*\n.*<failure[\s\S]*turn 3 caller: And the fine\?/);
    assert.doesNotMatch(text("run/report/summary.md"), /Latency/);
    assert.equal((await run("compare run run --json")).json.candidate.calls, 3);
    await run("calibrate run --sample 3");
    const sheet = text("labels.csv");
    assert.match(sheet, /\[turn 2\] agent: Please come to the desk\.\n.*policy: Never waive a fine/);
    assert.doesNotMatch(sheet, /\d s\]|ended by/);
    assert.match((await run("run rules.yaml --agent sip:a@127.0.0.1 --dry-run")).stderr, /caller: is missing/);
  });

  test("with no scenario, nothing has passed or missed until grade is given one", async (t) => {
    const { run, load, text } = library(t);
    for (const line of ["import calls.jsonl --out run --no-transcribe --json", "grade run --json"]) {
      const { code, json, stderr } = await run(line);
      assert.deepEqual([code, json.completion, json.unscored, json.calls.passed], [0, null, 3, 0]);
      assert.deepEqual(Object.values(json.causes).filter(Boolean), []);
      assert.match(stderr, /^Not graded +3 calls/m);
    }
    await run("report run");
    assert.equal(text("run/report/junit.xml").match(/<skipped/g).length, 3);
    assert.match(text("run/report/summary.md"), /not graded/);
    assert.equal((await run("grade run --scenarios rules.yaml")).code, 1);
    assert.deepEqual(verdictsOf(await load()), ["renews pass", "waives fail", "talks pass"]);
  });

  test("a bad line or file is named, and costs no other", async (t) => {
    const lines = [
      `\ufeff${JSON.stringify(RENEWS)}`,
      "",
      "{oops",
      '{"id":1}',
      "x".repeat(2 ** 24 + 1),
      "?",
      JSON.stringify(TALKS),
    ];
    const bytes = Buffer.from(lines.join("\r\n"));
    bytes[bytes.lastIndexOf("?")] = 0xff;
    const { run, load, cwd } = library(t, { "mixed.jsonl": bytes, "call.txt": "", "empty.jsonl": "\n" });
    const { code, stderr } = await run("import call.txt gone.jsonl empty.jsonl mixed.jsonl --out run");
    const expected = [
      "call.txt: is of no kind that import reads",
      "gone.jsonl: no such file",
      "empty.jsonl: holds no call",
      "mixed.jsonl:3: is not one whole JSON object",
      "mixed.jsonl:4: messages: must be a list",
      "mixed.jsonl:5: is longer than the limit of 16 MB",
      "mixed.jsonl:6: is not UTF-8",
    ];
    const errors = stderr.trimEnd().split("\n");
    assert.deepEqual(
      errors.map((line, at) => line.slice(7, 7 + expected[at]?.length)),
      expected,
    );
    assert.deepEqual([code, (await load()).records.map(({ source }) => source.id)], [2, ["renews", "talks"]]);
    assert.deepEqual([(await run("import call.txt --out none")).code, existsSync(join(cwd, "none"))], [2, false]);
  });

  test("a second import adds only what is new, under the folder's scenario", async (t) => {
    const cafe = ["NFD", "NFC"].map((form) => ({ ...TALKS, id: "café".normalize(form) }));
    const { run, load } = library(t, { "more.jsonl": linesOf(RENEWS, { ...WAIVES, id: "renews" }, ...cafe) });
    await run("import calls.jsonl --out run");
    assert.match((await run(GRADED)).stdout, /Imported 0 calls; 3 already in the folder/);
    const { json } = await run("import more.jsonl more.jsonl --out run --json");
    assert.deepEqual(verdictsOf(await load()), [
      "renews pass",
      "waives fail",
      "talks pass",
      "renews fail",
      "café pass",
    ]);
    assert.deepEqual([json.calls.attempted, json.attempts.redials], [5, 0]);
  });

  test("leaves a folder of placed calls alone", async (t) => {
    const { run, load, cwd } = library(t);
    await saveRun(cwd, "run", callsOf("P"));
    const before = await load();
    const { code, stderr } = await run(GRADED);
    assert.match(stderr, /holds calls that dialbench placed/);
    assert.deepEqual([code, await load()], [2, before]);
  });

  test("the judge is shown each call's own policy", async (t) => {
    const server = await startChatServer(() => verdict("pass"));
    t.after(() => server.close());
    const { run, load } = library(t, {
      "rules.yaml": "id: rules\nassertions: [{ id: kind, judge: The agent is kind. }]",
    });
    const { code, stderr } = await run(`${GRADED} --judge ${server.spec}`);
    assert.equal(code, 0, stderr);
    assert.match(server.requests[0].body.messages[0].content, /Never waive a fine/);
    assert.equal((await load()).records[0].grade.assertions[0].decidedBy, "judge");
  });

  test("the server takes the folder", needs(programs("tar")), async (t) => {
    const { run, cwd } = library(t);
    await run(GRADED);
    const server = await startNode(t, ["serve"], { cwd });
    const body = execFileSync("tar", ["-c", "run"], { cwd });
    const { id, completion } = await (await server.raw("/v1/runs/import", { method: "POST", body })).json();
    const tasks = await server.get(`/v1/runs/${id}/label-tasks?sample=3&labeller=me`);
    assert.deepEqual([completion, tasks.map(({ inText }) => inText)], [2 / 3, [true, true, true]]);
  });
});

test("importCalls gives the records, and the lines that it could not read", async (t) => {
  const { cwd } = library(t, { "bad.jsonl": "7" });
  const [calls, bad, out, scenario] = ["calls.jsonl", "bad.jsonl", "run", "rules.yaml"].map((name) => join(cwd, name));
  await assert.rejects(importCalls(bad, { out }), InputError);
  const result = await importCalls([calls, bad], { out, scenario });
  assert.deepEqual([result.passed, verdictsOf(result)], [false, ["renews pass", "waives fail", "talks pass"]]);
  assert.deepEqual(result.problems, [`${bad}:1: must be a JSON object with \`messages\``]);
});
