// What an empty store shows in place of its devices.
import { byId, setText } from "../dom.js";
import { token } from "../token.js";

const line = byId("curl");
const copy = byId("copy-curl");

/** @param {boolean} isEmpty */
export function showWelcome(isEmpty) {
  byId("welcome").hidden = !isEmpty;
  byId("fleet").hidden = isEmpty;
  const url = new URL("v1/events", location.href).href.replaceAll("'", "%27");
  const header = token() ? ` \\\n  -H "Authorization: Bearer $TABLESALT_TOKEN"` : "";
  setText(line, `curl '${url}'${header} \\\n  -d '{"device":"plant1/pump7","temp":21.5}'`);
}

copy.hidden = !isSecureContext; // the clipboard is closed to plain HTTP
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(line.textContent ?? "");
  copy.textContent = "Copied";
});
