// Reads what the charts draw. The server aggregates, so any range is a few hundred points.
import { getJson } from "../api.js";
import { ZONE } from "../format.js";
import { STATISTICS } from "./choice.js";
import { boundsOf, bucketFor } from "./range.js";

/**
 * @typedef {import("./choice.js").Chart} Chart
 * @typedef {import("./choice.js").Statistic} Statistic
 * @typedef {import("./range.js").Range} Range
 * @typedef {{time: number, value: number, low: number, high: number}} Point
 * @typedef {{chart: Chart, range: Range, bucket: string, points: Point[]}} Series
 * @typedef {{ts: number, fields: Record<string, Record<string, number | bigint | null>>}} Row
 */

/**
 * One series for each chart, with one request for each statistic in use.
 * @param {string} device
 * @param {Chart[]} charts
 * @param {Range} range
 * @param {AbortSignal} signal
 * @returns {Promise<Series[]>}
 */
export async function loadSeries(device, charts, range, signal) {
  /** @param {Statistic} statistic */
  const load = async (statistic) => {
    const { fn, maxBuckets } = STATISTICS[statistic];
    const bucket = bucketFor(range, maxBuckets);
    const alike = charts.filter((chart) => chart.statistic === statistic);
    const field = alike.map((chart) => chart.field);
    const query = { device, field, fn, every: bucket, tz: ZONE, time_format: "ms" };
    const { rows } = await getJson("v1/aggregate", { ...query, ...boundsOf(range) }, signal);
    return alike.map((chart) => ({ chart, range, bucket, points: pointsOf(rows, chart) }));
  };
  const statistics = new Set(charts.map(({ statistic }) => statistic));
  const series = (await Promise.all([...statistics].map(load))).flat();
  return series.sort((a, b) => charts.indexOf(a.chart) - charts.indexOf(b.chart));
}

/**
 * @param {Row[]} rows
 * @param {Chart} chart
 * @returns {Point[]}
 */
function pointsOf(rows, { field, statistic }) {
  return rows.flatMap(({ ts, fields }) => {
    const {
      [statistic]: value = null,
      min,
      max,
    } = Object.hasOwn(fields, field) ? fields[field] : {};
    return value === null
      ? []
      : [{ time: ts, value: Number(value), low: Number(min ?? value), high: Number(max ?? value) }];
  });
}
