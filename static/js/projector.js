/** Projector mode: one step a screen, in large type, driven by a clicker. */

import { isTyping, one } from "./dom.js";
import { go } from "./navigation.js";

const SIZES = [1, 0.95, 0.9, 0.85, 0.8];

/** @param {import("./stage.js").Stage} stage @param {import("./steps.js").Steps} steps */
export function bindProjector({ figure, signal }, steps) {
  const { classList } = document.documentElement;
  const button = one("[data-command=projector]");
  const prose = one(".steps");
  const isOn = () => classList.contains("projector");

  /** A long step gives up a little size rather than scroll. */
  function fit() {
    for (const size of SIZES) {
      prose.style.setProperty("--shrink", size);
      if (!isOn() || prose.scrollHeight <= prose.clientHeight) return;
    }
  }

  /** @param {boolean} on */
  function turn(on) {
    classList.toggle("projector", on);
    button.ariaPressed = String(on);
    figure.restyle();
    fit();
    const following = one(".step a.button");
    if (following.pathname.includes("/lessons/")) following.search = on ? "projector" : "";
  }

  /** @param {boolean} on */
  function choose(on) {
    const query = [classList.contains("embed") && "embed", on && "projector"].filter(Boolean).join("&");
    history.replaceState(null, "", Object.assign(new URL(location.href), { search: query }));
    turn(on);
  }

  /** @param {KeyboardEvent} event */
  function click(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!isOn() || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.closest("dialog")) return;
    // Arrows belong to a focused control; a clicker's Page keys always turn the page.
    const arrows = !isTyping(target) && !target.matches("input, select");
    if (event.key === "PageDown" || (arrows && event.key === "ArrowRight")) {
      if (steps.atEnd) go(one(".step a.button").href);
      else steps.next();
    } else if (event.key === "PageUp" || (arrows && event.key === "ArrowLeft")) steps.back();
    else if (event.key === "Escape") choose(false);
    else return;
    event.preventDefault();
  }

  button.addEventListener("click", () => choose(!isOn()));
  addEventListener("keydown", click, { signal });
  addEventListener("resize", fit, { signal });
  document.fonts.addEventListener("loadingdone", fit, { signal });
  steps.addEventListener("show", fit);
  prose.addEventListener("reply", fit);
  signal.addEventListener("abort", () => classList.remove("projector"));
  turn(new URLSearchParams(location.search).has("projector"));
}
