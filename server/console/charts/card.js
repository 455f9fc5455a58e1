// One field's chart, under a heading that reads it out.
import { make, setText } from "../dom.js";
import { formatPrecise, formatRounded, formatTime } from "../format.js";
import { STATISTICS, isStatistic } from "./choice.js";
import { followGestures } from "./gestures.js";
import { Plot } from "./plot.js";

/**
 * @typedef {import("./series.js").Point} Point
 * @typedef {import("./series.js").Series} Series
 */

export class Card {
  #readout = make("output", { "aria-live": "off" });
  #select = make("select");
  #blank = make("p", { class: "blank" }, "No readings to draw in this range");
  #plot = new Plot();
  /** @type {Series | null} */
  #series = null;
  /** @type {number | null} */
  #pointedTime = null;

  /**
   * @param {string} field
   * @param {(time: number | null) => void} onPoint
   * @param {(chart: import("./choice.js").Chart) => void} onChange
   */
  constructor(field, onPoint, onChange) {
    this.#select.ariaLabel = `Statistic of ${field}`;
    this.#select.addEventListener("change", () => {
      const statistic = this.#select.value;
      if (this.#series && isStatistic(statistic)) {
        onChange({ ...this.#series.chart, statistic });
      }
    });
    for (const [value, { title }] of Object.entries(STATISTICS)) {
      this.#select.append(make("option", { value }, title));
    }
    const surface = make("div", {
      class: "surface",
      tabindex: "0",
      role: "application",
      "aria-label": `Chart of ${field}. Left and right read its points; plus and minus zoom.`,
    });
    surface.addEventListener("focus", () => (this.#readout.ariaLive = "polite"));
    surface.addEventListener("blur", () => (this.#readout.ariaLive = "off"));
    followGestures(surface, this.#plot, onPoint, (steps) => onPoint(this.#timeAfter(steps)));
    this.element = make(
      "article",
      { class: "chart card" },
      make("header", {}, make("h2", { title: field }, field), this.#readout, this.#select),
      make("div", { class: "frame" }, this.#plot.element, this.#blank, surface),
    );
  }

  /** @param {Series} series */
  update(series) {
    if (series.chart.statistic !== this.#series?.chart.statistic) {
      this.#select.value = series.chart.statistic;
    }
    this.#series = series;
    this.element.style.setProperty("--hue", series.chart.hue);
    this.#blank.hidden = series.points.length > 0;
    this.#plot.draw(series);
    this.pointAt(this.#pointedTime);
  }

  destroy() {
    this.#plot.destroy();
  }

  /** @param {number | null} time null sums up the whole range */
  pointAt(time) {
    this.#pointedTime = time;
    const point = this.#series?.points[this.#pointedIndex()];
    this.#plot.mark(point);
    setText(this.#readout, point ? describe(point) : this.#series ? sumUp(this.#series) : "");
  }

  /** Of the point nearest to the time pointed at, or -1. */
  #pointedIndex() {
    const [time, points] = [this.#pointedTime, this.#series?.points];
    if (time === null || !points) {
      return -1;
    }
    const distances = points.map((point) => Math.abs(point.time - time));
    return distances.indexOf(Math.min(...distances));
  }

  /** @param {number} steps from the point pointed at; the first key goes to an end */
  #timeAfter(steps) {
    const points = this.#series?.points ?? [];
    const pointed = this.#pointedIndex();
    const start = pointed < 0 && steps < 0 ? points.length : pointed;
    return points[Math.min(Math.max(start + steps, 0), points.length - 1)]?.time ?? null;
  }
}

/** @param {Point} point */
function describe({ time, value, low, high }) {
  const spread = `${formatRounded(value)} (${formatPrecise(low)} to ${formatPrecise(high)})`;
  return `${low === high ? formatPrecise(low) : spread} · ${formatTime(time)}`;
}

/** @param {Series} series */
function sumUp({ chart, bucket, points }) {
  if (points.length === 0) {
    return "";
  }
  if (chart.statistic !== "mean") {
    const total = points.reduce((sum, { value }) => sum + value, 0);
    return `total ${formatRounded(total)} · ${bucket} buckets`;
  }
  const low = formatPrecise(Math.min(...points.map((point) => point.low)));
  const high = formatPrecise(Math.max(...points.map((point) => point.high)));
  return `min ${low} · max ${high} · ${bucket} buckets`;
}
