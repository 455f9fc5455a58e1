import { request } from "./api.js";
import { make } from "./dom.js";

/**
 * Saves a reply as a CSV file. A plain link could not carry the token.
 * @param {string} name
 * @param {string} path
 * @param {import("./api.js").Query} query
 * @param {import("./api.js").Options} options
 */
export async function downloadCsv(name, path, query, options) {
  const response = await request(path, { ...query, format: "csv" }, options);
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: `${name.replace(/[^\p{L}\p{N}_]+/gu, "-")}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
