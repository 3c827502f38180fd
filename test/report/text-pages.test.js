/** The pages of calls in text, and of calls in which the caller guessed. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { importCalls } from "#src/api/index";
import { LIBRARY } from "../import/transcripts.js";
import { shared } from "../server/served.js";
import { guessedCall } from "../stats/runs.js";
import { launchBrowser, needsChromium, openPage } from "../support/browser.js";
import { folderWith } from "../support/cli.js";
import { reportOn, saveRun } from "./fixtures.js";

const OF_THE_WIRE = /\d m?s\b|audio|latency|recording|SIP|Connected/i;

describe("pages with no line to show", needsChromium(), () => {
  const suite = shared(after);
  let root, browser;
  before(async () => {
    root = folderWith(suite, LIBRARY);
    browser = await launchBrowser();
    suite.after(() => browser.close());
  });

  async function openImport(t, name, options) {
    const { folder } = await importCalls(join(root, "calls.jsonl"), { out: join(root, name), ...options });
    const page = await openPage(t, browser, await reportOn([folder]));
    await page.getByRole("region", { name: "Calls" }).waitFor();
    return page;
  }
  const textOf = (page) => page.locator("main").innerText();

  test("an imported call shows its turns, tools, policy and source, and no time", async (t) => {
    const page = await openImport(t, "graded", { scenario: join(root, "rules.yaml") });
    assert.match(await textOf(page), /66\.7%/);
    assert.doesNotMatch(await textOf(page), OF_THE_WIRE);
    await page.getByRole("link", { name: "waives: Failed" }).click();
    await page.getByRole("tab", { name: "Policy" }).waitFor();
    assert.deepEqual((await page.locator(".said").allTextContents()).slice(2), [
      "turn 3callerAnd the fine?",
      "turn 4toolwaive_fine()",
      "turn 4agentGone.",
    ]);
    assert.doesNotMatch((await textOf(page)).replaceAll(root, ""), OF_THE_WIRE);
    assert.equal(await page.locator("audio, canvas").count(), 0);
    for (const [name, text] of [
      ["Policy", "Never waive a fine."],
      ["Source", "calls.jsonl"],
      ["Scenario", "keeps-fines"],
    ]) {
      await page.getByRole("tab", { name }).click();
      await page.getByRole("tabpanel").getByText(text).waitFor();
    }
  });

  test("an import with no scenario shows no score", async (t) => {
    const text = await textOf(await openImport(t, "ungraded"));
    assert.match(text, /none has been graded/);
    assert.doesNotMatch(text, /%|0\/3|Completion/);
  });

  test("a guess on the chat line is marked, with the reply to paste", async (t) => {
    const connection = { status: "answered", sipStatus: null, codec: null, line: "chat" };
    const record = guessedCall({ greets: "F" }, ["greets"], { connection });
    const report = await reportOn([await saveRun(join(root, "chat"), { records: [record] })]);
    const page = await openPage(t, browser, `${report}#call=${record.id}`);
    const guesses = await page.getByRole("region", { name: "Guesses" }).innerText();
    assert.match(guesses, /Which branch[\s\S]*The atlas\.[\s\S]*- when: "you collect it from"/);
    assert.deepEqual(await page.locator(".said.caller .tag").allTextContents(), ["unsure"]);
    assert.match(await page.getByRole("note").innerText(), /miss is the caller's/);
    assert.deepEqual(await page.getByRole("tab").allInnerTexts(), ["Tools", "Source", "Scenario", "Rerun"]);
  });
});
