// Labels as filters: the field that adds one, and the chips that add or remove one.
import { byId, byIdAs, make, makeButton, onSubmit } from "../dom.js";
import { KeyedList } from "../keyed_list.js";
import { currentView, go } from "../view.js";

/** @typedef {import("./finder.js").Device} Device */

const MAX_SUGGESTIONS = 500;
const input = byIdAs("label", HTMLInputElement);

/**
 * @param {string} id
 * @param {(label: string) => HTMLElement} create
 */
const listOf = (id, create) =>
  new KeyedList(byId(id), String, (/** @type {string} */ label) => ({ element: create(label) }));

const suggestions = listOf("known-labels", (value) => make("option", { value }));
const filters = listOf("filters", (label) =>
  makeButton(label, () => remove(label), { class: "filter", "aria-label": `Remove ${label}` }),
);
const own = listOf("device-labels", (label) =>
  makeButton(label, () => add(label), { title: "Find the devices with this label" }),
);

/** @param {string[]} labels */
export function showFilters(labels) {
  filters.show(labels);
}

/** @param {Device[]} devices */
export function suggestLabelsOf(devices) {
  suggestions.show([...new Set(devices.flatMap(labelsOf))].sort().slice(0, MAX_SUGGESTIONS));
}

/** @param {Device} device */
export function showLabelsOf(device) {
  own.show(labelsOf(device));
}

/** @param {Device} device */
function labelsOf({ labels }) {
  return Object.entries(labels).map(([name, value]) => `${name}:${value}`);
}

/** @param {string} label */
function add(label) {
  go({ label: [...new Set([...currentView().label, label])] });
}

/** @param {string} label */
function remove(label) {
  go({ label: currentView().label.filter((other) => other !== label) });
  input.focus();
}

function addTyped() {
  add(input.value);
  input.value = "";
}

onSubmit("add-label", addTyped);

// Picking a suggestion needs no Enter. Chromium tells of it with a plain Event.
input.addEventListener("input", (event) => {
  if (!(event instanceof InputEvent) || event.inputType === "insertReplacementText") {
    addTyped();
  }
});
