/** One library is shown at a time, in every section. An address names a model, a library, or both. */

import { all, find, inputOf, one, setText } from "../core/dom.js";
import { ROOT } from "../core/server.js";
import { bindDefinitions } from "../glossary/definitions.js";
import { browserNotes } from "../storage/notes.js";

const LOCAL_SITE = "http://127.0.0.1:8000/";

const tabs = () => all("input", one(".libraries"));

/** @param {string} library */
function show(library) {
  for (const tab of tabs()) tab.checked = tab.value === library;
  for (const entry of all("[data-entry]")) entry.hidden = entry.dataset.entry !== library;
  browserNotes.set("library", library);
}

/** Shows the library that the address names, and returns the part of the page that it names. */
function followAddress() {
  const name = /^#[a-z-]+$/.test(location.hash) ? location.hash.slice(1) : "";
  const named = name ? find(`#${name}`) : null;
  const libraries = tabs().map((tab) => tab.value);
  const wanted = [named?.dataset.entry, name, browserNotes.get("library")];
  show(wanted.flatMap((each) => libraries.filter((library) => library === each))[0] ?? "pytorch");
  return libraries.includes(name) ? one(".libraries section") : (named?.closest("section") ?? named);
}

/** The sections above change their height too, and the tab must stay under the finger. @param {Event} event */
function choose(event) {
  const tab = inputOf(event);
  const { top } = tab.getBoundingClientRect();
  show(tab.value);
  scrollBy(0, tab.getBoundingClientRect().top - top);
  history.replaceState(history.state, "", `#${tab.name}-${tab.value}`);
}

/** Unlike `navigator.clipboard`, this works on plain http. @param {HTMLElement} code */
function copyText(code) {
  getSelection()?.selectAllChildren(code);
  if (!document.execCommand("copy")) return "The code is selected. Copy it yourself.";
  getSelection()?.removeAllRanges();
  return "Copied.";
}

/** @param {AbortSignal} signal */
export function mount(signal) {
  bindDefinitions(signal);
  const place = followAddress();
  if (!history.state?.scrollY) place?.scrollIntoView();
  addEventListener("hashchange", () => followAddress()?.scrollIntoView(), { signal });
  one(".libraries").addEventListener("change", choose);
  for (const part of one("#your-network code").childNodes) {
    setText(part, part.textContent?.replace(LOCAL_SITE, ROOT.href) ?? "");
  }
  for (const snippet of all(".snippet")) {
    one("button", snippet).addEventListener("click", () => {
      for (const status of all(".snippet [role=status]")) setText(status, "");
      setText(one("[role=status]", snippet), copyText(one("code", snippet)));
    });
  }
}
