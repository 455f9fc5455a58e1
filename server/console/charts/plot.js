// Draws a series. The only place that sees dygraphs, which is never given a user's text.
import { make } from "../dom.js";
import { formatPrecise, times } from "../format.js";
import { lengthOf } from "./range.js";

/**
 * @typedef {import("./series.js").Point} Point
 * @typedef {import("./series.js").Series} Series
 * @typedef {import("dygraphs").dygraphs.Options} Options
 */

const { Dygraph, trustedTypes } = /** @type {import("./globals.js").Globals} */ (
  /** @type {unknown} */ (window)
);

// dygraphs writes axis labels as markup. Whatever reaches such a sink becomes plain text.
trustedTypes?.createPolicy("default", {
  createHTML: (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
});

// Its legend sets inline styles, which the page's policy forbids.
Dygraph.PLUGINS = [Dygraph.Plugins.Axes, Dygraph.Plugins.Grid];

const RULE = "rgba(128, 134, 156, 0.2)";
const DIGIT_PX = 6.5;
/** Most axes get this same width, so that charts line up. */
const AXIS_DIGITS = 7;
/** A pause this many times as long as those around it is an outage, and breaks the line. */
const OUTAGE_RATIO = 12;

const CLOCK = /** @type {const} */ ({ hour: "2-digit", minute: "2-digit" });
const TICKS = {
  year: times({ year: "numeric" }),
  month: times({ month: "short" }),
  day: times({ month: "short", day: "numeric" }),
  minute: times(CLOCK),
  second: times({ ...CLOCK, second: "2-digit" }),
  fraction: times({ minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 }),
};

export class Plot {
  element = make("div", { class: "plot", "aria-hidden": "true" });
  #canvas = this.element.appendChild(make("div", { class: "canvas" }));
  #marker = this.element.appendChild(make("div", { class: "marker", hidden: "" }));
  #resizes = new ResizeObserver(() => this.#canvas.offsetParent && this.#graph?.resize());
  /** @type {import("dygraphs").default | null} */
  #graph = null;
  #isLine = true;
  #markShiftMs = 0;

  /** @param {Series} series */
  draw(series) {
    const isLine = series.chart.statistic === "mean";
    if (isLine !== this.#isLine) {
      this.destroy();
    }
    this.#isLine = isLine;
    this.#markShiftMs = isLine ? 0 : lengthOf(series.bucket) / 2;
    const file = /** @type {number[][]} */ (isLine ? lineRows(series) : barRows(series));
    const options = { ...commonOptions(series), ...(isLine ? LINE : barOptions(series)) };
    if (this.#graph) {
      this.#graph.updateOptions({ ...options, file });
    } else {
      this.#graph = new Dygraph(this.#canvas, file, options);
      this.#resizes.observe(this.element);
    }
  }

  /** @param {Point | undefined} point */
  mark(point) {
    this.#marker.hidden = !point;
    if (point && this.#graph) {
      const time = Math.max(point.time + this.#markShiftMs, this.#graph.xAxisRange()[0]);
      this.#marker.style.left = `${this.#graph.toDomXCoord(time)}px`;
      this.#marker.style.setProperty("--y", `${this.#graph.toDomYCoord(point.value)}px`);
    }
  }

  /** @param {number} x in pixels from the left */
  timeAt(x) {
    const [from, to] = this.#graph?.xAxisRange() ?? [0, 0];
    return Math.min(Math.max(this.#graph?.toDataXCoord(x) ?? 0, from), to);
  }

  destroy() {
    this.#resizes.disconnect();
    this.#graph?.destroy();
    this.#graph = null;
  }
}

/** @type {Options} */
const LINE = { customBars: true, fillAlpha: 0.2, strokeWidth: 1.6, pointSize: 3 };

/**
 * @param {Series} series
 * @returns {Options}
 */
function commonOptions({ chart, range, points }) {
  const widest = Math.max(...points.map(({ low, high }) => widthOf(low, high)), AXIS_DIGITS);
  return {
    labels: ["time", "value"],
    colors: [chart.hue],
    dateWindow: [range.from, range.to],
    interactionModel: {},
    axisLabelFontSize: 11,
    axisLineColor: "transparent",
    gridLineColor: RULE,
    gridLineWidth: 1,
    rightGap: 4,
    axes: {
      x: {
        ticker: Dygraph.dateTicker,
        axisLabelFormatter: formatTimeTick,
        drawGrid: false,
        pixelsPerLabel: 52,
      },
      y: {
        axisLabelFormatter: (tick) => (points.length > 0 ? formatPrecise(Number(tick)) : ""),
        axisLabelWidth: DIGIT_PX * widest,
        pixelsPerLabel: 26,
      },
    },
  };
}

/**
 * In characters, with room for a decimal.
 * @param {...number} values
 */
function widthOf(...values) {
  const rounded = values.map((value) =>
    Math.abs(value) < 1 ? value.toPrecision(2) : Math.round(value),
  );
  return Math.max(...rounded.map((value) => formatPrecise(Number(value)).length)) + 2;
}

/**
 * A tick is named by the largest unit that starts at it.
 * @param {number | Date} tick
 */
function formatTimeTick(tick) {
  const date = new Date(tick);
  const unit =
    (date.getMilliseconds() > 0 && "fraction") ||
    (date.getSeconds() > 0 && "second") ||
    (date.getHours() + date.getMinutes() > 0 && "minute") ||
    (date.getDate() > 1 && "day") ||
    (date.getMonth() > 0 ? "month" : "year");
  return TICKS[unit].format(date);
}

/**
 * The mean within a band from min to max. dygraphs breaks a line at NaN, and needs one row.
 * @param {Series} series
 */
function lineRows({ range, points }) {
  /** @param {number} i */
  const pauseBefore = (i) => points[i]?.time - points[i - 1]?.time || 0;
  const rows = points.flatMap(({ time, value, low, high }, i) => {
    const usual = Math.max(pauseBefore(i - 1), pauseBefore(i + 1));
    const row = [Math.max(time, range.from), [low, value, high]];
    const isOutage = usual > 0 && pauseBefore(i) > OUTAGE_RATIO * usual;
    return isOutage ? [[time - 1, [NaN, NaN, NaN]], row] : [row];
  });
  return rows.length > 0 ? rows : [[range.from, null]];
}

/** @param {Series} series */
function barRows({ range, points }) {
  return points.length > 0 ? points.map(({ time, value }) => [time, value]) : [[range.from, null]];
}

/**
 * @param {Series} series
 * @returns {Options}
 */
function barOptions({ chart, bucket, points }) {
  /** @param {{dygraph: import("dygraphs").default, drawingContext: CanvasRenderingContext2D}} plot */
  const plotter = ({ dygraph, drawingContext }) => {
    drawingContext.fillStyle = chart.hue;
    for (const { time, value } of points) {
      const [left, top] = dygraph.toDomCoords(time, value);
      const [right, bottom] = dygraph.toDomCoords(time + lengthOf(bucket) * 0.75, 0);
      drawingContext.fillRect(left, top, right - left, bottom - top);
    }
  };
  return { includeZero: true, plotter };
}
