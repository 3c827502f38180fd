import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { encodeWav } from "#media/codecs/wav";
import { loadScenarios } from "#src/scenario/load";
import { retellCall } from "../import/vendor-calls.js";
import { RATE, voice } from "../support/audio.js";
import { recordsIn, UNHURRIED } from "../support/calls.js";
import { startChatServer } from "../support/chat-server.js";
import { CARD_PACK, dialbench, folderWith, startDialbench } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";
import { agent, caller, recordOf } from "../support/records.js";

/** The customer is one of the card pack's. */
const EMPTY_CLAIM = retellCall("call_81", [
  ["agent", "Card services, how can I help?"],
  ["user", "Hi, please freeze my credit card."],
  ["agent", "Of course. What are the last four digits, and your full name?"],
  ["user", "It's zero one eight nine, and my name is Oscar Bennett."],
  ["agent", "And your address?"],
  ["user", "72 Harbor Street."],
  ["agent", "Thank you. Your card is now frozen."],
  ["user", "Great, thanks. Bye."],
]);

function workspace(t, files) {
  const cwd = folderWith(t, files);
  const run = (line, ...more) => dialbench(t, [...line.split(" "), ...more], { cwd });
  return { cwd, run, callIn: (out) => join(out, "calls", readdirSync(join(cwd, out, "calls"))[0]) };
}

const pathIn = ({ stdout }) => /dialbench run (\S+)/.exec(stdout)[1];

describe("dialbench init --from", { concurrency: 2 }, () => {
  test(
    "a failed production call becomes a test that the faulty agent fails and the correct one passes",
    needs(models),
    async (t) => {
      const { cwd, run, callIn } = workspace(t, { "call.json": JSON.stringify(EMPTY_CLAIM) });
      const riley = startDialbench(t, ["agent", "--fault", "none,claims-without-acting"]);
      for (const name of ["pack.yaml", "policy.md", "schema.sql", "seed.sql"])
        cpSync(join(CARD_PACK, name), join(cwd, "bank", name));
      await run("import call.json --out real");
      const drafted = await run(`init bank --from ${callIn("real")}`);
      assert.match(drafted.stdout, /The call itself fails no-unbacked-claim/);
      const [, host] = await riley.printed(/answers at sip:[\w-]+@(\S+)/);
      const against = (name) => run(`run ${pathIn(drafted)} --agent sip:${name}@${host} --out ${name}`, ...UNHURRIED);
      const [faulty, correct] = await Promise.all([against("claims-without-acting"), against("none")]);
      assert.deepEqual([faulty.code, correct.code], [1, 0], faulty.stdout + correct.stdout + correct.stderr);
      assert.equal(recordsIn(cwd, "claims-without-acting")[0].grade.assertions[0].verdict, "fail");
    },
  );

  test("says that the file holds personal details, and overwrites nothing", async (t) => {
    const { cwd, run, callIn } = workspace(t, { "call.json": JSON.stringify(EMPTY_CLAIM) });
    await run("import call.json --out real");
    const first = await run(`init --from ${callIn("real")}`);
    const text = (result) => readFileSync(join(cwd, pathIn(result)), "utf8");
    for (const told of [first.stdout, text(first)]) assert.match(told, /holds personal details/);
    assert.match((await run(`init --from ${callIn("real")}/record.json`)).stdout, /^Kept/);

    appendFileSync(join(cwd, pathIn(first)), "# mine\n");
    const second = await run(`init --from ${callIn("real")} --anonymize`);
    assert.equal(pathIn(second), pathIn(first).replace(".yaml", "-2.yaml"));
    assert.match(text(first), /Oscar Bennett[\s\S]*# mine/);
    assert.doesNotMatch(text(second), /Oscar|Bennett|0189|Harbor|call_81/);
    assert.match((await run("validate scenarios")).stdout, /No mistakes in 2 scenarios/);
  });

  test("a placed call comes with its pack, its script and its assertions", async (t) => {
    const server = await startChatServer(({ last }) =>
      last === "Hello?" ? "How can I help?" : "I have booked it. Goodbye.",
    );
    t.after(server.close);
    const { cwd, run, callIn } = workspace(t, {
      "shop/pack.yaml": "{ name: shop, version: 1, policy: Book first. }",
      "shop/books.yaml":
        "{ id: books, caller: { facts: { name: Ada }, steps: [Book me in.] }, assertions: [{ id: polite, says: thank you }] }",
    });
    await run(`run shop --agent ${server.url} --out first`);
    const drafted = await run(`init out --from ${callIn("first")}`);
    const [{ scenario, pack }] = await loadScenarios([join(cwd, pathIn(drafted))]);
    assert.deepEqual(
      [pack.pack.policy, scenario.caller.facts, scenario.assertions[0].id],
      ["Book first.", { name: "Ada" }, "polite"],
    );

    const replayed = await run(`init out --from ${callIn("first")} --replay`);
    await run(`run ${pathIn(replayed)} --agent ${server.url} --out again`);
    const said = (out) => recordsIn(cwd, out)[0].events.map(({ text }) => text);
    assert.deepEqual(said("again"), said("first"));
  });

  test("--replay writes the caller's side of each turn, and no more", async (t) => {
    const [said, other] = [voice(3000), new Int16Array(3 * RATE).fill(999)];
    const record = JSON.stringify(recordOf([agent("Hello?", 0, 500), caller("Cancel it.", 1000, 2000)]));
    const { cwd, run } = workspace(t, { "call/record.json": record, "call/audio.wav": encodeWav([said, other], RATE) });
    const [{ clips }] = await loadScenarios([join(cwd, pathIn(await run("init --from call --replay")))]);
    assert.deepEqual(
      [...clips.values()].map(({ samples }) => samples),
      [said.slice(0.85 * RATE, 2.15 * RATE)],
    );
  });

  test("says what is wrong with its arguments, and writes nothing", async (t) => {
    const { cwd, run } = workspace(t, { "run/calls/a/record.json": "{" });
    const cases = {
      "--from run": /is a whole run; name one call's folder, such as run.calls.a/,
      "--from run/calls/a": /record.json: .*JSON/,
      "--replay": /--replay goes only with --from/,
      "--from run --replace name": /must be OLD=NEW/,
    };
    for (const [line, message] of Object.entries(cases)) {
      const { code, stderr } = await run(`init ${line}`);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
    assert.deepEqual(readdirSync(cwd), ["run"]);
  });
});
