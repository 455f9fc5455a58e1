// What is on show. It lives in the URL's fragment alone, so links, reloads and Back all work.
import { encodeQuery } from "./api.js";

/**
 * @typedef {object} View
 * @property {string} page "" for the devices
 * @property {string} prefix
 * @property {string[]} label each as name:value
 * @property {string} device
 * @property {string[]} chart each as statistic:field
 * @property {string} last a span that ends now, such as 24h, or "all"
 * @property {string} from
 * @property {string} to
 * @property {string} live "on" or ""
 * @property {string} sql
 */

/** @returns {View} */
export function currentView() {
  const given = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name */
  const one = (name) => given.get(name) ?? "";
  return {
    page: one("page"),
    prefix: one("prefix"),
    label: given.getAll("label"),
    device: one("device"),
    chart: given.getAll("chart"),
    last: one("last"),
    from: one("from"),
    to: one("to"),
    live: one("live"),
    sql: one("sql"),
  };
}

/** @param {Partial<View>} changes */
export function linkTo(changes) {
  return `#${encodeQuery({ ...currentView(), ...changes })}`;
}

/** @param {Partial<View>} changes */
export function go(changes) {
  location.hash = linkTo(changes);
}

/**
 * Like go, but leaves no step in the history.
 * @param {Partial<View>} changes
 */
export function amend(changes) {
  location.replace(linkTo(changes));
}
