/** Drives the system's Chromium, offline. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { needs, programs } from "./needs.js";

export const needsChromium = () => needs(programs("chromium"));

export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 390, height: 844 };

export const pathOf = (program) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

export const launchBrowser = () => chromium.launch({ executablePath: pathOf("chromium") });

/**
 * Opens `url` for the test `t`, which fails if the page throws or breaks its content security policy.
 * `page.requested` lists the addresses that it has asked for.
 */
export async function openPage(t, browser, url, options = {}) {
  const page = await browser.newPage({ viewport: LAPTOP, offline: url.startsWith("file:"), ...options });
  const faults = [];
  page.requested = [];
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => page.requested.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Works a control as someone with no mouse does. */
export async function pressByKeyboard(page, locator, key = "Enter") {
  const control = await locator.elementHandle();
  for (let tabs = 0; !(await control.evaluate((it) => it === document.activeElement)); tabs++) {
    assert.ok(tabs < 100, `Tab never reaches ${locator}`);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press(key);
}
