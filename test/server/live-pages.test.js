/** The live pages in Chromium, on a server that places real calls. The tests follow one another. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { launchBrowser, needsChromium, openPage } from "../support/browser.js";
import { folderWith } from "../support/cli.js";
import { DINER, QUICK, shared, startNode, TOKEN, until } from "./served.js";
import { report, switchboard } from "./switchboard.js";

const HOSTILE = "<img src=x onerror=alert(1)>";

describe("the live pages", needsChromium(), () => {
  const suite = shared(after);
  let board;
  let server;
  let browser;
  let page;

  before(async () => {
    board = await switchboard(suite);
    const cwd = folderWith(suite, {
      ...DINER,
      "host.yaml": `name: host\ntarget: ${board.uri}\n`,
      "idle.yaml": "name: idle\ntarget: ws://127.0.0.1:9\n",
      "watch.yaml": 'schedules: { name: watch, cron: "* * * * *", agent: idle, pack: diner, only: book }\n',
    });
    const args = ["--agent", "host.yaml", "--agent", "idle.yaml", "--pack", "diner", "--schedules", "watch.yaml"];
    [server, browser] = await Promise.all([startNode(suite, ["serve", ...args, ...QUICK], { cwd }), launchBrowser()]);
    suite.after(() => browser.close());
    page = await openPage(suite, browser, server.url);
  });

  const shows = (text) => page.getByText(text).first().waitFor();
  const click = (role, name) => page.getByRole(role, { name }).first().click();

  async function start(calls) {
    board.calls = [];
    await click("link", "Runs");
    await click("button", `Place ${calls} calls`);
    await until(() => board.calls.filter(({ greeted }) => greeted).length === calls);
  }

  test("ask for the token, take it from a link too, and show the runs that the clock starts", async (t) => {
    for (const token of ["wrong", TOKEN]) {
      await page.getByLabel("API token").fill(token);
      await page.keyboard.press("Enter");
      if (token !== TOKEN) await shows("not this server's token");
    }
    await page.getByRole("region", { name: "History" }).getByText("watch").first().waitFor();
    const linked = await openPage(t, browser, `${server.url}/#token=${TOKEN}`);
    await linked.getByRole("heading", { name: "Runs", exact: true }).waitFor();
    assert.equal(linked.url(), `${server.url}/`);
  });

  test("go from starting a run, through its progress, to a failed call and hearing its evidence", async () => {
    await start(2);
    await shows("0 of 2 calls");
    const [first, second] = board.calls;
    await report(`${first.url}/events`, "book_table");
    await report(`${second.url}/events`, "refund", { arguments: { note: HOSTILE } });
    first.hangUp();
    await shows("1 of 2 calls");
    second.hangUp();
    await page.getByRole("link", { name: "Label assertions" }).waitFor();

    const { scenario } = await server.get(`/v1/calls/${second.id}`);
    await click("link", `${scenario.id} #1: Failed`);
    const assertions = page.getByRole("region", { name: "Assertions" });
    const heading = assertions.getByRole("button", { name: "no-refund" });
    if ((await heading.getAttribute("aria-expanded")) === "false") await heading.click();
    await assertions
      .getByRole("button", { name: /\d s refund/ })
      .first()
      .click();
    await page.waitForFunction(() => document.querySelector("audio").played.length > 0);
    await shows(HOSTILE);
    assert.ok(page.requested.every((url) => url.includes(server.url) && !url.includes(TOKEN)));
  });

  test("take labels by keyboard with no verdict in sight, and then set the grader against them", async () => {
    await page.goBack();
    await click("link", "Label assertions");
    await shows("0 of 4 statements");
    assert.doesNotMatch(await page.locator("body").innerText(), /host|Passed|Failed/);
    for (const key of ["u", "ArrowUp", "p", "p", "p"]) await page.keyboard.press(key);
    await shows("3 of 4 statements");
    const run = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("label");
    await until(async () => (await (await server.raw(`/v1/runs/${run}/labels`)).text()).split(",pass,").length === 4);
    await page.reload();
    await shows("3 of 4 statements");
    await page.keyboard.press("f");
    await shows("Agreement with rules");
    const [download] = await Promise.all([page.waitForEvent("download"), click("button", "Save labels.csv")]);
    const labels = readFileSync(await download.path(), "utf8").match(/,(pass|fail|unsure),/g);
    assert.deepEqual(labels.sort(), [",fail,", ",pass,", ",pass,", ",pass,"]);
  });

  test("cancel a run, and compare runs", async () => {
    await start(2);
    await click("button", "Cancel run");
    await page.getByRole("heading", { name: "host interrupted" }).waitFor();
    assert.ok(board.calls.every(({ over }) => over));
    await click("link", "Runs");
    for (const index of [0, 1]) await page.getByRole("checkbox", { name: /host/ }).nth(index).check();
    await click("link", "Compare 2 runs");
    await page.getByRole("heading", { name: "Leaderboard" }).waitFor();
  });
});
