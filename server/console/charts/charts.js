// The chosen device's charts: loads them for the view's range, and again and again when live.
import { getJson } from "../api.js";
import { isSilent } from "../devices/last_seen.js";
import { byId } from "../dom.js";
import { downloadCsv } from "../download.js";
import { UNIT_MS } from "../format.js";
import { KeyedList } from "../keyed_list.js";
import { Task } from "../task.js";
import { currentView, go } from "../view.js";
import { Card } from "./card.js";
import { encodeCharts } from "./choice.js";
import { boundsOf, lengthOf, moved, rangeOf } from "./range.js";
import { showRange, shownRange } from "./range_bar.js";
import { loadSeries } from "./series.js";

/**
 * @typedef {import("../view.js").View} View
 * @typedef {import("../devices/finder.js").Device} Device
 * @typedef {import("./choice.js").Chart} Chart
 */

const task = new Task(byId("charts-error"), byId("charts"));
const download = new Task(byId("charts-error"), byId("download"));

/** @type {KeyedList<import("./series.js").Series, Card>} */
const cards = new KeyedList(
  byId("charts"),
  ({ chart }) => chart.field,
  ({ chart }) => new Card(chart.field, pointAt, replaceChart),
);

/** @type {Chart[]} */
let charts = [];
let device = "";
let lastTime = 0;
let followed = "";

/**
 * Loads nothing unless the view has changed.
 * @param {Device} chosen
 * @param {Chart[]} chosenCharts
 */
export function show(chosen, chosenCharts) {
  device = chosen.device;
  lastTime = chosen.last_ts ?? Date.now();
  charts = chosenCharts;
  byId("no-charts").hidden = charts.length > 0;
  if (keyOf(currentView()) !== followed) {
    reload();
  }
}

export function stop() {
  task.stop();
  followed = "";
}

/** @param {View} view */
function keyOf({ last, from, to, live }) {
  return JSON.stringify([device, charts, last, from, to, live]);
}

function reload() {
  const view = currentView();
  followed = keyOf(view);
  task[view.live ? "follow" : "run"]((signal) => load(view, signal));
}

/**
 * @param {View} view
 * @param {AbortSignal} signal
 */
async function load(view, signal) {
  const span = view.from || view.to ? "" : view.last || defaultSpan();
  try {
    const range = span === "all" ? await wholeHistory(signal) : namedRange(view, span);
    showRange(range, span);
    cards.show(await loadSeries(device, charts, range, signal));
  } catch (error) {
    if (!signal.aborted) {
      cards.show([]); // they are of another range or device
    }
    throw error;
  }
}

// The last day, unless the last event is not in it.
function defaultSpan() {
  return isSilent(lastTime) || lastTime > Date.now() + UNIT_MS.m ? "all" : "24h";
}

/**
 * @param {View} view
 * @param {string} span
 */
function namedRange(view, span) {
  const to = view.to ? Date.parse(view.to) : Date.now();
  const from = span ? to - lengthOf(span) : Date.parse(view.from);
  if (!(from < to)) {
    throw new Error("The URL's time range is not valid. Choose another.");
  }
  return rangeOf(from, to);
}

/** @param {AbortSignal} signal */
async function wholeHistory(signal) {
  const { events } = await getJson("v1/events", { device, limit: "1", time_format: "ms" }, signal);
  const first = Math.min(events[0]?.ts ?? lastTime, lastTime - UNIT_MS.m);
  return moved(rangeOf(first, lastTime + 1), 1.02);
}

/** @param {number | null} time */
function pointAt(time) {
  cards.children.forEach((card) => card.pointAt(time));
}

/** @param {Chart} changed */
function replaceChart(changed) {
  go({
    chart: encodeCharts(charts.map((each) => (each.field === changed.field ? changed : each))),
  });
}

// Pressing the span that is already chosen brings it up to now.
byId("spans").addEventListener("click", reload);

byId("download").addEventListener("click", () => {
  const query = { device, field: charts.map(({ field }) => field), ...boundsOf(shownRange()) };
  download.run((signal) => downloadCsv(device, "v1/events", query, { signal }));
});
