import { find } from "../core/dom.js";
import { bindDefinitions } from "../glossary/definitions.js";

/** A page that is only read. @param {AbortSignal} signal */
export function mount(signal) {
  bindDefinitions(signal);
  // A browser scrolls to an anchor when it loads a page, but not when the body is swapped. Back has its own place.
  if (!history.state?.scrollY && /^#[a-z-]+$/.test(location.hash)) find(location.hash)?.scrollIntoView();
}
