// Requests to the server. Paths are relative, so the console also works under a proxy's prefix.
import { askForToken, token } from "./token.js";

/**
 * @typedef {Record<string, string | string[]>} Query Empty values are left out.
 * @typedef {{signal?: AbortSignal, body?: string}} Options A body makes it a POST.
 * @typedef {string | number | bigint | boolean | null} Value
 */

/** @param {Query} query */
export function encodeQuery(query) {
  /** @param {string} value */
  const encode = (value) => encodeURIComponent(value).replace(/%2F|%3A/g, decodeURIComponent);
  return Object.entries(query)
    .flatMap(([name, values]) =>
      [values]
        .flat()
        .filter(Boolean)
        .map((v) => `${name}=${encode(v)}`),
    )
    .join("&");
}

/**
 * Asks for a token if the server wants one. Throws the server's message for other errors.
 * @param {string} path
 * @param {Query} query
 * @param {Options} options
 * @returns {Promise<Response>}
 */
export async function request(path, query, { signal, body }) {
  const sent = token();
  const response = await fetch(`${path}?${encodeQuery(query)}`, {
    method: body === undefined ? "GET" : "POST",
    headers: sent ? { Authorization: `Bearer ${sent}` } : {},
    cache: "no-store",
    body,
    signal,
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.status === 401) {
    return askForToken();
  }
  if (!response.ok) {
    const reply = await response.json().catch(() => null);
    throw new Error(reply?.error ?? `The server replied with status ${response.status}.`);
  }
  return response;
}

/**
 * Integers that a double would round become bigints.
 * @param {string} text
 */
export function parseExactly(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const revive = (_key, value, { source = "" } = {}) =>
    !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
  return JSON.parse(text, revive);
}

/**
 * @param {string} path
 * @param {Query} query
 * @param {AbortSignal} signal
 */
export async function getJson(path, query, signal) {
  const text = await (await request(path, query, { signal })).text();
  signal.throwIfAborted();
  return parseExactly(text);
}
