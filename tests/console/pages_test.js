// SQL, refusals and the heat map.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { closeBrowser, downloadCsv, openPage, press, shows } from "./browser.js";
import { startServer } from "./server.js";

/** @param {import("node:test").TestContext} test */
async function openSql(test) {
  const server = await startServer(test);
  await server.ask("/v1/events", [
    { device: "a", v: 1 },
    { device: "a", v: 2 },
    { device: "b", ts: "2020-01-01T00:00Z", v: 5 },
  ]);
  await server.ask("/v1/labels", [{ device: "a", labels: { site: "lyon" } }]);
  const page = await openPage(test, `${server.url}/#page=sql`);
  /** @param {string} statement */
  const run = async (statement) => {
    await page.getByLabel("SQL statement").fill(statement);
    await page.keyboard.press("Control+Enter");
  };
  return { page, run };
}

describe("pages", () => {
  after(closeBrowser);

  it("run SQL, keep it in the URL, and download its result", async (test) => {
    const { page, run } = await openSql(test);
    await run("SELECT device, sum(value) + 1 AS n, NULL AS x FROM readings GROUP BY 1");
    await shows(page, "#sql-status", [/^2 rows in/]);
    await page.reload();
    await shows(page, "#sql-result th", ["device", "n", "x"]);
    await shows(page, "#sql-result td", ["a", "4", "NULL", "b", "6", "NULL"]);
    assert.match((await downloadCsv(page)).text, /^device,n,x\s+a,4,\s+b,6,\s+$/);
    await run("SELECT nothing_here FROM readings");
    await shows(page, "#sql-error", [/nothing_here/]);
    await shows(page, "#sql-result td", []);
  });

  it("offer SQL examples that all give rows", async (test) => {
    const { page } = await openSql(test);
    await press(page, "Hourly means");
    await shows(page, "#sql-result tr:first-child td:nth-child(2)", ["v"]);
    await press(page, "Silent devices");
    await shows(page, "#sql-result td", ["b", /^2020-01-01/]);
    await press(page, "Devices by label");
    await shows(page, "#sql-result td", ["site", "lyon", "1"]);
  });

  it("show the start of an endless result", async (test) => {
    const { page, run } = await openSql(test);
    await run(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
               SELECT i, '"],[' || hex(zeroblob(100)) || '],[\\' FROM n`);
    await shows(page, "#sql-status", ["The first 1,000 rows; the CSV has them all"]);
    await shows(page, "#sql-result tr:last-child td", ["1000", /^"\],\[0+\],\[\\$/]);
  });

  it("list refusals as they come, the newest first", async (test) => {
    const server = await startServer(test);
    const page = await openPage(test, `${server.url}/#page=refusals`);
    await shows(page, "#no-refusals", [/^Nothing has been refused/]);
    await server.ask("/v1/events", [{ device: "d", ts: "soon" }], 400);
    await server.ask("/v1/events", [{ v: 1 }], 400);
    await shows(page, "#refusal-list .code", ["bad_device", "bad_time"]);
    await shows(page, "#refusal-list pre", ['{"v":1}', '{"device":"d","ts":"soon"}']);
    await shows(page, "#no-refusals", []);
  });

  it("colour only the tablet and the minute that were written to", async (test) => {
    const server = await startServer(test);
    await server.ask("/v1/events", Array(40).fill({ device: "hot", v: 1 }));
    /** @type {{tablets: {events_written: number}[]}} */
    const { tablets } = await server.ask("/v1/tablets");
    const page = await openPage(test, `${server.url}/#page=tablets`);
    const shares = tablets.map((tablet) => (tablet.events_written > 0 ? "100%" : "0%"));
    await shows(page, "#heat-rows td:nth-child(3)", shares);
    await shows(page, "#total-written", ["40"]);
    const warm = await page
      .locator(".heat span")
      .evaluateAll((/** @type {HTMLElement[]} */ cells) => {
        const colours = cells.map((cell) => getComputedStyle(cell).backgroundColor);
        return cells.flatMap(({ title }, i) =>
          colours[i] === colours[0] ? [] : [[Math.floor(i / 60), title]],
        );
      });
    assert.match(
      warm.join(";"),
      RegExp(`^${shares.indexOf("100%")},40 events, (this minute|\\d min ago)$`),
    );
  });
});
