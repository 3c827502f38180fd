import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { voice } from "../support/audio.js";
import { QUICK, readJson, recordsIn, wavOf } from "../support/calls.js";
import { dialbench, folderWith, startDialbench } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { headerOf } from "../support/sip-peer.js";

const scenario = (rule) => `id: book\ncaller: { steps: [{ play: line.wav }] }\nassertions:\n  - { id: it, ${rule} }\n`;
const project = (t, rule = "calls: book_table") =>
  folderWith(t, { "book.yaml": scenario(rule), "line.wav": wavOf(voice(600)) });

async function takeCall(far, toolName) {
  await far.invited();
  const url = headerOf(await far.answer(), "X-Dialbench-Url");
  await far.play(voice(600));
  await far.turn();
  if (toolName)
    await fetch(`${url}/events`, { method: "POST", body: JSON.stringify({ type: "tool", name: toolName }) });
  await far.play(voice(600));
  await far.next("BYE");
}

describe("dialbench run and grade", { concurrency: 3 }, () => {
  test("one failed call fails the run, thresholds decide alone, and grading again keeps earlier grades", async (t) => {
    const [far, cwd] = [await farEnd(t), project(t)];
    const running = dialbench(
      t,
      ["run", "book.yaml", "--agent", far.uri, "--repeat", 2, "--concurrency", 1, ...QUICK],
      { cwd },
    );
    await takeCall(far, "book_table");
    await takeCall(far, "cancel_table");
    const { code, json } = await running;
    assert.deepEqual([code, json.completion, json.calls.attempted, json.responseLatencyMs.count], [1, 0.5, 2, 2]);
    assert.equal((await dialbench(t, ["grade", "out", "--threshold", "completion>=0.5"], { cwd })).code, 0);

    writeFileSync(join(cwd, "book.yaml"), scenario("neverCalls: refund"));
    const placed = readJson(cwd, "out/run.json");
    assert.equal((await dialbench(t, ["grade", "out", "--scenarios", "book.yaml"], { cwd })).code, 0);
    const graded = readJson(cwd, "out/run.json");
    assert.match(JSON.stringify(graded.scenarios[0].assertions), /refund/);
    assert.notEqual(graded.packHash, placed.packHash);
    assert.deepEqual(graded.asRun, { scenarios: placed.scenarios, packHash: placed.packHash });
    const [, second] = recordsIn(cwd, "out");
    assert.deepEqual(
      [...second.earlierGrades, second.grade].map(({ passed }) => passed),
      [false, false, true],
    );
    assert.equal(far.messages.filter((text) => text.startsWith("INVITE")).length, 2);
  });

  test("Ctrl-C keeps the finished calls, and --resume places only the rest", async (t) => {
    const [far, cwd] = [await farEnd(t), project(t)];
    const args = ["run", "book.yaml", "--agent", far.uri, "--repeat", 2, "--concurrency", 1, ...QUICK];
    const first = startDialbench(t, args, { cwd });
    await takeCall(far, "book_table");
    await far.invited();
    await far.answer();
    first.child.kill("SIGINT");
    await far.next("BYE");
    assert.equal((await first.ended).code, 130);
    assert.deepEqual(
      recordsIn(cwd, "out").map(({ end }) => end.reason),
      ["finished", "interrupted"],
    );
    assert.match((await dialbench(t, args, { cwd })).stderr, /already holds a run/);

    const resuming = dialbench(t, [...args, "--resume"], { cwd });
    await takeCall(far, "book_table");
    const { code, json } = await resuming;
    assert.deepEqual([code, json.completion, json.calls.attempted], [0, 1, 2]);
    assert.deepEqual(
      recordsIn(cwd, "out").map((record) => record.scenario.repeat),
      [1, 2, 2],
    );
    assert.equal(readJson(cwd, "out/run.json").status, "finished");

    writeFileSync(join(cwd, "book.yaml"), scenario("calls: other"));
    const changed = await dialbench(t, [...args, "--resume"], { cwd });
    assert.equal(changed.code, 2);
    assert.match(changed.stderr, /scenarios have changed/);
  });

  test("neverCalls is ungraded while nothing shows that tool calls reach us", async (t) => {
    const [far, cwd] = [await farEnd(t), project(t, "neverCalls: refund")];
    const running = dialbench(t, ["run", "book.yaml", "--agent", far.uri, ...QUICK], { cwd });
    await takeCall(far);
    assert.equal((await running).code, 1);
    assert.equal(recordsIn(cwd, "out")[0].grade.assertions[0].verdict, "ungraded");
  });

  test("a judge that stands alone is refused before dialling when none is named", async (t) => {
    const cwd = project(t, "judge: The agent is polite.");
    const { code, stderr } = await dialbench(t, ["run", "book.yaml", "--agent", "sip:a@127.0.0.1:9"], { cwd });
    assert.equal(code, 2);
    assert.match(stderr, /book\.yaml:4: assertions\[0\]\.judge: stands alone/);
  });
});
