// `serve --demo`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { after, describe, it } from "node:test";
import { closeBrowser, eventually, openPage, shows } from "./browser.js";
import { BINARY, startServer } from "./server.js";

describe("the demo", () => {
  after(closeBrowser);

  it("has labels, months of history, faults and live readings, and leaves nothing", async (test) => {
    const { url, ask, folder, stop } = await startServer(test, { demo: true });
    const page = await openPage(test, `${url}/#label=site:oslo`);
    await shows(page, "#found", ["8 devices"]);
    await shows(page, "#device-list a:has(.silent) bdi", ["oslo/air-2"]);
    await shows(page, ".chart output", Array(4).fill(/^min .* max /));

    const meter = "/v1/aggregate?device=lyon/meter-1&field=energy_kwh";
    assert.ok((await ask(`${meter}&every=1d`)).rows.length > 100);
    const { increase, last } = (await ask(`${meter}&fn=increase,last`)).rows[0].fields.energy_kwh;
    assert.equal(increase, last, "the meter only rises");
    assert.equal((await ask("/v1/rejects")).rejects.length, 4);
    const since = `/v1/events?from=${Date.now()}&limit=1`;
    await eventually(async () => assert.equal((await ask(since)).events.length, 1));

    assert.equal(readdirSync(folder).length, 1);
    assert.equal(await stop(), 0);
    assert.deepEqual(readdirSync(folder), []);
  });

  it("fills a server that wants tokens", async (test) => {
    const { ask } = await startServer(test, { demo: true, token: "the-admin-token-of-this-test" });
    assert.equal((await ask("/v1/devices")).devices.length, 24);
  });

  it("is refused a data folder", () => {
    const { status, stderr } = spawnSync(BINARY, ["serve", "--demo", "--data", "x"], {
      timeout: 60_000,
    });
    assert.notEqual(status, 0);
    assert.match(String(stderr), /--data excludes --demo|--demo excludes --data/);
  });
});
