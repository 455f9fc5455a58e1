// Finds devices by prefix and label.
import { getJson } from "../api.js";
import { byId, byIdAs, onSubmit, setText } from "../dom.js";
import { formatCountOf } from "../format.js";
import { Task } from "../task.js";
import { amend, currentView, go } from "../view.js";
import { focusList, showDevices } from "./device_list.js";
import { showFilters, suggestLabelsOf } from "./labels.js";
import { showWelcome } from "./welcome.js";

/** @typedef {{device: string, last_ts: number | null, labels: Record<string, string>}} Device */

const PAGE = 100;
const input = byIdAs("prefix", HTMLInputElement);
const task = new Task(byId("finder-error"));

/** @type {Device[]} */
let found = [];
let limit = PAGE;
let searched = "";

/** @param {import("../view.js").View} view */
export function show({ prefix, label }) {
  if (input.value !== prefix) {
    input.value = prefix;
  }
  showFilters(label);
  const search = JSON.stringify([prefix, label]);
  if (search === searched) {
    showFound();
  } else {
    searched = search;
    limit = PAGE;
    task.follow(load);
  }
}

export function hide() {
  task.stop();
  searched = "";
}

/** @param {AbortSignal} signal */
async function load(signal) {
  const { prefix, label } = currentView();
  const query = { prefix, label, limit: String(limit), time_format: "ms" };
  /** @type {{devices: Device[], next: string | null}} */
  const { devices, next } = await getJson("v1/devices", query, signal);
  found = devices;
  const count = formatCountOf(found.length, "device");
  setText(byId("found"), next ? `The first ${count}` : found.length ? count : "No device matches");
  byId("more").hidden = next === null;
  showWelcome(found.length === 0 && prefix === "" && label.length === 0);
  suggestLabelsOf(found);
  showFound();
}

// Where the styles leave room for a device beside the list, that room is never left blank.
function showFound() {
  showDevices(found);
  if (found.length > 0 && !currentView().device && byId("device").offsetParent) {
    amend({ device: found[0].device });
  }
}

input.addEventListener("input", () => amend({ prefix: input.value }));

input.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown") {
    event.preventDefault();
    focusList();
  }
});

// Enter opens the first match, of a search of its own, since the list may lag behind the typing.
onSubmit("find", () =>
  new Task(byId("finder-error")).run(async (signal) => {
    const { prefix, label } = currentView();
    const { devices } = await getJson("v1/devices", { prefix, label, limit: "1" }, signal);
    if (devices.length > 0) {
      go({ device: devices[0].device });
    }
  }),
);

byId("more").addEventListener("click", () => {
  limit *= 2;
  task.follow(load);
});

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
  if (event.key === "/" && !isTyping && input.offsetParent) {
    event.preventDefault();
    input.focus();
    input.select();
  }
});
