// Which fields are charted, and by what statistic.

/**
 * @typedef {import("../devices/device.js").Reading} Reading
 * @typedef {keyof typeof STATISTICS} Statistic
 * @typedef {{field: string, statistic: Statistic, hue: string}} Chart
 */

/** What each statistic asks of /v1/aggregate, and the most buckets that draw well. */
export const STATISTICS = {
  mean: { title: "Mean", fn: "mean,min,max", maxBuckets: 400 },
  increase: { title: "Increase", fn: "increase", maxBuckets: 130 },
  count: { title: "Count", fn: "count", maxBuckets: 130 },
};

/** Each stands out against both the light and the dark background. */
const HUES = ["#5b6cf5", "#0ea595", "#e08a12", "#e5507f", "#2499e0", "#a065ee"];
const DEFAULT_CHARTS = 4;
const NONE = "none";

/** @param {number} place of a field among its device's */
export function hueAt(place) {
  return HUES[place % HUES.length];
}

/**
 * Text can only be counted, unless it is wholly a number.
 * @param {Reading} reading
 * @param {number} place
 * @returns {Chart}
 */
export function chartOf({ field, value }, place) {
  const isText = typeof value === "string" && !/^[-+]?\d*\.?\d+(e[-+]?\d+)?$/i.test(value);
  return { field, statistic: isText ? "count" : "mean", hue: hueAt(place) };
}

/**
 * The view's charts that suit this device. If none does, its first numeric fields.
 * @param {string[]} wanted
 * @param {Reading[]} readings
 * @returns {Chart[]}
 */
export function chosenCharts(wanted, readings) {
  const offered = readings.map(chartOf);
  const chosen = wanted.flatMap((text) => {
    const [, statistic, field] = /^(\w+):(.*)$/s.exec(text) ?? [];
    const chart = offered.find((each) => each.field === field);
    return chart && isStatistic(statistic) ? [{ ...chart, statistic }] : [];
  });
  return chosen.length > 0 || wanted.includes(NONE)
    ? chosen
    : offered.filter(({ statistic }) => statistic === "mean").slice(0, DEFAULT_CHARTS);
}

/** @param {Chart[]} charts */
export function encodeCharts(charts) {
  return charts.length > 0 ? charts.map((chart) => `${chart.statistic}:${chart.field}`) : [NONE];
}

/**
 * @param {string} name
 * @returns {name is Statistic}
 */
export function isStatistic(name) {
  return Object.hasOwn(STATISTICS, name);
}
