// Headless Chromium, and ways to wait for what a page shows.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").BrowserContextOptions} PageOptions
 */

const PATIENCE_MS = 60_000;

/** @type {PageOptions} */
const DESKTOP = { viewport: { width: 1360, height: 860 }, locale: "en-GB", timezoneId: "UTC" };

/** @type {PageOptions} */
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

const browser = chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-gpu", "--disable-quic"],
});

/** For the `after` of a file's suite. */
export async function closeBrowser() {
  await (await browser).close();
}

/**
 * The test fails if the page throws, breaks its security policy, or asks another server.
 * @param {import("node:test").TestContext} test
 * @param {string} url
 * @param {PageOptions} [options]
 */
export async function openPage(test, url, options) {
  const page = await (await browser).newPage({ ...DESKTOP, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) {
      faults.push(message.text());
    }
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) {
      faults.push(`asked for ${request.url()}`);
    }
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * Tries a check until it passes.
 * @param {() => unknown} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(50)) {
    try {
      return await check();
    } catch {
      continue;
    }
  }
  return check();
}

/**
 * Waits until the visible matches of a selector have these texts.
 * @param {Page} page
 * @param {string} selector
 * @param {(string | RegExp)[]} expected
 */
export function shows(page, selector, expected) {
  return eventually(async () => {
    const texts = await page.locator(selector).filter({ visible: true }).allTextContents();
    const matched = texts.map((text, i) => {
      const wanted = expected[i];
      return wanted instanceof RegExp && wanted.test(text) ? wanted : text;
    });
    assert.deepEqual(matched, expected);
  });
}

/**
 * @param {Page} page
 * @param {string} name of a button
 */
export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** @param {Page} page */
export function viewOf(page) {
  return new URLSearchParams(new URL(page.url()).hash.slice(1));
}

/** @param {Page} page */
export async function downloadCsv(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download CSV")]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}
