// A tile for each field's latest reading. Pressing it adds or removes the field's chart.
import { chartOf, encodeCharts, hueAt } from "../charts/choice.js";
import { byId, make, makeButton, setText } from "../dom.js";
import { formatAge, formatTime } from "../format.js";
import { KeyedList } from "../keyed_list.js";
import { go } from "../view.js";

/**
 * @typedef {import("./device.js").Reading} Reading
 * @typedef {import("../charts/choice.js").Chart} Chart
 * @typedef {{reading: Reading, place: number, charts: Chart[]}} Tile
 */

const LONG_VALUE_CHARS = 7;
const MAX_VALUE_CHARS = 500;
const tiles = new KeyedList(byId("readings"), ({ reading }) => reading.field, makeTile);

/**
 * @param {Reading[]} readings
 * @param {Chart[]} charts
 */
export function showReadings(readings, charts) {
  tiles.show(readings.map((reading, place) => ({ reading, place, charts })));
}

/** @param {Tile} tile */
function toggle({ reading, place, charts }) {
  const others = charts.filter(({ field }) => field !== reading.field);
  const isAdded = others.length === charts.length;
  go({ chart: encodeCharts(isAdded ? [...charts, chartOf(reading, place)] : others) });
}

/** @param {Tile} tile */
function makeTile(tile) {
  const { field } = tile.reading;
  const value = make("bdi", { class: "value" });
  const age = make("span", { class: "age" });
  const element = makeButton("", () => toggle(tile), { class: "reading" });
  element.append(make("bdi", { class: "field", title: field }, field), value, age);
  return {
    element,
    /** @param {Tile} latest */
    update(latest) {
      tile = latest;
      const { reading, place, charts } = tile;
      setText(value, (value.title = String(reading.value).slice(0, MAX_VALUE_CHARS)));
      value.classList.toggle("long", value.title.length > LONG_VALUE_CHARS);
      setText(age, formatAge(reading.ts));
      age.title = formatTime(reading.ts);
      element.style.setProperty("--hue", hueAt(place));
      element.ariaPressed = String(charts.some((chart) => chart.field === field));
    },
  };
}
