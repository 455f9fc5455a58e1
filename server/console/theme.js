// Light or dark: the system's choice, unless the user has switched away from it.
import { byId } from "./dom.js";

const KEY = "tablesalt-theme";
const root = document.documentElement;

root.style.colorScheme = localStorage.getItem(KEY) ?? "";

byId("theme").addEventListener("click", () => {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.style.colorScheme = root.style.colorScheme === other ? "" : other;
  localStorage.setItem(KEY, root.style.colorScheme);
});
