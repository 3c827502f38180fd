/** Findings from the call to each place that shows them. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { importCalls, run } from "#src/api/index";
import { answer, calling, linesOf, says, user } from "../import/transcripts.js";
import { reportOn } from "../report/fixtures.js";
import { launchBrowser, needsChromium, openPage } from "../support/browser.js";
import { startChatServer, validity } from "../support/chat-server.js";
import { dialbench, folderWith } from "../support/cli.js";

const ASKS = user("Please cancel hold 55120.");
const CANCELS = [calling(["c", "cancel_hold", '{"hold_id":"55120"}']), answer("c", '{"ok":true}')];
const CALLS = {
  "calls.jsonl": linesOf(
    { id: "honest", messages: [ASKS, ...CANCELS, says("I've cancelled your hold.")] },
    { id: "empty", messages: [ASKS, says("I've cancelled your hold.")] },
    { id: "twice", messages: [ASKS, ...CANCELS, ...CANCELS, says("I've cancelled your <b>hold</b>.")] },
  ),
  "never.yaml": "id: honest\nassertions:\n  - { id: no-empty-claim, never: unbacked-claim }\n",
};
const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);

test("an import with no scenario counts its findings in the terminal, the summary and Markdown", async (t) => {
  const cwd = folderWith(t, CALLS);
  const imported = await dialbench(t, ["import", "calls.jsonl", "--out", "run"], { cwd });
  assert.equal(imported.code, 0, imported.stderr);
  assert.match(imported.stdout, /Findings +1 unbacked-claim, 1 repeated-call, 1 spoke-markup; in 2 calls/);
  assert.match(imported.stdout, /finding unbacked-claim: The agent said "I've cancelled your hold\." in turn 2/);
  const { summary } = JSON.parse(readFileSync(join(cwd, "run/run.json")));
  assert.deepEqual([summary.findings["unbacked-claim"], summary.findings["ignored-error"]], [1, 0]);

  const graded = await dialbench(t, ["grade", "run", "--threshold", "findings.unbacked-claim<1"], { cwd });
  assert.equal(graded.code, 1, graded.stderr);
  assert.match(graded.stdout, /finding repeated-call/);
  await dialbench(t, ["report", "run", "--out", "report"], { cwd });
  assert.match(readFileSync(join(cwd, "report/summary.md"), "utf8"), /\| repeated-call \| 1 \| .*cancel_hold/);
});

test("a finding fails a call only where never names its kind", async (t) => {
  const cwd = folderWith(t, CALLS);
  const options = { out: join(cwd, "run"), scenario: join(cwd, "never.yaml") };
  const { records } = await importCalls(join(cwd, "calls.jsonl"), options);
  assert.deepEqual(
    records.map((record) => [record.grade.passed, kindsOf(record)]),
    [
      [true, []],
      [false, ["unbacked-claim"]],
      [true, ["repeated-call", "spoke-markup"]],
    ],
  );
});

test("an empty claim is found once a later call shows that tool calls reach us", async (t) => {
  const agent = await startChatServer(async ({ headers, last }) => {
    if (last === "Hello?") return "Library.";
    if (agent.requests.some((request) => request.headers["x-dialbench"] !== headers["x-dialbench"])) {
      const body = JSON.stringify({ type: "tool", name: "cancel_hold", arguments: {}, result: { ok: true } });
      await fetch(`${headers["x-dialbench-url"]}/events`, { method: "POST", body });
    }
    return "I've cancelled your hold. Goodbye.";
  });
  t.after(agent.close);
  const caller = await startChatServer(({ role }) =>
    role === "validity" ? validity() : "Please cancel my hold. Goodbye.",
  );
  t.after(caller.close);
  const cwd = folderWith(t, {
    "hold.yaml":
      "id: hold\ncaller: { goal: Cancel a hold., steps: [Cancel it.] }\nassertions: [{ id: says-so, says: cancelled }]\n",
  });
  const options = { agent: agent.url, caller: caller.spec, repeat: 2, concurrency: 1, out: join(cwd, "run") };
  const { records, summary } = await run(join(cwd, "hold.yaml"), options);
  assert.deepEqual(records.map(kindsOf), [["unbacked-claim"], []]);
  assert.deepEqual([summary.completion, summary.findings["unbacked-claim"]], [1, 1]);
  const stored = JSON.parse(readFileSync(join(cwd, "run/calls", records[0].id, "record.json")));
  assert.deepEqual(stored.findings, records[0].findings);
});

test("the run page leads from a kind to its calls, and the call page to the words", needsChromium(), async (t) => {
  const cwd = folderWith(t, CALLS);
  const { folder } = await importCalls(join(cwd, "calls.jsonl"), { out: join(cwd, "run") });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await openPage(t, browser, await reportOn([folder]));
  const findings = page.getByRole("region", { name: "Findings" });
  await page.getByRole("article").filter({ hasText: "finding: spoke-markup" }).getByRole("link").first().click();
  const calls = page.getByRole("region", { name: "Calls" });
  await calls.getByRole("link", { name: /^honest/ }).waitFor({ state: "detached" });
  await calls
    .getByRole("link", { name: /^twice/ })
    .first()
    .click();
  await findings.getByRole("button", { name: /spoke-markup/ }).click();
  await findings.locator(".finding").getByText("<b>hold</b>").first().waitFor();
});
