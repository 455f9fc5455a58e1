// The page of recently refused events.
import { getJson } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { formatAge, formatTime } from "./format.js";
import { KeyedList } from "./keyed_list.js";
import { Task } from "./task.js";

/** @typedef {{ts: string, sender: string, error: string, code: string, text: string}} Refusal */

const task = new Task(byId("refusals-error"));
const list = new KeyedList(byId("refusal-list"), (refusal) => JSON.stringify(refusal), makeEntry);

export function show() {
  task.follow(async (signal) => {
    /** @type {{rejects: Refusal[]}} */
    const { rejects } = await getJson("v1/rejects", {}, signal);
    list.show(rejects);
    byId("no-refusals").hidden = rejects.length > 0;
  });
}

export function hide() {
  task.stop();
}

/** @param {Refusal} refusal */
function makeEntry({ ts, sender, error, code, text }) {
  const time = Date.parse(ts);
  const age = make("time", { datetime: ts, title: formatTime(time) });
  const element = make(
    "li",
    {},
    make("span", { class: "code" }, code),
    make("p", { class: "cause" }, error),
    make("span", { class: "origin" }, age, ` from ${sender}`),
    make("pre", {}, text),
  );
  return { element, update: () => setText(age, formatAge(time)) };
}
