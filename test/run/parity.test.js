/** One plan, with the same refusals and one failure of ours, through each way of placing calls. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { QUICK, startNode } from "../server/served.js";
import { voice } from "../support/audio.js";
import { wavOf } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { agent, bookTable } from "../support/load.js";

const TOOLS = {
  book: "book_table",
  cancel: "cancel_table",
  busy: "book_table",
  full: "book_table",
  lost: "book_table",
};

/** The agent's hook sends two scenarios to a phone that refuses every call, and fails for a third. */
async function project(t) {
  const [far, refusing] = await Promise.all([agent(t, { onCall: bookTable }), agent(t, { refuses: () => true })]);
  const hook = createServer(async (request, response) => {
    const { scenarioId } = await json(request);
    response.writeHead(scenarioId === "lost" ? 500 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(["busy", "full"].includes(scenarioId) ? { target: refusing.uri } : {}));
  }).listen(0, "127.0.0.1");
  await once(hook, "listening");
  t.after(() => hook.close());
  const scenarios = Object.entries(TOOLS).map(([id, tool]) => [
    `diner/${id}.yaml`,
    `id: ${id}\ngroup: all\ncaller: { steps: [{ play: line.wav }] }\nassertions: [{ id: it, calls: ${tool} }]\n`,
  ]);
  return folderWith(t, {
    ...Object.fromEntries(scenarios),
    "diner/line.wav": wavOf(voice(400)),
    "host.yaml": `name: host\ntarget: ${far.uri}\nhooks: { beforeCall: "http://127.0.0.1:${hook.address().port}/" }\n`,
  });
}

/** All of a summary but its timings, its cost by the minute, and what only a load run has. */
function scoresIn({ calls: { sampled: _sampled, ...calls }, ...summary }) {
  const names = "completion interval standardError validCompletion connectRate attempts causes passAtK passHatK groups";
  const scores = [...names.split(" "), "conditions", "scenarios", "disturbed"].map((name) => [name, summary[name]]);
  return { calls, ...Object.fromEntries(scores), timed: summary.timeToFirstAudioMs.count };
}

test("run, load and a worker give the same summary", async (t) => {
  const cwd = await project(t);
  const command = (...args) => dialbench(t, [...args, ...QUICK, "--json", "--http-port", 0], { cwd });
  const onWorker = async () => {
    const node = await startNode(t, ["serve", "--agent", "host.yaml", "--pack", "diner", ...QUICK], { cwd });
    const { body } = await node.send("POST", "/v1/runs", { agent: "host", pack: "diner" });
    const { summary } = await node.endOf(body.id);
    node.child.kill();
    await node.ended;
    return summary;
  };
  const [run, load, worker] = await Promise.all([
    command("run", "diner", "--agent", "host.yaml"),
    command("load", "host.yaml", "--scenarios", "diner", "--calls", 5, "--sample", 1),
    onWorker(),
  ]);

  const scores = scoresIn(run.json);
  assert.deepEqual(scores.calls, {
    attempted: 5,
    answered: 2,
    passed: 1,
    failed: 3,
    ungraded: 1,
    scored: 4,
    cutShort: 1,
  });
  assert.deepEqual([scores.completion, scores.connectRate], [1 / 4, 2 / 4]);
  assert.deepEqual([scores.causes.harness, scores.causes.connect, scores.causes.toolEvidence], [1, 2, 1]);
  assert.deepEqual(scoresIn(load.json), scores);
  assert.deepEqual(scoresIn(worker), scores);
  assert.deepEqual([run.code, load.code], [3, 3]);
});
