import assert from "node:assert/strict";
import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { NO_PRICES } from "#src/stats/prices";
import { gradeOf, UNANSWERED } from "../stats/runs.js";
import { launchBrowser, needsChromium, openPage, PHONE } from "../support/browser.js";
import { agent, tool } from "../support/records.js";
import { benchmarkRun, eventfulCall, reportOn, saveRun, scenarioNamed, stageOf } from "./fixtures.js";

const HOSTILE = `</script><img src=x onerror="document.title='owned'"> "&amp;' \u2028`;

const failed = eventfulCall({ id: "call #1 of 50%" });
const passed = eventfulCall({
  id: "good",
  scenario: { id: "stolen-card", repeat: 2 },
  grade: gradeOf({ greets: "P" }),
});
const busy = eventfulCall({
  ...UNANSWERED,
  id: "busy",
  startedAt: "2026-01-01T00:01:00Z",
  scenario: { id: "balance", repeat: 1 },
  end: { by: "agent", reason: "rejected", atMs: 40, detail: "The far end answered 486 Busy Here." },
  sip: [failed.sip[0], { ...failed.sip[1], text: "SIP/2.0 486 Busy Here\r\n\r\n" }],
  grade: gradeOf({ greets: "U" }),
});
const scenarios = [scenarioNamed("stolen-card", "complex"), scenarioNamed("balance", "simple")];

