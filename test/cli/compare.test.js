import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { saveChangedRuns } from "../report/changed-runs.js";
import { recordsIn } from "../support/calls.js";
import { startChatServer } from "../support/chat-server.js";
import { dialbench, folderWith } from "../support/cli.js";

test("compare names what changed and where the calls part, and fails on it only when asked to", async (t) => {
  const cwd = folderWith(t);
  await saveChangedRuns(cwd);
  const compare = (...args) => dialbench(t, ["compare", "before", "after", ...args], { cwd });
  const { code, stdout } = await compare("--out", "site");
  assert.equal(code, 0);
  assert.match(stdout, /too few calls to tell/);
  assert.match(stdout, /> baseline +agent +freeze\(last4: 4821\) \(took 300 ms\)/);
  assert.match(stdout, /> candidate +agent +Your card is now frozen\. \(after 3000 ms\)/);
  const markdown = readFileSync(join(cwd, "site/summary.md"), "utf8");
  assert.match(markdown, /\| `breaks` \| 2\/2 \| 0\/2 \| `no-empty-claim: No tool froze it\.` \|/);
  assert.match(markdown, /\*\*agent, parting\*\* \| `freeze/);

  const gated = await compare("--fail-on", "newly-failing", "--json");
  const idsOf = (kind) => gated.json[kind].map(({ id }) => id);
  assert.deepEqual(
    [gated.code, ...["newlyFailing", "newlyPassing", "flaky"].map(idsOf)],
    [1, ["also-breaks", "breaks", "other"], ["mended"], ["wobbles"]],
  );
  assert.equal((await dialbench(t, ["compare", "before", "before", "--fail-on", "newly-failing"], { cwd })).code, 0);
});

test("run --only-failed places a run's misses again, as that run was started", async (t) => {
  let closesAt = "five";
  const agent = await startChatServer(({ last }) => (/close/.test(last) ? `At ${closesAt}.` : "We open at nine."));
  t.after(agent.close);
  const scenario = (id, hour) =>
    `id: ${id}\ncaller: { verbatim: true, steps: [When do you ${id}?] }\nassertions: [{ id: hour, says: ${hour} }]`;
  const cwd = folderWith(t, {
    "my shop/open.yaml": scenario("open", "nine"),
    "my shop/close.yaml": scenario("close", "six"),
  });
  const run = (...args) => dialbench(t, ["run", ...args], { cwd });
  assert.equal((await run("my shop", "--agent", agent.url, "--repeat", 2, "--out", "first")).code, 1);

  closesAt = "six";
  const again = await run("--only-failed", "first", "--out", "second");
  assert.equal(again.code, 0, again.stderr);
  assert.deepEqual(
    recordsIn(cwd, "second")
      .map(({ scenario }) => `${scenario.id} ${scenario.repeat}`)
      .sort(),
    ["close 1", "close 2"],
  );
  const none = await run("--only-failed", "second");
  assert.deepEqual([none.code, /nothing to place/.test(none.stdout)], [0, true]);
  const other = await run("my shop/open.yaml", "--only-failed", "first");
  assert.deepEqual([other.code, /not among those named: close/.test(other.stderr)], [2, true]);
  assert.equal((await run("my shop")).code, 2);

  await dialbench(t, ["report", "first"], { cwd });
  const { id } = recordsIn(cwd, "first").find(({ grade }) => !grade.passed);
  const page = readFileSync(join(cwd, "first/report/dialbench-data/1/calls", `${id}.js`), "utf8");
  assert.ok(page.includes(`dialbench run 'my shop/close.yaml' --agent ${agent.url}`));
});
