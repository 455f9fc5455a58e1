// The page with the heat map of writes, by tablet and minute.
import { getJson } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { formatBytes, formatCount, formatCountOf, formatShare } from "./format.js";
import { KeyedList } from "./keyed_list.js";
import { Task } from "./task.js";

/**
 * @typedef {object} Tablet
 * @property {number} id
 * @property {number} events_written
 * @property {number} bytes
 * @property {number} runs
 * @property {number[]} recent events a minute; the last is the present minute
 *
 * @typedef {{tablet: Tablet, peak: number, hourTotal: number}} Row
 */

const task = new Task(byId("tablets-error"));
const rows = new KeyedList(byId("heat-rows"), keyOf, makeRow);

export function show() {
  task.follow(async (signal) => {
    /** @type {{tablets: Tablet[]}} */
    const { tablets } = await getJson("v1/tablets", {}, signal);
    const peak = Math.max(1, ...tablets.map(({ recent }) => Math.max(...recent)));
    const hourTotal = sum(tablets.map(({ recent }) => sum(recent)));
    rows.show(tablets.map((tablet) => ({ tablet, peak, hourTotal })));
    setText(byId("total-hour"), formatCount(hourTotal));
    setText(
      byId("total-minute"),
      formatCount(sum(tablets.map(({ recent }) => recent.at(-2) ?? 0))),
    );
    setText(byId("total-written"), formatCount(sum(tablets.map((each) => each.events_written))));
    setText(byId("total-bytes"), formatBytes(sum(tablets.map(({ bytes }) => bytes))));
    setText(byId("heat-peak"), `${formatCountOf(peak, "event")} a minute`);
    byId("load").hidden = false;
  });
}

export function hide() {
  task.stop();
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {Row} row */
function keyOf(row) {
  return String(row.tablet.id);
}

/** @param {Row} first */
function makeRow(first) {
  const cells = first.tablet.recent.map(() => make("span"));
  const strip = make("div", { class: "heat", role: "img" }, ...cells);
  const [share, size, runs] = ["number", "number wide", "number wide"].map((kind) =>
    make("td", { class: kind }),
  );
  const name = make("th", { scope: "row" }, keyOf(first));
  return {
    element: make("tr", {}, name, make("td", {}, strip), share, size, runs),
    /** @param {Row} row */
    update({ tablet, peak, hourTotal }) {
      tablet.recent.forEach((events, i) => paint(cells[i], events, peak, cells.length - 1 - i));
      strip.ariaLabel = `${formatCountOf(sum(tablet.recent), "event")} in the last hour`;
      setText(share, formatShare(sum(tablet.recent) / (hourTotal || 1)));
      setText(size, formatBytes(tablet.bytes));
      setText(runs, formatCount(tablet.runs));
    },
  };
}

/**
 * Any write at all shows, even beside the peak of an import.
 * @param {HTMLElement} cell
 * @param {number} events
 * @param {number} peak
 * @param {number} minutesAgo
 */
function paint(cell, events, peak, minutesAgo) {
  cell.style.setProperty("--heat", `${events === 0 ? 0 : 18 + (82 * events) / peak}%`);
  cell.title = `${formatCountOf(events, "event")}, ${minutesAgo ? `${minutesAgo} min ago` : "this minute"}`;
}
