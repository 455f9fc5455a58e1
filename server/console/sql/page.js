// The page that runs SQL.
import { byId, byIdAs, make, makeButton, onSubmit, setText } from "../dom.js";
import { downloadCsv } from "../download.js";
import { formatCount, formatCountOf } from "../format.js";
import { Task } from "../task.js";
import { currentView, go } from "../view.js";
import { runStatement } from "./result.js";

const EXAMPLES = {
  "Hourly means": `SELECT time_bucket('1h', ts) AS hour, field, round(avg(value), 2) AS mean
FROM readings
WHERE device = (SELECT min(device) FROM devices) AND ts >= 'now-6h'
GROUP BY hour, field
ORDER BY hour DESC, field`,
  "Silent devices": `SELECT device, last_ts
FROM devices
WHERE last_ts < 'now-1h'
ORDER BY last_ts`,
  "Devices by label": `SELECT name, value, count(*) AS devices
FROM labels
GROUP BY name, value`,
};

const MAX_CELL_CHARS = 500;
const input = byIdAs("statement", HTMLTextAreaElement);
const result = byId("sql-result");
const status = byId("sql-status");
const task = new Task(byId("sql-error"));
const download = new Task(byId("sql-error"), byId("sql-download"));

/** The statement whose result is on show, or on its way. */
let shown = "";
let isRunning = false;

/** @param {import("../view.js").View} view */
export function show({ sql }) {
  if (sql !== shown) {
    input.value = sql;
    run(sql);
  }
}

export function hide() {
  if (isRunning) {
    run("");
  }
}

/** @param {string} statement "" clears the result */
function run(statement) {
  shown = statement;
  isRunning = statement !== "";
  result.replaceChildren();
  setText(status, isRunning ? "Running…" : "");
  task.stop();
  if (isRunning) {
    task.run((signal) => load(statement, signal));
  }
}

/**
 * @param {string} statement
 * @param {AbortSignal} signal
 */
async function load(statement, signal) {
  const began = performance.now();
  const { columns, rows, isWhole } = await runStatement(statement, signal).finally(() => {
    if (!signal.aborted) {
      isRunning = false;
      setText(status, "");
    }
  });
  const count = formatCountOf(rows.length, "row");
  const took = `${formatCount(performance.now() - began)} ms`;
  setText(status, isWhole ? `${count} in ${took}` : `The first ${count}; the CSV has them all`);
  result.replaceChildren(makeTable(columns, rows));
}

/**
 * @param {string[]} columns
 * @param {import("../api.js").Value[][]} rows
 */
function makeTable(columns, rows) {
  const kinds = columns.map((_, i) =>
    rows.some((row) => typeof row[i] === "string") ? "text" : "number",
  );
  const heads = columns.map((name, i) => make("th", { scope: "col", class: kinds[i] }, name));
  const lines = rows.map((row) => make("tr", {}, ...row.map((v, i) => makeCell(v, kinds[i]))));
  return make(
    "table",
    {},
    make("thead", {}, make("tr", {}, ...heads)),
    make("tbody", {}, ...lines),
  );
}

/**
 * @param {import("../api.js").Value} value
 * @param {string} kind
 */
function makeCell(value, kind) {
  const text = String(value ?? "NULL").slice(0, MAX_CELL_CHARS);
  return make("td", { class: value === null ? `${kind} null` : kind, title: text }, text);
}

/** @param {string} sql */
function submit(sql) {
  if (sql === currentView().sql) {
    input.value = sql;
    run(sql);
  } else {
    go({ sql });
  }
}

onSubmit("sql-form", () => submit(input.value));

input.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    input.form?.requestSubmit();
  }
});

byId("sql-download").addEventListener("click", () => {
  if (input.reportValidity()) {
    download.run((signal) => downloadCsv("result", "v1/sql", {}, { body: input.value, signal }));
  }
});

byId("examples").append(
  ...Object.entries(EXAMPLES).map(([title, sql]) => makeButton(title, () => submit(sql))),
);
