import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import * as api from "dialbench";
import { define as defineCall } from "#src/cli/commands/call";
import { define as defineRun } from "#src/cli/commands/run";
import { voice } from "../support/audio.js";
import { outline, readJson, recordsIn, wavOf } from "../support/calls.js";
import { folderWith, startProgram } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";

const { call, run, InputError } = api;
const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const QUICK = { transcribe: false, endOfTurn: 0.7, lateEvents: 0, tolerance: 1000 };
const FILES = {
  "line.wav": wavOf(voice(700)),
  "a.yaml": "id: a\ncaller: { steps: [{ play: line.wav }] }\nassertions: [{ id: ends, hungUpBy: agent }]",
};

/** A user's project, with dialbench installed. */
function project(t, files) {
  const cwd = folderWith(t, { ...FILES, ...files });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/dialbench"), "junction");
  return cwd;
}

async function greetAndReply(far) {
  await far.answer();
  await far.play(voice(800));
  await far.turn();
  await far.play(voice(600));
}

describe("the API", { concurrency: 3 }, () => {
  test("exports these, and nothing inside the package", async () => {
    assert.deepEqual(Object.keys(api), ["HarnessError", "InputError", "call", "importCalls", "run"]);
    await assert.rejects(import("dialbench/dist/src/input/errors.js"), { code: "ERR_PACKAGE_PATH_NOT_EXPORTED" });
  });

  test("a call prints nothing, and leaves no handler, exit code or open handle", async (t) => {
    const far = await farEnd(t);
    const script = `
      import { call } from "dialbench";
      const result = await call("${far.uri}", { ...${JSON.stringify(QUICK)}, steps: [{ play: "line.wav" }] });
      const handlers = ["SIGINT", "SIGTERM", "uncaughtException"].flatMap((name) => process.listeners(name)).length;
      console.log(JSON.stringify({ ...result, handlers }));`;
    const { ended } = startProgram(t, process.execPath, ["user.mjs"], { cwd: project(t, { "user.mjs": script }) });
    await greetAndReply(far);
    const { code, stdout, stderr } = await ended;
    assert.deepEqual([code, stderr], [0, ""]);
    const { passed, record, summary, folder, handlers } = JSON.parse(stdout);
    assert.deepEqual([passed, summary.calls.answered, handlers], [true, 1, 0]);
    assert.deepEqual(outline(record), ["agent speech", "caller speech", "agent speech"]);
    assert.deepEqual(readJson(folder, "calls", record.id, "record.json"), record);
  });

  test("a run gives its grades, and thresholds decide whether it passed", async (t) => {
    const [far, cwd] = [await farEnd(t), folderWith(t, FILES)];
    const options = { ...QUICK, agent: far.uri, out: join(cwd, "out"), threshold: ["calls.answered=1"] };
    const [{ passed, summary, records, thresholds }] = await Promise.all([run(cwd, options), greetAndReply(far)]);
    assert.deepEqual([passed, summary.calls.attempted, records[0].grade.assertions[0].verdict], [true, 1, "fail"]);
    assert.deepEqual(thresholds, [{ threshold: "calls.answered=1", actual: 1, passed: true }]);
  });

  test("a busy agent is a result, not an error", async (t) => {
    const far = await farEnd(t);
    const calling = call(far.uri, { ...QUICK, out: folderWith(t), codec: "PCMA", from: undefined });
    const invite = await far.invited();
    far.reply(invite, "486 Busy Here");
    const { passed, record } = await calling;
    assert.deepEqual([passed, record.connection.sipStatus], [false, 486]);
    assert.deepEqual([invite.includes("PCMA"), invite.includes("PCMU")], [true, false]);
  });

  test("an abort hangs up, stores the call and rejects with its reason", async (t) => {
    const [far, out, stop] = [await farEnd(t), folderWith(t), new AbortController()];
    const calling = call(far.uri, { ...QUICK, out, signal: stop.signal });
    await far.answer();
    await far.play(voice(400));
    stop.abort(new Error("enough"));
    await assert.rejects(calling, /enough/);
    assert.ok(await far.next("BYE"));
    assert.equal(recordsIn(out)[0].end.reason, "interrupted");
  });

  test("mistakes, and a signal that has aborted, dial nothing", async (t) => {
    const [far, cwd] = [await farEnd(t), folderWith(t, FILES)];
    const trunk = far.uri.replace("agent@", "");
    for (const [attempt, message] of [
      [() => call(), /^target: is missing/],
      [() => call(far.uri, { maxDuration: 0 }), /^maxDuration: It must be a number of seconds from 1/],
      [() => call(far.uri, { maxDuraton: 9 }), /did you mean maxDuration/],
      [() => call(far.uri, { json: true }), /^json: is not an option/],
      [() => call(far.uri, { transcribe: "false" }), /true or false/],
      [() => call(far.uri, { out: null }), /text or a number/],
      [() => call(far.uri, { seed: [1, 2] }), /not a list/],
      [() => call(far.uri, { dtmfMode: "loud" }), /Allowed choices/],
      [() => call(far.uri, { steps: [{ dtmf: "12x" }] }), /^steps\[0\]\.dtmf: must be/],
      [() => call(far.uri, { steps: [{ when: "a", say: "b" }] }), /cannot branch/],
      [() => run(cwd), /^agent: is missing/],
      [() => run([], { agent: far.uri }), /^paths: must not be empty/],
      [() => run(cwd, { agent: far.uri, only: [] }), /^only: It must not be empty/],
      [() => run(cwd, { agent: far.uri, threshold: "completon>0.5" }), /did you mean completion/],
      [() => run(cwd, { ...QUICK, agent: "+14155550123", trunk, repeat: 21 }), /21 calls .* yes: true/],
    ]) {
      await assert.rejects(attempt, (error) => error instanceof InputError && !assert.match(error.message, message));
    }
    await assert.rejects(call(far.uri, { signal: AbortSignal.abort() }), { name: "AbortError" });
    assert.deepEqual(far.messages, []);
  });

  test("a consumer type-checks against the built declarations, which know every option of the commands", async (t) => {
    const program = new Command();
    for (const define of [defineCall, defineRun]) define(program);
    const [ofCall, ofRun] = program.commands.map(({ options }) =>
      options
        .map((option) => option.attributeName())
        .filter((name) => !/^(json|dryRun|say|play|dtmf|silence)$/.test(name)),
    );
    const cwd = project(t, {
      "consumer.mts": readFileSync(new URL("consumer.mts", import.meta.url)),
      "options.mts": `import type { CallOptions, RunOptions } from "dialbench";
        ${JSON.stringify(ofCall)} satisfies (keyof CallOptions)[];
        ${JSON.stringify(ofRun)} satisfies (keyof RunOptions)[];`,
      "tsconfig.json": JSON.stringify({
        compilerOptions: {
          ...{ strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", target: "es2023", lib: ["es2023"] },
          ...{ types: ["node"], typeRoots: [join(ROOT, "node_modules/@types")] },
        },
      }),
    });
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const { code, stdout } = await startProgram(t, process.execPath, [tsc], { cwd }).ended;
    assert.equal(code, 0, stdout);
  });
});
