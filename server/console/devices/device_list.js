// The devices found, as links. The list is one stop for Tab, and the arrow keys move within it.
import { byId, make } from "../dom.js";
import { KeyedList } from "../keyed_list.js";
import { currentView, linkTo } from "../view.js";
import { showLastSeen } from "./last_seen.js";

/** @typedef {import("./finder.js").Device} Device */

const element = byId("device-list");
const list = new KeyedList(element, ({ device }) => device, makeLink);

/** @param {Device[]} devices */
export function showDevices(devices) {
  list.show(devices);
  (element.querySelector("[aria-current=true]") ?? element.firstElementChild)?.removeAttribute(
    "tabindex",
  );
}

export function focusList() {
  focus(element.firstElementChild);
}

/** @param {Element | null} link */
function focus(link) {
  if (link instanceof HTMLElement) {
    link.focus();
  }
}

/** @param {Device} first */
function makeLink({ device }) {
  const seen = make("span", { class: "seen" });
  const link = make("a", { title: device }, make("bdi", {}, device), seen);
  return {
    element: link,
    /** @param {Device} latest */
    update(latest) {
      link.href = linkTo({ device });
      link.tabIndex = -1;
      link.ariaCurrent = String(device === currentView().device);
      showLastSeen(seen, latest.last_ts);
    },
  };
}

element.addEventListener("keydown", (event) => {
  const link = /** @type {Element} */ (event.target);
  const target = {
    ArrowDown: link.nextElementSibling,
    ArrowUp: link.previousElementSibling ?? byId("prefix"),
    Home: element.firstElementChild,
    End: element.lastElementChild,
  }[event.key];
  if (target) {
    event.preventDefault();
    focus(target);
  }
});
