/** The pages that lead from a red run to its fix. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, before, describe, test } from "node:test";
import { parse } from "yaml";
import { scenario } from "#src/scenario/scenario";
import { shared } from "../server/served.js";
import { gradeOf } from "../stats/runs.js";
import { launchBrowser, needsChromium, openPage, PHONE, pressByKeyboard } from "../support/browser.js";
import { folderWith } from "../support/cli.js";
import { saveChangedRuns } from "./changed-runs.js";
import { eventfulCall, reportOn, saveRun, scenarioNamed, stageOf } from "./fixtures.js";

describe("from a red run to its fix", needsChromium(), () => {
  const suite = shared(after);
  let browser, both, red;
  before(async () => {
    const runs = await saveChangedRuns(folderWith(suite));
    [both, red, browser] = [await reportOn(runs), await reportOn([runs[1]]), await launchBrowser()];
    suite.after(() => browser.close());
  });

  const region = (page, name) => page.getByRole("region", { name, exact: true });
  const playedFrom = async (page) =>
    (
      await page.waitForFunction(() => {
        const { played, currentTime } = document.querySelector("audio") ?? {};
        return played?.length > 0 && [currentTime];
      })
    ).jsonValue();
  const assertFits = async (page) =>
    assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), PHONE.width);

  test("a run opens on what to fix, with the agent's misses apart and a clip of each", async (t) => {
    const page = await openPage(t, browser, red, { viewport: PHONE });
    const problems = region(page, "What to fix");
    await problems.waitFor();
    const sizes = (party) => region(problems, party).locator(".size").allInnerTexts();
    assert.deepEqual(await Promise.all(["The agent", "The network", "The caller", "dialbench"].map(sizes)), [
      ["5", "5"],
      ["1"],
      ["1"],
      ["1"],
    ]);
    await assertFits(page);
    await pressByKeyboard(
      page,
      region(problems, "The agent")
        .getByRole("button", { name: /at 6\.5 s/ })
        .first(),
    );
    const [from] = await playedFrom(page);
    assert.ok(from > 6, `played from ${from}`);
  });

  test("a clip plays from its moment where the files are served without ranges", async (t) => {
    const server = createServer(({ url }, response) =>
      readFile(new URL(`..${url}`, red)).then(
        (bytes) => response.end(bytes),
        () => response.writeHead(404).end(),
      ),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());
    const page = await openPage(t, browser, `http://127.0.0.1:${server.address().port}/report/index.html`);
    await page
      .getByRole("button", { name: /at 6\.5 s/ })
      .first()
      .click();
    assert.ok((await playedFrom(page))[0] > 6);
  });

  test("the next call keeps to the filter, J goes on from the evidence, and Back finds the place", async (t) => {
    const page = await openPage(t, browser, `${red}#text=breaks`, { viewport: PHONE });
    const link = page.getByRole("link", { name: "also-breaks #1: Failed" });
    await link.focus();
    const y = await page.evaluate(() => scrollY);
    await page.keyboard.press("Enter");
    await page.getByText("Miss 1 of 4").waitFor();
    await page.keyboard.press("k");
    await page.locator(".said[aria-current=true]").getByText("Freeze my card.").waitFor();
    await page.keyboard.press("j");
    await page.locator(".said[aria-current=true]").getByText("now frozen").waitFor();
    await page.goBack();
    await link.and(page.locator(":focus")).waitFor();
    assert.ok(y > 0 && (await page.evaluate(() => scrollY)) === y);
  });

  test("two runs stand side by side at the turn where they part", async (t) => {
    const page = await openPage(t, browser, both, { viewport: PHONE });
    const differing = region(page, "Where they differ");
    await differing.waitFor();
    assert.deepEqual(
      (await differing.getByRole("row").allInnerTexts()).filter((row) => /steady|mended/.test(row)).length,
      1,
    );
    await pressByKeyboard(page, page.getByRole("link", { name: /^Side by side/ }));
    const changes = page.getByRole("navigation", { name: "Changes" });
    await changes.waitFor();
    assert.deepEqual(await changes.getByRole("heading").allInnerTexts(), ["Newly failing", "Flaky", "Newly passing"]);
    const [before, later] = await page.locator(".pair.parts .utterances").allInnerTexts();
    assert.match(before, /after 1 s[\s\S]*freeze\(last4: 4821\)\s*300 ms\s+Your card is frozen/);
    assert.match(later, /after 3 s\s+Your card is now frozen/);
    await assertFits(page);
    await page.keyboard.press("n");
    await region(page, "Conversations").getByRole("heading", { name: "breaks", exact: true }).waitFor();
    await pressByKeyboard(page, page.getByRole("link", { name: "Candidate's call" }));
    await region(page, "Assertions").getByText("No tool froze it.").waitFor();
  });

  test("a call's page gives its scenario and the command that reruns it", async (t) => {
    const page = await openPage(t, browser, `${red}#call=after-breaks-1`, {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await page.getByRole("tab", { name: "Rerun" }).click();
    const copied = async (what) => {
      await pressByKeyboard(page, page.getByRole("button", { name: `Copy the ${what}` }));
      await page.getByText("Copied").last().waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    };
    assert.match(await copied("command"), /^dialbench run SCENARIOS --only breaks --agent \S+$/);
    assert.ok(scenario.parse(parse(await copied("scenario"))).assertions.some(({ id }) => id === "no-empty-claim"));
  });

  test("a slow reply's evidence is its silence, a mute agent is named, and a load run says where it broke", async (t) => {
    const grade = gradeOf({ quick: "F" });
    grade.assertions[0].evidence = [1];
    const mute = { id: "mute", scenario: { id: "slow", repeat: 2 }, events: [], grade: gradeOf({ quick: "U" }) };
    const records = [
      eventfulCall({ scenario: { id: "slow", repeat: 1 }, grade }),
      eventfulCall({
        ...mute,
        metrics: { ...eventfulCall().metrics, turns: [] },
        end: { by: "caller", reason: "silent-rtp", atMs: 9000 },
      }),
    ];
    const scenarios = [
      { ...scenarioNamed("slow"), assertions: [{ id: "quick", metric: ["responseLatencyMs.max<500"] }] },
    ];
    const brokeAt = [{ threshold: "completion>=0.9", actual: 0.7, concurrency: 50, stage: "50 at once" }];
    const summary = { stages: [stageOf(50, 0.7, 2900)], brokeAt };
    const url = await reportOn([await saveRun(`${folderWith(t)}/run`, { records, scenarios, summary })]);
    const page = await openPage(t, browser, url);
    await region(page, "Under load").getByText("50 calls at once").waitFor();
    await region(page, "The agent").getByText("Answered, and never spoke").waitFor();
    await page.goto(`${url}#call=eventful`);
    await region(page, "Assertions")
      .getByRole("button", { name: /^3\.5 s/ })
      .waitFor();
    await page.goto(`${url}#call=mute`);
    await page.getByText("The agent was mute").waitFor();
  });
});
