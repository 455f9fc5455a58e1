// Charts: what they draw, their range, following them live, and their CSV.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import {
  closeBrowser,
  downloadCsv,
  eventually,
  openPage,
  press,
  shows,
  viewOf,
} from "./browser.js";
import { startServer } from "./server.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const START = Date.UTC(2020, 0, 1);
const READOUT = ".chart output";

/**
 * Hourly events for 1,000 days from START. `day` counts the days, and the meter gains 2 an hour.
 * @param {import("node:test").TestContext} test
 * @param {string} view
 * @param {import("./browser.js").PageOptions} [options]
 */
async function openHistory(test, view, options) {
  const server = await startServer(test);
  const events = Array.from({ length: 24_000 }, (_, hour) => ({
    device: "plant/m",
    ts: START + hour * HOUR,
    day: Math.floor(hour / 24),
    kwh: 2 * hour,
    state: "on",
  }));
  await server.ask("/v1/events", events);
  return openPage(test, `${server.url}/#device=plant/m&${view}`, options);
}

/**
 * The range in the URL, in days since START.
 * @param {import("./browser.js").Page} page
 */
function daysOf(page) {
  return ["from", "to"].map((end) => (Date.parse(viewOf(page).get(end) ?? "") - START) / DAY);
}

/**
 * How far down the first chart its line is at each of these parts of its width, or -1.
 * @param {import("./browser.js").Page} page
 * @param {number[]} places
 */
function depthsAt(page, places) {
  return page
    .locator(".chart canvas")
    .first()
    .evaluate((/** @type {HTMLCanvasElement} */ canvas, parts) => {
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      return parts.map((part) => {
        const { data } = context.getImageData(part * canvas.width, 0, 1, canvas.height);
        return data.filter((_, i) => i % 4 === 3).findIndex((alpha) => alpha > 128);
      });
    }, places);
}

describe("charts", () => {
  after(closeBrowser);

  it("draw years from a few hundred buckets", async (test) => {
    const page = await openHistory(test, "");
    await shows(page, READOUT, ["min 0 · max 999 · 1w buckets", "min 0 · max 47,998 · 1w buckets"]);
    const [early, middle, late] = await depthsAt(page, [0.2, 0.5, 0.8]);
    assert.ok(early > middle && middle > late && late > 0, `${[early, middle, late]} must rise`);
  });

  it("break their line at an outage", async (test) => {
    const server = await startServer(test);
    const hours = Array.from({ length: 100 }, (_, i) => i).filter((i) => i < 30 || i > 70);
    await server.ask(
      "/v1/events",
      hours.map((v) => ({ device: "d", ts: START + v * HOUR, v })),
    );
    const page = await openPage(test, server.url);
    await shows(page, READOUT, [/^min 0 · max 99/]);
    const isDrawn = (await depthsAt(page, [0.2, 0.5, 0.9])).map((depth) => depth >= 0);
    assert.deepEqual(isDrawn, [true, false, true]);
  });

  it("take any field and statistic, which the URL keeps", async (test) => {
    const page = await openHistory(test, "from=2020-01-11&to=2020-01-21");
    await page.getByRole("button", { name: /^day/ }).click();
    await shows(page, ".chart h2", ["kwh"]);
    await page.getByRole("button", { name: /^state/ }).click();
    await shows(page, ".chart h2", ["kwh", "state"]);
    await page.getByLabel("Statistic of kwh").selectOption("Increase");
    const totals = ["total 480 · 2h buckets", "total 240 · 2h buckets"];
    await shows(page, READOUT, totals);
    await shows(await openPage(test, page.url()), READOUT, totals);
  });

  it("zoom to a drag, with finer buckets, and Back undoes it", async (test) => {
    const page = await openHistory(test, "chart=mean:day&from=2020-01-01&to=2020-04-10");
    await shows(page, READOUT, ["min 0 · max 99 · 6h buckets"]);
    const box = await page.locator(".surface").boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + 0.5 * box.width, box.y + 50);
    await shows(page, READOUT, [/^4\d · \d+ Feb 2020/]);
    await page.mouse.down();
    await page.mouse.move(box.x + 0.6 * box.width, box.y + 50);
    await page.mouse.up();
    await page.mouse.move(0, 0);
    await shows(page, READOUT, [/^min 4\d · max 5\d · 1h buckets/]);
    await page.goBack();
    await shows(page, READOUT, ["min 0 · max 99 · 6h buckets"]);
  });

  it("move and zoom by their buttons", async (test) => {
    const page = await openHistory(test, "chart=mean:day&from=2020-01-01&to=2020-04-10");
    await shows(page, READOUT, [/max 99/]);
    for (const [name, days] of Object.entries({
      "Zoom in": [25, 75],
      Later: [50, 100],
      "Zoom out": [25, 125],
      Earlier: [-25, 75],
    })) {
      await press(page, name);
      await eventually(() => assert.deepEqual(daysOf(page), days));
    }
    await shows(page, READOUT, [/max 74/]);
    await press(page, "24h");
    await shows(page, ".chart .blank", ["No readings to draw in this range"]);
  });

  it("take exact times in the browser's zone, and refuse a bad range", async (test) => {
    const page = await openHistory(test, "chart=mean:day&last=soon", { timezoneId: "Asia/Tokyo" });
    await shows(page, "#charts-error", [/range is not valid/]);
    await page.locator("#edit-range").click();
    await page.locator("#from").fill("2020-01-03T09:00");
    await page.locator("#to").fill("2020-01-02T09:00");
    await press(page, "Apply");
    await shows(page, "#range-error", ["The end must come after the start."]);
    await page.locator("#to").fill("2020-01-05T09:00");
    await press(page, "Apply");
    await shows(page, READOUT, [/^min 2 · max 3/]);
    assert.deepEqual(daysOf(page), [2, 4]);
  });

  it("follow new readings while live, until they are zoomed", async (test) => {
    const server = await startServer(test);
    await server.ask("/v1/events", [{ device: "d", v: 1 }]);
    const page = await openPage(test, `${server.url}/#last=15m`);
    await shows(page, READOUT, [/max 1 /]);
    await press(page, "Live");
    for (const v of [2, 3]) {
      await server.ask("/v1/events", [{ device: "d", v }]);
      await shows(page, READOUT, [new RegExp(`max ${v} `)]);
    }
    await shows(page, ".reading .value", ["3"]);
    await press(page, "Zoom out");
    await shows(page, "#live[aria-pressed=false]", ["Live"]);
  });

  it("download every reading of their fields and range", async (test) => {
    const page = await openHistory(test, "chart=mean:kwh&from=2020-01-02&to=2020-01-02T02:00Z");
    await shows(page, READOUT, [/max 50/]);
    const { name, text } = await downloadCsv(page);
    assert.equal(name, "plant-m.csv");
    assert.deepEqual(text.trim().split(/\r?\n/), [
      "device,ts,kwh",
      "plant/m,2020-01-02T00:00:00Z,48",
      "plant/m,2020-01-02T01:00:00Z,50",
    ]);
  });
});
