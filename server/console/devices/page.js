// The page of devices: the finder beside the chosen device.
import { byId } from "../dom.js";
import * as device from "./device.js";
import * as finder from "./finder.js";

/** @param {import("../view.js").View} view */
export function show(view) {
  byId("fleet").classList.toggle("has-device", view.device !== "");
  finder.show(view);
  device.show(view);
}

export function hide() {
  finder.hide();
  device.hide();
}
