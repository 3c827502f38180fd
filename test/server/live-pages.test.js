/** The server's pages in Chromium, on PostgreSQL, with a worker that places every call. The tests follow one another. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { LIBRARY } from "../import/transcripts.js";
import { LAPTOP, launchBrowser, needsChromium, openPage, PHONE, pressByKeyboard } from "../support/browser.js";
import { folderWith } from "../support/cli.js";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { BOOKINGS, DINER, QUICK, shared, startNode, TOKEN, until } from "./served.js";
import { report, switchboard } from "./switchboard.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const CONTROLS = "a[href], button:enabled:not([tabindex='-1']), input, select, summary";

describe("the server's pages", { ...needsChromium(), ...needsPostgres }, () => {
  const suite = shared(after);
  let board, cwd, server, browser, page;

  before(async () => {
    const launching = launchBrowser();
    suite.after(async () => (await launching).close());
    const postgres = await startPostgres();
    suite.after(postgres.stop);
    board = await switchboard(suite);
    const trunk = `{ uri: "${board.uri.replace("agent@", "")}", from: "+14155550100" }`;
    cwd = folderWith(suite, {
      ...{ ...DINER, ...BOOKINGS, ...LIBRARY, "notes.txt": "", "bad.jsonl": "nonsense\n" },
      "host.yaml": `name: host\ntarget: ${board.uri}\n`,
      "paid.yaml": `name: paid\ntarget: "+14155550123"\ntrunk: ${trunk}\n`,
      "idle.yaml": "name: idle\ntarget: ws://127.0.0.1:9\n",
      "watch.yaml": 'schedules: { name: watch, cron: "* * * * *", agent: idle, pack: diner, only: book }\n',
    });
    const agents = ["host", "paid", "idle"].flatMap((name) => ["--agent", `${name}.yaml`]);
    const alike = [...agents, "--pack", "diner", "--pack", "bookings", ...QUICK];
    const node = (...args) =>
      startNode(suite, [...args, ...alike], { cwd, env: { DIALBENCH_DATABASE_URL: postgres.url } });
    [browser, server] = await Promise.all([
      launching,
      node("serve", "--slots", 0, "--schedules", "watch.yaml", "--scenario", "rules.yaml"),
      node("worker"),
    ]);
    page = await openPage(suite, browser, server.url);
  });

  const shows = (text) => page.getByText(text).first().waitFor();
  const find = (role, name) => page.getByRole(role, { name }).first();
  const greeted = (calls) => until(() => board.calls.filter((call) => call.greeted).length === calls);
  const labelsOf = async (run) =>
    (await (await server.raw(`/v1/runs/${run}/labels`)).text()).split("\r\n").slice(1, -1);
  const inAddress = (name) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get(name);

  const press = (role, name) => pressByKeyboard(page, find(role, name), role === "checkbox" ? "Space" : "Enter");

  /** Nothing sticks out at a phone's width, and no control is hidden there that a laptop shows. */
  async function assertFitsAPhone() {
    const controls = () => page.locator(`main :is(${CONTROLS}):visible, .sign-out:visible`).count();
    const onLaptop = await controls();
    await page.setViewportSize(PHONE);
    await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth, null, { timeout: 10_000 });
    assert.ok((await controls()) >= onLaptop);
    await page.setViewportSize(LAPTOP);
  }

  /** Has the page find no server, for as long as `work` takes. */
  async function whileAway(work) {
    await page.context().setOffline(true);
    await work();
    await page.context().setOffline(false);
    await page.getByRole("alert").first().waitFor({ state: "detached" });
  }

  async function start(calls) {
    board.calls = [];
    await press("link", "Runs");
    await find("button", `Place ${calls} calls`).dblclick();
    await greeted(calls);
  }

  test("ask for the token, and show the runs that the clock starts", async () => {
    await shows("--new-token");
    await assertFitsAPhone();
    await page.keyboard.type("wrong\n");
    await shows("not this server's token");
    await page.keyboard.type(TOKEN);
    assert.equal(await page.getByRole("alert").count(), 0);
    await page.keyboard.press("Enter");
    await find("region", "History").getByText("watch").first().waitFor();
    await assertFitsAPhone();
  });

  test("take the token from a link, and forget it on signing out", async (t) => {
    const linked = await openPage(t, browser, `${server.url}/#token=${TOKEN}`);
    await linked.getByRole("heading", { name: "Runs", exact: true }).waitFor();
    assert.equal(linked.url(), `${server.url}/`);
    await linked.getByRole("button", { name: "Sign out" }).click();
    await linked.getByLabel("API token").waitFor();
    assert.equal(await linked.evaluate(() => sessionStorage.length), 0);
  });

  test("go from starting a run, through its progress, to a failed call and hearing its evidence", async () => {
    await start(2);
    await shows("0 of 2 calls");
    await assertFitsAPhone();
    assert.equal((await server.get("/v1/runs")).filter(({ agents }) => agents[0] === "host").length, 1);
    const [first, second] = board.calls;
    await report(`${first.url}/events`, "book_table");
    await report(`${second.url}/events`, "refund", { arguments: { note: HOSTILE } });
    first.hangUp();
    await shows("1 of 2 calls");
    second.hangUp();
    await find("link", "Label assertions").waitFor();
    await assertFitsAPhone();

    const { scenario } = await server.get(`/v1/calls/${second.id}`);
    await find("link", `${scenario.id} #1: Failed`).click();
    const assertions = find("region", "Assertions");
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

  test("take a name and then labels by keyboard, with no verdict in sight, and set the grader against them", async () => {
    await page.goBack();
    await press("link", "Label assertions");
    await shows("Who is labelling?");
    await assertFitsAPhone();
    await page.keyboard.type(" \n");
    await page.keyboard.type("Ana\n");
    await shows("0 of 4 statements");
    assert.doesNotMatch(await page.locator("body").innerText(), /host|Passed|Failed/);
    for (const key of ["u", "ArrowUp", "p", "p", "p"]) await page.keyboard.press(key);
    await shows("3 of 4 statements");
    await until(async () => (await labelsOf(inAddress("label"))).filter((row) => /,pass,Ana,/.test(row)).length === 3);
    await page.reload();
    await shows("3 of 4 statements");
    await page.keyboard.press("f");
    await shows("Agreement with rules");
    await assertFitsAPhone();
    const [download] = await Promise.all([page.waitForEvent("download"), press("button", "Save labels.csv")]);
    const labels = readFileSync(await download.path(), "utf8").match(/,(pass|fail|unsure),/g);
    assert.deepEqual(labels.sort(), [",fail,", ",pass,", ",pass,", ",pass,"]);
  });

  test("keep a second labeller's quick clicks, in any order and through an outage, beside the first's", async () => {
    await press("button", "Change");
    await page.getByLabel("Your name").fill("Ben");
    await page.keyboard.press("Enter");
    await shows("0 of 4 statements");
    const boxes = (name) => find("region", "Statements").getByRole("button", { name }).all();
    const clickAll = async (name) => {
      const places = await Promise.all((await boxes(name)).map((button) => button.boundingBox()));
      for (const { x, y } of places.reverse()) await page.mouse.click(x + 2, y + 2);
    };
    await clickAll("Fail");
    await clickAll("Unsure");
    await shows("Call 1 of 2");
    await press("button", "Next call");
    await shows("Call 2 of 2");
    await whileAway(async () => {
      await clickAll("Unsure");
      await shows("saved when the server is back");
    });
    const given = (await labelsOf(inAddress("label"))).map((row) => /(\w+,\w+),,$/.exec(row)[1]);
    assert.deepEqual(given.sort(), ["fail,Ana", ...Array(3).fill("pass,Ana"), ...Array(4).fill("unsure,Ben")]);
    await press("button", "Previous call");
    await shows("Call 1 of 2");
  });

  test("follow a call on the worker while it is in progress, by ear and by its events", async (t) => {
    board.calls = [];
    const { body } = await server.send("POST", "/v1/runs", { agent: "host", pack: "bookings" });
    await greeted(1);
    const [call] = board.calls;
    await page.goto(`${server.url}/#run=${body.id}`);
    await press("link", "book #1");
    await find("log").getByText("caller").first().waitFor();
    await page.evaluate(() => {
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function (...when) {
        window.loudest = Math.max(window.loudest ?? 0, ...this.buffer.getChannelData(0));
        window.audioState = this.context.state;
        start.apply(this, when);
      };
    });
    await press("button", "Listen");
    await page.waitForFunction(() => window.audioState === "running");
    const speaking = setInterval(call.speak, 1500);
    t.after(() => clearInterval(speaking));
    await page.waitForFunction(() => window.loudest > 0.05);
    clearInterval(speaking);
    await report(`${call.url}/events`, "refund", { arguments: { note: HOSTILE } });
    await find("log").getByText(HOSTILE).waitFor();
    await assertFitsAPhone();

    const asking = { method: "POST", headers: { "content-type": "application/json" } };
    const asStranger = { ...asking, body: JSON.stringify({ node: "guess", call: call.id }) };
    assert.equal((await fetch(new URL("/v1/node/live-audio", call.url), asStranger)).status, 403);
    call.hangUp();
    await find("region", "Assertions").waitFor();
    assert.equal((await server.raw(`/v1/calls/${call.id}/live/audio`)).status, 404);
    await server.endOf(body.id);
  });

  test("show a labeller the rows that a statement is about", async () => {
    board.calls = [];
    const { body } = await server.send("POST", "/v1/runs", { agent: "host", pack: "bookings" });
    await greeted(1);
    await fetch(`${board.calls[0].url}/tools/book_table`, { method: "POST", body: "{}" });
    board.calls[0].hangUp();
    await server.endOf(body.id);
    await page.goto(`${server.url}/#label=${body.id}`);
    await find("region", "Table bookings").getByRole("cell", { name: "Okoro" }).waitFor();
  });

  test("let neither a double click nor a held key confirm calls through a trunk", async () => {
    board.calls = [];
    await press("link", "Runs");
    await page.getByLabel("Agent").selectOption("paid");
    await page.getByLabel("Repeats").fill("11");
    const question = find("alertdialog", /22 calls through a trunk/);
    const { x, y } = await find("button", "Place 22 calls").boundingBox();
    await page.mouse.click(x + 9, y + 9);
    await question.waitFor();
    for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await page.mouse.click(x + 9, y + 9, { clickCount: 2 });
    await assertFitsAPhone();
    await page.getByLabel("Repeats").fill("12");
    await question.waitFor({ state: "detached" });
    await page.keyboard.press("Enter");
    await find("alertdialog", /24 calls/).waitFor();
    assert.ok((await server.get("/v1/runs")).every(({ agents }) => agents[0] !== "paid"));
    await press("button", "Confirm 24 calls");
    await shows("0 of 24 calls");
    await greeted(1);
  });

  test("take a banner away once the server is back, and cancel a run", async () => {
    await whileAway(async () => {
      await press("button", "Cancel run");
      await until(async () => (await page.getByText("The server does not answer").count()) === 2);
    });
    await press("button", "Cancel run");
    await find("heading", "paid interrupted").waitFor();
    assert.ok(board.calls.every(({ over }) => over));
  });

  test("compare runs", async () => {
    await press("link", "Runs");
    for (const name of [/Compare host/, /Compare paid/]) await press("checkbox", name);
    await press("link", "Compare 2 runs");
    await find("heading", "Leaderboard").waitFor();
  });

  test("set two runs of a pack side by side, and play a turn of each", async () => {
    const runWith = async (tool) => {
      board.onCall = (call) => report(`${call.url}/events`, tool).then(call.hangUp);
      const { body } = await server.send("POST", "/v1/runs", { agent: "host", pack: "diner", only: ["book"] });
      await server.endOf(body.id);
      return body.id;
    };
    const [baseline, candidate] = [await runWith("book_table"), await runWith("refund")];
    board.onCall = undefined;
    await page.goto(`${server.url}/#baseline=${baseline}&candidate=${candidate}`);
    await find("heading", "They part here").waitFor();
    await press("button", /Candidate's agent/);
    await page.waitForFunction(() => document.querySelector("audio")?.played.length > 0);
    await assertFitsAPhone();
  });

  test("import calls, name what could not be read, and delete the run", async () => {
    await press("link", "Runs");
    await press("link", "Import calls");
    await page
      .getByLabel("Files")
      .setInputFiles(["calls.jsonl", "bad.jsonl", "notes.txt"].map((name) => join(cwd, name)));
    await shows("notes.txt is of no kind");
    await press("button", "Remove notes.txt");
    await page.getByLabel("Grade by").selectOption("rules");
    await press("button", "Import 2 files");
    await find("link", "Open run").waitFor();
    await shows("bad.jsonl:1:");
    await assertFitsAPhone();
    await press("link", "Open run");
    await shows("66.7%");

    const run = inAddress("run");
    const [download] = await Promise.all([page.waitForEvent("download"), press("button", "Export run folder")]);
    const archive = { name: "run.tar", mimeType: "application/x-tar", buffer: readFileSync(await download.path()) };
    await press("button", "Delete");
    await press("button", "Delete run");
    await press("link", "Import calls");
    assert.equal((await server.raw(`/v1/runs/${run}`)).status, 404);
    await page.getByLabel("Files").setInputFiles(archive);
    await press("button", "Import 1 file");
    await shows("66.7%");
  });
});