describe("a report opened from disk", needsChromium(), () => {
  let root, browser, oneRun, ranked;
  before(async () => {
    root = mkdtempSync(join(tmpdir(), "dialbench-test-"));
    await reportOn([
      await saveRun(join(root, "run"), { records: [failed, passed, busy], recorded: [failed], scenarios }),
    ]);
    renameSync(join(root, "run"), join(root, "moved #1 é"));
    oneRun = pathToFileURL(join(root, "moved #1 é/report/index.html")).href;
    const size = { scenarios: 12, repeats: 2 };
    const stages = [stageOf(5, 1, 800), stageOf(50, 0.7, 2900)];
    ranked = await reportOn(
      [
        await saveRun(join(root, "weak"), benchmarkRun("weak", { ...size, skill: -1 })),
        await saveRun(join(root, "strong"), { ...benchmarkRun("strong", { ...size, skill: 2 }), summary: { stages } }),
      ],
      { prices: { ...NO_PRICES, agents: { strong: { perMinute: 0.1 } } } },
    );
    browser = await launchBrowser();
  });
  after(async () => {
    await browser?.close();
    rmSync(root, { recursive: true, force: true });
  });

  const callUrl = ({ id }) => `${oneRun}#${new URLSearchParams({ call: id })}`;
  const shows = (scope, text) => scope.getByText(text).first().waitFor();
  const region = (page, name) => page.getByRole("region", { name });

  /** Does `act`, and gives the seconds at which the audio then began and stopped. */
  async function listen(page, act) {
    const listening = await page.locator("audio").evaluateHandle((audio) => {
      const timeOf = (name) => new Promise((resolve) => audio.addEventListener(name, () => resolve(audio.currentTime)));
      return { heard: Promise.all([timeOf("playing"), timeOf("pause")]) };
    });
    await act();
    return listening.evaluate(({ heard }) => heard);
  }

  async function pauseAfter(page, second) {
    await page.waitForFunction((second) => document.querySelector("audio").currentTime > second + 0.01, second);
    await page.keyboard.press("Space");
  }

  test("goes from a run to a failed call to hearing its evidence, with the folder moved", async (t) => {
    const page = await openPage(t, browser, oneRun);
    await page
      .getByRole("article", { name: "Claimed what it had not done" })
      .getByRole("link", { name: "The call" })
      .click();
    await shows(region(page, "Calls"), "1 of 3");
    assert.deepEqual(
      page.requested.filter((url) => /\/calls\//.test(url)),
      [],
    );
    await page.getByRole("link", { name: "stolen-card #1: Failed" }).click();

    const assertions = region(page, "Assertions");
    assert.equal(await assertions.getByRole("button", { expanded: true }).innerText(), "no-empty-claim");
    assert.equal(await page.getByRole("slider").inputValue(), "9000");
    const evidence = assertions.getByRole("button", { name: "9.0 s Your card is frozen." });
    const [from, to] = await listen(page, () => evidence.click());
    assert.ok(from >= 8.84 && to >= 10 && to < 16, `played from ${from} to ${to}`);
    const played = await page.locator("audio").evaluate(({ played }) => played.start(played.length - 1));
    assert.ok(played < 9, "the sentence was heard from its start");
    const [resumed] = await listen(page, () => page.keyboard.press("Space").then(() => pauseAfter(page, to)));
    assert.ok(resumed >= 10, `Space went on from ${resumed}, and must not press the evidence again`);
    assert.ok(page.requested.every((url) => url.startsWith("file:")));

    await page.goBack();
    await shows(region(page, "Calls"), "1 of 3");
  });

  test("works by keyboard alone", async (t) => {
    const page = await openPage(t, browser, oneRun);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.getByRole("combobox", { name: "problem" }).focus();
    await press("Tab", "ArrowDown", "ArrowRight", "ArrowLeft", "Enter");
    await shows(page, "Miss 2 of 2");
    await shows(page.locator(".position"), "9.0 s");
    await press("ArrowLeft");
    await shows(page.locator(".position"), "7.0 s");
    const [from] = await listen(page, () => press("Space").then(() => pauseAfter(page, 7)));
    assert.ok(from >= 7, `played from ${from}`);
    await press("k");
    await shows(page.locator(".said[aria-current=true]"), "freeze(last4: 7356)");
    await page.getByRole("tab", { name: "Tools" }).focus();
    await press("ArrowRight");
    await page.getByRole("tabpanel", { name: "Turns" }).waitFor();
    await press("p");
    await shows(page, "Miss 1 of 2");
    assert.equal(await page.locator("audio").count(), 0);
  });

  test("puts sound, words, waits, tools, keys, holds and signalling on one axis", async (t) => {
    const page = await openPage(t, browser, callUrl(failed));
    const axis = await page.getByRole("slider").boundingBox();
    const secondOf = async (mark) => Math.round((160 * ((await mark.boundingBox()).x - axis.x)) / axis.width) / 10;
    const timeline = region(page, "Timeline");
    const expected = {
      "Your card is frozen.": 9,
      "Response: 600 ms": 3.5,
      find_cards: 4.3,
      "Presses 0#": 11,
      "On hold": 12,
      "Transfer to sip:desk@example.com": 15.5,
      REFER: 15.5,
    };
    for (const [title, second] of Object.entries(expected)) {
      assert.equal(await secondOf(timeline.getByTitle(title)), second, title);
    }
    assert.equal(await secondOf(timeline.locator(".caller .wave path")), 2.5);
    assert.equal(await secondOf(timeline.locator(".agent .wave path")), 0.6);

    const panel = page.getByRole("tabpanel");
    await timeline.getByText("180").click();
    await shows(panel.locator("pre"), "SIP/2.0 180 Ringing");
    await timeline.getByText("find_cards").click();
    await panel.getByRole("row", { name: "7356 cancelled" }).waitFor();
    await timeline.getByTitle("Response: 600 ms").click();
    await shows(panel, "find_cards 1,900 ms · freeze 500 ms");
    const [first, second] = await Promise.all(
      (await panel.locator(".turn .tools").all()).map((bar) => bar.boundingBox()),
    );
    assert.ok(first.x + first.width < second.x, "the time between two tools is not drawn as theirs");
    await page.getByRole("tab", { name: "Line" }).click();
    assert.match(await panel.innerText(), /MOS\s+3\.94\s+Loss\s+2\.1%/);
  });

  test("says why a call did not connect, and what is missing", async (t) => {
    const page = await openPage(t, browser, callUrl(busy));
    await shows(page.getByRole("note"), "The far end answered 486 Busy Here.");
    await shows(page.getByRole("tabpanel", { name: "SIP" }), "486 Busy Here");
    await shows(page, "This call has no recording.");
    await page.goto(callUrl({ id: "absent" }));
    await shows(page.getByRole("alert"), "absent.js");
  });

  test("filters the grid, the worst scenario first", async (t) => {
    const page = await openPage(t, browser, oneRun);
    const calls = region(page, "Calls");
    await calls.waitFor();
    assert.deepEqual(await calls.getByRole("rowheader").allInnerTexts(), ["balance", "stolen-card"]);
    await page.getByRole("combobox", { name: "group" }).selectOption("complex");
    await shows(calls, "2 of 3");
    await page.getByRole("searchbox").pressSequentially("No-Empty");
    await shows(calls, "1 of 3");
    assert.equal(await page.getByRole("searchbox").inputValue(), "No-Empty");
    await page.getByRole("combobox", { name: "verdict" }).selectOption("pass");
    await shows(calls, "No call matches.");
  });

  test("ranks agents in bands, and draws a load run against concurrency", async (t) => {
    const page = await openPage(t, browser, ranked);
    await page.getByRole("row", { name: /^strong .*A \d/ }).waitFor();
    await page.getByRole("row", { name: /^weak .*B 0\.0%/ }).waitFor();
    const dots = (name) => page.getByRole("img", { name }).locator("circle").count();
    assert.deepEqual([await dots("against latency"), await dots("against cost")], [2, 1]);
    await page.getByRole("link", { name: "strong", exact: true }).first().click();
    await page.getByRole("row", { name: /^50 at once 50 250 .* 70\.0% .* 2,900 ms/ }).waitFor();
    assert.equal(await dots("Response latency against concurrency"), 4);
  });

  test("fits a phone, in the dark", async (t) => {
    const page = await openPage(t, browser, ranked, { viewport: PHONE, colorScheme: "dark" });
    for (const [url, landmark] of [
      [ranked, "Completion against cost"],
      [`${ranked}#run=2`, "Under load"],
      [callUrl(failed), "Transcript"],
    ]) {
      await page.goto(url);
      await shows(page, landmark);
      assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), PHONE.width, landmark);
    }
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(16, 18, 21)");
    const evidence = await page.locator(".utterance.fail").boundingBox();
    assert.ok(evidence.x > 0 && evidence.x < PHONE.width, "the timeline has scrolled to the evidence");
  });

  test("shows strangers' text as text", async (t) => {
    const result = JSON.parse(`{"__proto__": "kept", ${JSON.stringify(HOSTILE)}: [[{"deep": null}]]}`);
    const record = eventfulCall({
      agent: { name: HOSTILE, target: "javascript:alert(1)", tools: "observed" },
      events: [agent(HOSTILE), tool(HOSTILE, 3000, { result })],
      sip: [{ direction: "received", atMs: 1, peer: HOSTILE, text: HOSTILE }],
      warnings: [HOSTILE],
    });
    const url = await reportOn([await saveRun(join(root, "hostile"), { records: [record], scenarios })]);
    const page = await openPage(t, browser, `${url}#call=eventful`);
    assert.equal(await page.locator(".said.agent .text").textContent(), HOSTILE);
    assert.match(await page.getByRole("tabpanel").innerText(), /__proto__\s+kept/);
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      assert.equal(await page.locator("img, [href^=javascript]").count(), 0);
    }
  });
});
