// Finding devices, and reading their latest values.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, describe, it } from "node:test";
import { PHONE, closeBrowser, openPage, press, shows, viewOf } from "./browser.js";
import { startServer } from "./server.js";

const FOUND = "#device-list bdi";

/** @param {import("node:test").TestContext} test */
async function startFleet(test) {
  const server = await startServer(test);
  await server.ask("/v1/events", [
    { device: "a/1", temp: 20.5, state: "on" },
    { device: "a/2", temp: 31 },
    '{"device":"b/1","ts":"2020-01-01T00:00:00Z","count":18446744073709551615}',
  ]);
  await server.ask("/v1/labels", [
    { device: "a/1", labels: { site: "lyon" } },
    { device: "b/1", labels: { site: "lyon" } },
    { device: "c/unborn", labels: { site: "oslo" } },
  ]);
  return server;
}

describe("devices", () => {
  after(closeBrowser);

  it("are found by prefix and label, which the URL keeps", async (test) => {
    const page = await openPage(test, (await startFleet(test)).url);
    await shows(page, FOUND, ["a/1", "a/2", "b/1", "c/unborn"]);
    await shows(page, "#device-list .silent", [/y ago/, "no events"]);
    await press(page, "site:lyon");
    await shows(page, FOUND, ["a/1", "b/1"]);
    await page.getByLabel("Device prefix").fill("b");
    await shows(page, FOUND, ["b/1"]);
    await page.reload();
    await shows(page, FOUND, ["b/1"]);
    await press(page, "Remove site:lyon");
    await page.getByLabel("Label", { exact: true }).pressSequentially("site:oslo\n");
    await shows(page, "#found", ["No device matches"]);
    await page.getByLabel("Device prefix").clear();
    await shows(page, FOUND, ["c/unborn"]);
  });

  it("show their latest readings exactly, and say when there is no such device", async (test) => {
    const { url } = await startFleet(test);
    const page = await openPage(test, url);
    await shows(page, ".reading .value", ["on", "20.5"]);
    await page.getByRole("link", { name: "b/1" }).click();
    await shows(page, ".reading .value", ["18446744073709551615"]);
    await shows(page, "#spans [aria-pressed=true]", ["All"]);
    await page.goto(`${url}/#device=z`);
    await shows(page, "#device-error", ["There is no device z."]);
    await shows(page, ".reading", []);
  });

  it("come a page at a time", async (test) => {
    const server = await startServer(test);
    await server.ask(
      "/v1/events",
      Array.from({ length: 150 }, (_, device) => ({ device, v: 1 })),
    );
    const page = await openPage(test, server.url);
    await shows(page, "#found", ["The first 100 devices"]);
    await press(page, "Show more");
    await shows(page, "#found", ["150 devices"]);
    await shows(page, "#more", []);
  });

  it("can be found, charted and zoomed by keyboard alone", async (test) => {
    const page = await openPage(test, (await startFleet(test)).url);
    /** @param {...string} keys */
    const type = async (...keys) => {
      for (const key of keys) {
        await page.keyboard.press(key);
      }
    };
    await shows(page, "#device-name", ["a/1"]);
    await type("/", "b", "Enter");
    await shows(page, "#device-name", ["b/1"]);
    await type("Backspace", "a");
    await shows(page, FOUND, ["a/1", "a/2"]);
    await type("ArrowDown", "ArrowDown", "Enter");
    await shows(page, ".chart output", [/^min 31 /]);
    await type("Tab", "Space");
    await shows(page, "#no-charts", ["Press a reading to chart it."]);
    await type("Space");
    await shows(page, ".chart h2", ["temp"]);
    for (let tabs = 0; (await page.locator(".surface:focus").count()) === 0; ++tabs) {
      assert.ok(tabs < 20, "Tab never reaches the chart");
      await type("Tab");
    }
    await type("ArrowLeft");
    await shows(page, ".chart output", [/^31 · /]);
    await type("+");
    const { from, to } = Object.fromEntries(viewOf(page));
    assert.equal(Math.round((Date.parse(to) - Date.parse(from)) / 3_600_000), 12);
  });

  it("take turns with the list on a phone, where no page scrolls sideways", async (test) => {
    const page = await openPage(test, (await startFleet(test)).url, PHONE);
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    await page.getByRole("link", { name: "a/2" }).tap();
    await shows(page, ".chart h2", ["temp"]);
    await shows(page, FOUND, []);
    assert.equal(await width(), PHONE.viewport?.width);
    await page.getByRole("link", { name: "‹ Devices" }).tap();
    await shows(page, "#found", ["4 devices"]);
    for (const name of ["SQL", "Refusals", "Tablets"]) {
      await page.getByRole("link", { name }).tap();
      await page.locator(".card").filter({ visible: true }).first().waitFor();
      assert.equal(await width(), PHONE.viewport?.width, name);
    }
  });

  it("give way to a curl line in an empty store, and that line fills it", async (test) => {
    const page = await openPage(test, (await startServer(test)).url);
    await shows(page, "h1", ["Send your first reading"]);
    execSync(await page.locator("#curl").innerText(), { stdio: "pipe" });
    await shows(page, "h1", ["plant1/pump7"]);
    await shows(page, ".chart output", [/^min 21.5 · max 21.5/]);
  });

  it("follow the system's theme until it is switched", async (test) => {
    const page = await openPage(test, (await startFleet(test)).url, { colorScheme: "dark" });
    const isDark = async () => {
      const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      return Number(/\d+/.exec(colour)) < 128;
    };
    assert.ok(await isDark());
    await press(page, "Switch between light and dark");
    await page.reload();
    assert.ok(!(await isDark()));
  });

  it("say so when the server has gone", async (test) => {
    const server = await startFleet(test);
    const page = await openPage(test, server.url);
    await shows(page, "#device-name", ["a/1"]);
    await server.stop();
    await shows(page, "#device-error", ["The server cannot be reached."]);
  });
});
