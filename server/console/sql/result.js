// Reads the start of a statement's result. The rest, which may be endless, is never fetched.
import { parseExactly, request } from "../api.js";

/** @typedef {{columns: string[], rows: import("../api.js").Value[][], isWhole: boolean}} Result */

const MAX_ROWS = 1000;
const MAX_CHARS = 2 ** 21;

/**
 * @param {string} statement
 * @param {AbortSignal} signal
 * @returns {Promise<Result>}
 */
export async function runStatement(statement, signal) {
  const text = await readStart(await request("v1/sql", {}, { body: statement, signal }));
  signal.throwIfAborted();
  const isCut = text.length > MAX_CHARS;
  const { columns, rows } = parseExactly(isCut ? closeAtLastRow(text) : text);
  return { columns, rows: rows.slice(0, MAX_ROWS), isWhole: !isCut && rows.length <= MAX_ROWS };
}

/** @param {Response} response */
async function readStart(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (reader && text.length <= MAX_CHARS) {
    const { value, done } = await reader.read().catch(() => {
      throw new Error("The result was cut off: the statement failed or timed out midway.");
    });
    if (done) {
      break;
    }
    text += value;
  }
  await reader?.cancel();
  return text;
}

/**
 * Makes JSON of a reply's start. Strings are matched too, so that a `],[` in one is passed over.
 * @param {string} text
 */
function closeAtLastRow(text) {
  const tokens = [...text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|\],\[/gs)];
  const last = tokens.findLast(([token]) => token === "],[");
  if (!last) {
    throw new Error("The first row is too large to show. Download the CSV instead.");
  }
  return `${text.slice(0, last.index)}]]}`;
}
