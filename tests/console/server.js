// A real `tablesalt serve` on a free loopback port.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const BINARY = process.env.TABLESALT_BINARY ?? "build/release/tablesalt";

/**
 * It stops when the test ends.
 * @param {import("node:test").TestContext} test
 * @param {{demo?: boolean, token?: string}} [options]
 */
export async function startServer(test, { demo = false, token } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tablesalt-"));
  const flags = ["--listen", "127.0.0.1:0", ...(demo ? ["--demo"] : ["--data", folder])];
  const child = spawn(BINARY, ["serve", ...flags], {
    env: { ...process.env, TMPDIR: folder, TABLESALT_ADMIN_TOKEN: token },
  });
  const exited = once(child, "exit");
  /** @returns {Promise<number | null>} its exit status */
  const stop = async () => {
    child.kill();
    return (await exited)[0];
  };
  test.after(async () => {
    await stop();
    rmSync(folder, { recursive: true });
  });
  const url = await announcedUrl(child);

  /**
   * @param {string} path
   * @param {(object | string)[]} [lines] make it a POST
   * @param {number} [status] that it must have
   */
  const ask = async (path, lines, status = 200) => {
    const response = await fetch(`${url}${path}`, {
      method: lines ? "POST" : "GET",
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body: lines
        ?.map((line) => (typeof line === "string" ? line : JSON.stringify(line)))
        .join("\n"),
    });
    const text = await response.text();
    assert.equal(response.status, status, text);
    return JSON.parse(text);
  };
  return { url, folder, ask, stop };
}

/**
 * @param {import("node:child_process").ChildProcessWithoutNullStreams} child
 * @returns {Promise<string>}
 */
function announcedUrl(child) {
  return new Promise((resolve, reject) => {
    let log = "";
    child.on("exit", () => reject(new Error(`the server exited: ${log}`)));
    child.stderr.on("data", (piece) => {
      const [, url] = /listening on (\S+) /.exec((log += piece)) ?? [];
      if (url) {
        resolve(url);
      }
    });
  });
}
