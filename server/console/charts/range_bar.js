// The controls that choose the charts' range. They only ever change the URL.
import { byId, byIdAs, makeButton, onSubmit, setText } from "../dom.js";
import { UNIT_MS, ZONE, times } from "../format.js";
import { currentView, go } from "../view.js";
import { boundsOf, moved, rangeOf } from "./range.js";

/** @typedef {import("./range.js").Range} Range */

const SPANS = ["15m", "1h", "24h", "7d", "30d", "1y", "all"];
const DAYS = times({ dateStyle: "medium" });
const MINUTES = times({ month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
const SECONDS = times({ dateStyle: "medium", timeStyle: "medium" });

const dialog = byIdAs("range-dialog", HTMLDialogElement);
const fromInput = byIdAs("from", HTMLInputElement);
const toInput = byIdAs("to", HTMLInputElement);
const spanButtons = SPANS.map((last) =>
  makeButton(last === "all" ? "All" : last, () => go({ last, from: "", to: "" })),
);

let shown = rangeOf(Date.now() - UNIT_MS.d, Date.now());

/**
 * @param {Range} range
 * @param {string} span that gave the range, if one did
 */
export function showRange(range, span) {
  shown = range;
  const length = range.to - range.from;
  const format = length > 10 * UNIT_MS.d ? DAYS : length > 10 * UNIT_MS.m ? MINUTES : SECONDS;
  setText(byId("range"), format.formatRange(range.from, range.to));
  spanButtons.forEach((button, i) => (button.ariaPressed = String(SPANS[i] === span)));
  byId("live").ariaPressed = String(currentView().live !== "");
}

export function shownRange() {
  return shown;
}

/** @param {Range} range */
export function goToRange(range) {
  shown = range;
  go({ ...boundsOf(range), last: "", live: "" });
}

/** @param {number} scale */
export function zoom(scale) {
  goToRange(moved(shown, scale));
}

// A fixed range goes live as a span of the same length.
function toggleLive() {
  const { live, from, last } = currentView();
  const span = from ? `${Math.ceil((shown.to - shown.from) / UNIT_MS.s)}s` : last;
  go(live ? { live: "" } : { live: "on", last: span, from: "", to: "" });
}

/** @param {number} time */
function localText(time) {
  const offsetMs = new Date(time).getTimezoneOffset() * UNIT_MS.m;
  return new Date(time - offsetMs).toISOString().slice(0, "YYYY-MM-DDThh:mm:ss".length);
}

function openDialog() {
  fromInput.value = localText(shown.from);
  toInput.value = localText(shown.to);
  setText(byId("zone"), `Times are in ${ZONE}.`);
  setText(byId("range-error"), "");
  dialog.showModal();
}

onSubmit("range-form", () => {
  const [from, to] = [Date.parse(fromInput.value), Date.parse(toInput.value)];
  if (from < to) {
    dialog.close();
    goToRange(rangeOf(from, to));
  } else {
    setText(byId("range-error"), "The end must come after the start.");
  }
});

byId("spans").append(...spanButtons);
for (const [id, action] of Object.entries({
  earlier: () => goToRange(moved(shown, 1, -0.5)),
  later: () => goToRange(moved(shown, 1, 0.5)),
  "zoom-in": () => zoom(0.5),
  "zoom-out": () => zoom(2),
  live: toggleLive,
  "edit-range": openDialog,
  "range-cancel": () => dialog.close(),
})) {
  byId(id).addEventListener("click", action);
}
