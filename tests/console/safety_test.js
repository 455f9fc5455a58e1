// Tokens, and users' text staying text.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, describe, it } from "node:test";
import { closeBrowser, downloadCsv, openPage, press, shows } from "./browser.js";
import { startServer } from "./server.js";

const ADMIN = "the-admin-token-of-this-test";
const MARKUP = `<img src=x onerror="document.title='run'"><b>&amp;#?a=b+%41,*</b>`;

/**
 * @param {import("./browser.js").Page} page
 * @param {string} token
 */
async function signIn(page, token) {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
}

describe("safety", () => {
  after(closeBrowser);

  it("asks for a token until it has a good one, and keeps it out of the page", async (test) => {
    const { url } = await startServer(test, { token: ADMIN });
    const page = await openPage(test, url);
    await shows(page, "dialog h2", ["Sign in to tablesalt"]);
    await page.keyboard.press("Escape");
    await signIn(page, "wrong");
    await shows(page, "#token-error", ["That token is unknown or has been revoked."]);
    await signIn(page, ADMIN);
    await shows(page, "#curl", [/Bearer \$TABLESALT_TOKEN/]);
    assert.ok(!`${page.url()} ${await page.content()}`.includes(ADMIN));
    const env = { ...process.env, TABLESALT_TOKEN: ADMIN };
    execSync(await page.locator("#curl").innerText(), { env, stdio: "pipe" });
    await shows(page, ".chart output", [/max 21.5/]);
    assert.match((await downloadCsv(page)).text, /plant1\/pump7,.*,21.5/);
    await press(page, "Sign out");
    await shows(page, "dialog h2", ["Sign in to tablesalt"]);
    await shows(page, ".reading", []);
  });

  it("shows a held token its own devices, and why it sees no more", async (test) => {
    const server = await startServer(test, { token: ADMIN });
    await server.ask("/v1/events", [
      { device: "ours/1", v: 1 },
      { device: "theirs/1", v: 2 },
    ]);
    const { token } = await server.ask("/v1/tokens", [{ scope: "read", prefix: "ours/" }]);
    const page = await openPage(test, server.url);
    await signIn(page, token);
    await shows(page, "#device-list bdi", ["ours/1"]);
    await page.getByRole("link", { name: "Tablets" }).click();
    await shows(page, "#tablets-error", [/token/]);
  });

  it("leaves markup in names, values, labels, results and refusals as text", async (test) => {
    const server = await startServer(test);
    const event = JSON.stringify({ device: MARKUP, [MARKUP]: 7, constructor: MARKUP });
    await server.ask("/v1/events", [event.replace("{", '{"__proto__":8,')]);
    await server.ask("/v1/labels", [{ device: MARKUP, labels: { site: MARKUP } }]);
    await server.ask("/v1/events", [{ device: "d", ts: "<b>soon</b>" }], 400);
    const page = await openPage(test, server.url);
    await press(page, `site:${MARKUP}`);
    await page.getByLabel("Device prefix").fill(MARKUP);
    await page.getByRole("button", { name: /^constructor/ }).click();
    await page.reload();
    await shows(page, "#device-list bdi, h1, #filters button", [`site:${MARKUP}`, MARKUP, MARKUP]);
    await shows(page, ".reading .value", ["7", "8", MARKUP]);
    await shows(page, ".chart h2", [MARKUP, "__proto__", "constructor"]);
    await shows(page, ".chart output", [/max 7/, /max 8/, /total 1/]);
    assert.equal(await page.title(), `${MARKUP} · tablesalt`);
    assert.match((await downloadCsv(page)).name, /^[\w-]+\.csv$/);

    await page.getByRole("link", { name: "SQL" }).click();
    await page.getByLabel("SQL statement").fill(`SELECT min(device) AS "<b>x</b>" FROM devices`);
    await press(page, "Run");
    await shows(page, "#sql-result :is(th, td)", ["<b>x</b>", MARKUP]);
    await page.getByRole("link", { name: "Refusals" }).click();
    await shows(page, "#refusal-list :is(.cause, pre)", [/<b>soon<\/b>/, /<b>soon<\/b>/]);
    assert.equal(await page.locator("b, img[src=x]").count(), 0);
  });

  it("turns even text that reaches a markup sink into text", async (test) => {
    const page = await openPage(test, (await startServer(test)).url);
    const text = await page.evaluate(
      (markup) => Object.assign(document.createElement("p"), { innerHTML: markup }).textContent,
      MARKUP,
    );
    assert.equal(text, MARKUP);
  });
});
