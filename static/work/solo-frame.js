// Shows what stands around a curator's poem: the progress, the links that name the poem, and the page's address.

import { byId } from "./page.js";
import { showProgress } from "./panel.js";
import { saves } from "./saves.js";

/** @param {string} address @param {Reading | null} poem */
function withPoem(address, poem) {
  const url = new URL(address);
  url.hash = "";
  if (poem) url.searchParams.set("poem", String(poem.poem));
  else url.searchParams.delete("poem");
  return url.href;
}

function showCounts(/** @type {Progress} */ { read, total, outlook }) {
  byId("total").textContent = total.toLocaleString(document.documentElement.lang);
  byId("progress")?.setAttribute("max", String(total));
  byId("outlook").textContent = outlook;
  showProgress(read);
}

/** @param {Reading | null} poem @param {Progress} [progress] */
export function showFrame(poem, progress) {
  if (progress) showCounts(progress);
  byId("loading").hidden = true;
  byId("poem-link").setAttribute("href", poem?.url ?? "");
  byId("last-save").hidden = !saves.canUndo;
  byId("pending").hidden = !poem?.pending;
  byId("warning").hidden = !poem?.warning;
  byId("warning").textContent = poem?.warning ?? "";
  // A reload, or a change between stanzas and whole poems, stays at this poem.
  history.replaceState(null, "", withPoem(location.href, poem));
  for (const link of document.querySelectorAll("a")) if ("keepsPoem" in link.dataset) link.href = withPoem(link.href, poem);
}
