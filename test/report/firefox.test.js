/** The main paths through the pages, in the system's Firefox. Playwright drives only its own build of that. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import puppeteer from "puppeteer-core";
import { LIBRARY } from "../import/transcripts.js";
import { DINER, QUICK, shared, startNode, TOKEN, until } from "../server/served.js";
import { report, switchboard } from "../server/switchboard.js";
import { LAPTOP, PHONE, pathOf } from "../support/browser.js";
import { folderWith } from "../support/cli.js";
import { needs, programs } from "../support/needs.js";
import { saveChangedRuns } from "./changed-runs.js";
import { reportOn } from "./fixtures.js";

/** Whatever Firefox would ask of its maker goes to a closed port on loopback. */
const OFFLINE = {
  "network.proxy.type": 1,
  ...Object.fromEntries(
    ["http", "ssl"].flatMap((kind) => [
      [`network.proxy.${kind}`, "127.0.0.1"],
      [`network.proxy.${kind}_port`, 9],
    ]),
  ),
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
  "network.dns.forceResolve": "127.0.0.1",
};

describe("the pages in Firefox", needs(programs("firefox-esr")), () => {
  const suite = shared(after);
  let browser;
  before(async () => {
    const executablePath = pathOf("firefox-esr");
    browser = await puppeteer.launch({
      browser: "firefox",
      executablePath,
      defaultViewport: LAPTOP,
      extraPrefsFirefox: OFFLINE,
      timeout: 120_000,
    });
    suite.after(() => browser.close());
  });

  async function open(t, url) {
    const page = await browser.newPage();
    const faults = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
    await page.goto(url);
    const find = (selector, text = "") =>
      page.waitForFunction(
        (selector, text) => [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text)),
        {},
        selector,
        text,
      );
    return { page, find, click: async (...what) => (await find(...what)).click() };
  }

  test("a report goes from two runs, through where they part, to a call and its scenario", async (t) => {
    const { page, find, click } = await open(t, await reportOn(await saveChangedRuns(folderWith(t))));
    await click("[aria-label^='Side by side:']");
    await find(".pair.parts", "Your card is now frozen.");
    await click("a", "Candidate's call");
    await click(".cite", "now frozen");
    // With no sound card Firefox plays nothing, but it has read the recording and gone to the moment.
    await page.waitForFunction(() => document.querySelector("audio")?.currentTime > 6);
    await click("[role=tab]", "Rerun");
    await find("pre", "no-empty-claim");
    await page.goto(page.url().replace(/#.*/, "#run=2"));
    await find("[aria-label='The agent'] .size", "5");
    await page.setViewport(PHONE);
    await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
  });

  test("a server starts a run, follows a call, and takes an upload", async (t) => {
    const board = await switchboard(t);
    const cwd = folderWith(t, { ...DINER, ...LIBRARY, "host.yaml": `name: host\ntarget: ${board.uri}\n` });
    const server = await startNode(t, ["serve", "--agent", "host.yaml", "--pack", "diner", ...QUICK], { cwd });
    const { page, find, click } = await open(t, server.url);
    await (await find("input")).type(`${TOKEN}\n`);
    await click("button", "Place 2 calls");
    await until(() => board.calls.filter(({ greeted }) => greeted).length === 2);
    await click(".on-air a", "book");
    for (const { url } of board.calls) await report(`${url}/events`, "book_table");
    await find("[role=log]", "book_table");
    await page.evaluate(() => {
      AudioBufferSourceNode.prototype.start = function () {
        window.queuedS = this.buffer.duration;
      };
    });
    await click("button", "Listen");
    await page.waitForFunction(() => window.queuedS > 0);
    for (const call of board.calls) call.hangUp();
    await find("[aria-label=Assertions]", "right-tool");

    await page.goto(`${server.url}/#page=import`);
    await (await find("input[type=file]")).uploadFile(join(cwd, "calls.jsonl"));
    await click("button", "Import 1 file");
    await click("a", "Open run");
    await find("[aria-label='What to fix']");
  });
});
