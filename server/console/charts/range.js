// Ranges of time, in milliseconds: reading them from a view, moving them, and cutting them up.
import { UNIT_MS } from "../format.js";

/** @typedef {{from: number, to: number}} Range `to` is exclusive */

const EARLIEST = Date.UTC(1678, 0);
const LATEST = Date.UTC(2261, 11);
const SHORTEST_MS = 10;
// There is no 12h, which would draw a daily cycle as a zigzag.
const BUCKETS = `1ms 2ms 5ms 10ms 20ms 50ms 100ms 200ms 500ms 1s 2s 5s 10s 15s 30s 1m 2m 5m 10m 15m
  30m 1h 2h 3h 6h 1d 2d 1w 2w 4w 13w 1y 5y`.split(/\s+/);

/**
 * @param {string} span such as 15m
 * @returns {number} NaN if it is no span
 */
export function lengthOf(span) {
  const [, count, unit] = /^([1-9]\d*)(ms|[smhdwy])$/.exec(span) ?? [];
  return Number(count) * UNIT_MS[/** @type {keyof typeof UNIT_MS} */ (unit)];
}

/**
 * The nearest range that the server can take and a chart can draw.
 * @param {number} from
 * @param {number} to
 * @returns {Range}
 */
export function rangeOf(from, to) {
  const start = Math.min(Math.max(Math.floor(from), EARLIEST), LATEST - SHORTEST_MS);
  return { from: start, to: Math.min(Math.max(Math.ceil(to), start + SHORTEST_MS), LATEST) };
}

/**
 * @param {Range} range
 * @param {number} scale of its length, about its middle
 * @param {number} [shift] in lengths
 */
export function moved({ from, to }, scale, shift = 0) {
  const length = to - from;
  const middle = from + length * (0.5 + shift);
  return rangeOf(middle - (length * scale) / 2, middle + (length * scale) / 2);
}

/**
 * For a query, or a view.
 * @param {Range} range
 */
export function boundsOf({ from, to }) {
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
}

/**
 * The shortest round bucket of which the range holds no more than `most`.
 * @param {Range} range
 * @param {number} most
 */
export function bucketFor({ from, to }, most) {
  return BUCKETS.find((bucket) => lengthOf(bucket) * most >= to - from) ?? "10y";
}
