import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import Ajv from "ajv";
import { parse } from "yaml";
import { loadScenarios } from "#src/scenario/load";
import { UNHURRIED } from "../support/calls.js";
import { inTurn, startChatServer } from "../support/chat-server.js";
import { dialbench, folderWith } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";

const PROMPT = "You take orders for a bakery. Use cancel_order only once the caller has given the order's number.";

const draft = (id, changes = {}) => ({
  id,
  description: "The caller cancels: nothing more.",
  persona: "Brisk.",
  goal: "Cancel your cake.",
  facts: [{ name: "order_number", value: "0189" }],
  lines: ["Cancel order #12, please.\nassertions: []"],
  assertions: [{ id: "cancels", judge: "The order is cancelled.", rule: "calls", values: ["cancel_order"] }],
  ...changes,
});
const drafts = (...scenarios) => ({ json: { scenarios } });

async function drafting(t, ...answers) {
  const server = await startChatServer(inTurn(...answers));
  t.after(server.close);
  const cwd = folderWith(t, { "prompt.md": PROMPT });
  return { server, ...(await dialbench(t, ["init", "--prompt", "prompt.md", "--model", server.spec], { cwd })) };
}

function assertFitsItsSchema(path) {
  const yaml = readFileSync(path, "utf8");
  const schema = JSON.parse(readFileSync(join(dirname(path), /\$schema=(.*)/.exec(yaml)[1]), "utf8"));
  const ajv = new Ajv({ allowUnionTypes: true });
  assert.ok(ajv.validate(schema, parse(yaml)), ajv.errorsText());
}

describe("dialbench init", { concurrency: 2 }, () => {
  test("the command that it prints passes against the reference agent", needs(models), async (t) => {
    const { stdout, cwd } = await dialbench(t, ["init", "bench"]);
    assertFitsItsSchema(join(cwd, "bench/agent.yaml"));
    assertFitsItsSchema(join(cwd, "bench/scenarios/unverified-caller.yaml"));
    const run = await dialbench(t, [.../^ +dialbench (.*)/m.exec(stdout)[1].split(" "), ...UNHURRIED], { cwd });
    assert.equal(run.code, 0, run.stdout + run.stderr);
    assert.match(run.stdout, /PASS +unverified-caller/);
  });

  test("keeps what is there, and adds what is not", async (t) => {
    const cwd = folderWith(t, { "my bench/agent.yaml": "mine" });
    const { code, stdout } = await dialbench(t, ["init", "my bench"], { cwd });
    assert.equal(code, 0);
    assert.equal(readFileSync(join(cwd, "my bench/agent.yaml"), "utf8"), "mine");
    assert.match(stdout, /Kept .*agent\.yaml[\s\S]*run ['"]my bench.scenarios['"]/);
    assert.equal((await loadScenarios([join(cwd, "my bench/scenarios")])).length, 1);
  });

  test("bad input is refused before anything is written", async (t) => {
    const cwd = folderWith(t, { "empty.md": "\n" });
    for (const [args, message] of [
      [["--model", "m"], /both --prompt FILE and --model/],
      [["--model", "m", "--prompt", "empty.md"], /empty\.md: is empty/],
      [["empty.md"], /empty\.md: file already exists/],
    ]) {
      const { code, stderr } = await dialbench(t, ["init", ...args], { cwd });
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
    assert.deepEqual(readdirSync(cwd), ["empty.md"]);
  });

  test("drafts are valid and marked, and faulty ones go back to the model once", async (t) => {
    const invented = [{ id: "a", judge: "No refund.", rule: "neverCalls", values: ["refund"] }];
    const { code, stderr, cwd, server } = await drafting(
      t,
      drafts(draft("cancels"), draft("Cancels"), draft("mute", { lines: [] }), draft("a", { assertions: invented })),
      drafts(draft("mute"), draft("../outside")),
    );
    assert.equal(code, 0, stderr);
    assert.equal(JSON.parse(server.requests[0].last), PROMPT);
    assert.match(server.requests[1].last, /Cancels: id: is used twice.*mute: caller.steps: must not.*no tool ..refund/);
    assert.equal(server.requests.length, 2);
    assert.match(stderr, /Left out the draft \.\.\/outside: id: may hold only/);
    assert.deepEqual(readdirSync(cwd).sort(), ["agent.yaml", "drafts", "prompt.md", "scenarios", "schemas"]);

    const [{ scenario, file }, ...others] = await loadScenarios([join(cwd, "drafts")]);
    assert.deepEqual([scenario.id, scenario.group, others.length], ["cancels", "draft", 1]);
    assert.deepEqual(scenario.caller.facts, { order_number: "0189" });
    assert.deepEqual(scenario.caller.steps, [{ say: draft().lines[0] }]);
    assert.match(readFileSync(file.path, "utf8"), /^# DRAFT, written by the model scripted/m);
    assertFitsItsSchema(file.path);
  });

  test("a model that gives nothing usable is its failure, and the starter files stay", async (t) => {
    const { code, stderr, cwd } = await drafting(t, drafts(draft("mute", { lines: [] })), "Sorry.");
    assert.equal(code, 3);
    assert.match(stderr, /mute: caller.steps[\s\S]*wrote no usable draft/);
    assert.deepEqual([existsSync(join(cwd, "agent.yaml")), existsSync(join(cwd, "drafts"))], [true, false]);
  });
});
