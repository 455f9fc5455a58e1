// Pointing and zooming on a chart, alike by mouse, finger and keyboard.
import { make } from "../dom.js";
import { rangeOf } from "./range.js";
import { goToRange, zoom } from "./range_bar.js";

const SHORTEST_DRAG_PX = 10;

/**
 * @param {HTMLElement} surface lies over the plot
 * @param {import("./plot.js").Plot} plot
 * @param {(time: number | null) => void} onPoint
 * @param {(steps: number) => void} onStep
 */
export function followGestures(surface, plot, onPoint, onStep) {
  followDrags(surface, plot);
  surface.addEventListener("pointerdown", (event) => onPoint(plot.timeAt(event.offsetX)));
  surface.addEventListener("pointermove", (event) => onPoint(plot.timeAt(event.offsetX)));
  surface.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") {
      onPoint(null);
    }
  });
  surface.addEventListener("blur", () => onPoint(null));
  surface.addEventListener("dblclick", () => zoom(2));
  surface.addEventListener("keydown", (event) => {
    const action = {
      ArrowLeft: () => onStep(-1),
      ArrowRight: () => onStep(1),
      "+": () => zoom(0.5),
      "=": () => zoom(0.5),
      "-": () => zoom(2),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  });
}

/**
 * @param {HTMLElement} surface
 * @param {import("./plot.js").Plot} plot
 */
function followDrags(surface, plot) {
  const brush = surface.appendChild(make("div", { class: "brush", hidden: "" }));
  let startX = 0;
  /** @param {PointerEvent} event */
  const edges = ({ offsetX }) => [Math.min(startX, offsetX), Math.max(startX, offsetX)];

  surface.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      startX = event.offsetX;
      surface.setPointerCapture(event.pointerId);
    }
  });
  surface.addEventListener("pointermove", (event) => {
    const [left, right] = edges(event);
    brush.hidden = !surface.hasPointerCapture(event.pointerId) || right - left < SHORTEST_DRAG_PX;
    Object.assign(brush.style, { left: `${left}px`, width: `${right - left}px` });
  });
  surface.addEventListener("pointerup", (event) => {
    const [from, to] = edges(event).map((x) => plot.timeAt(x));
    if (!brush.hidden && from < to) {
      goToRange(rangeOf(from, to));
    }
  });
  surface.addEventListener("lostpointercapture", () => (brush.hidden = true));
}
