// The chosen device: its labels and latest readings, above its charts.
import { getJson } from "../api.js";
import * as charts from "../charts/charts.js";
import { chosenCharts } from "../charts/choice.js";
import { byId, setText } from "../dom.js";
import { Task } from "../task.js";
import { currentView, linkTo } from "../view.js";
import { showLabelsOf } from "./labels.js";
import { showLastSeen } from "./last_seen.js";
import { showReadings } from "./readings.js";

/** @typedef {{field: string, ts: number, value: import("../api.js").Value}} Reading */

const body = byId("device-body");
const task = new Task(byId("device-error"), body);

/** @type {{device: import("./finder.js").Device, readings: Reading[]} | null} */
let loaded = null;
let followed = "";

/** @param {import("../view.js").View} view */
export function show({ device }) {
  byId("back").setAttribute("href", linkTo({ device: "" }));
  if (device === "") {
    hide();
    body.hidden = true;
    return;
  }
  if (followed !== device) {
    hide();
    followed = device;
    task.follow((signal) => load(device, signal).finally(() => hideStale(signal)));
  }
  render();
}

export function hide() {
  task.stop();
  charts.stop();
  followed = "";
  loaded = null;
}

/**
 * @param {string} device
 * @param {AbortSignal} signal
 */
async function load(device, signal) {
  const query = { device, time_format: "ms" };
  const [known, latest] = await Promise.all([
    getJson("v1/devices", query, signal),
    getJson("v1/latest", query, signal),
  ]);
  if (known.devices.length === 0) {
    throw new Error(`There is no device ${device}.`);
  }
  /** @type {Record<string, Omit<Reading, "field">>} */
  const fields = latest.devices[0]?.fields ?? {};
  const readings = Object.entries(fields).map(([field, reading]) => ({ field, ...reading }));
  loaded = { device: known.devices[0], readings };
  render();
}

/**
 * The previous device stays on show while the next one loads, but not if that fails.
 * @param {AbortSignal} signal
 */
function hideStale(signal) {
  body.hidden ||= loaded === null && !signal.aborted;
}

function render() {
  if (loaded === null) {
    return;
  }
  const { device, readings } = loaded;
  const chosen = chosenCharts(currentView().chart, readings);
  body.hidden = false;
  setText(byId("device-name"), device.device);
  showLastSeen(byId("last-seen"), device.last_ts);
  showLabelsOf(device);
  showReadings(readings, chosen);
  charts.show(device, chosen);
}
