import { setText } from "../dom.js";
import { UNIT_MS, formatAge, formatTime } from "../format.js";

/** @param {number} time */
export function isSilent(time) {
  return Date.now() - time > UNIT_MS.d;
}

/**
 * @param {HTMLElement} element of the class `seen`
 * @param {number | null} time of a device's last event
 */
export function showLastSeen(element, time) {
  setText(element, time === null ? "no events" : formatAge(time));
  element.title = time === null ? "" : `Last event: ${formatTime(time)}`;
  element.classList.toggle("silent", time === null || isSilent(time));
}
