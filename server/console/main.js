// Shows the page that the URL names.
import "./theme.js";
import * as devices from "./devices/page.js";
import { byId } from "./dom.js";
import * as refusals from "./refusals.js";
import * as sql from "./sql/page.js";
import * as tablets from "./tablets.js";
import { currentView, linkTo } from "./view.js";

const PAGES = { devices, sql, refusals, tablets };

function render() {
  const view = currentView();
  const chosen = Object.hasOwn(PAGES, view.page) ? view.page : "devices";
  for (const [name, page] of Object.entries(PAGES)) {
    const link = byId(`to-${name}`);
    link.setAttribute("href", linkTo({ page: name === "devices" ? "" : name }));
    link.setAttribute("aria-current", name === chosen ? "page" : "false");
    byId(name).hidden = name !== chosen;
    if (name === chosen) {
      document.title = `${(page === devices && view.device) || link.textContent} · tablesalt`;
      page.show(view);
    } else {
      page.hide();
    }
  }
}

addEventListener("hashchange", render);
render();
