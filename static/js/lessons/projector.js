/** Projector mode: everything on one screen, in large type. In a lesson, a clicker moves through the steps. */

import { all, one, onFontLoad, shrinkToFit } from "../core/dom.js";
import { isPresenting } from "../lectures/place.js";
import { bindClicker } from "./clicker.js";

const SIZES = [1, 0.95, 0.9, 0.85, 0.8];

const isProjecting = () => document.documentElement.classList.contains("projector");

/**
 * @param {import("../core/stage.js").Stage} stage
 * @param {object} [page]
 * @param {(isOn: boolean) => void} [page.onTurn] Called now, and whenever the mode is turned on or off.
 * @param {() => unknown} [page.next] @param {() => unknown} [page.back]
 * @returns {() => void} Fits the page to the screen again.
 */
export function bindProjector(stage, { onTurn, next, back } = {}) {
  const { figure, signal } = stage;
  const button = one("[data-command=projector]");

  /** A long step or panel gives up a little size rather than scroll. */
  function fit() {
    for (const part of all(".steps, .panel")) shrinkToFit(part, isProjecting() ? SIZES : [1]);
  }

  /** @param {boolean} on */
  function turn(on) {
    document.documentElement.classList.toggle("projector", on);
    button.ariaPressed = String(on);
    onTurn?.(on);
    figure.restyle();
    fit();
  }

  /** @param {boolean} on */
  function choose(on) {
    const others = location.search.split(/[?&]/).filter((part) => part && part.split("=")[0] !== "projector");
    const search = (on ? [...others, "projector"] : others).sort().join("&");
    history.replaceState(null, "", Object.assign(new URL(location.href), { search }));
    turn(on);
  }

  button.addEventListener("click", () => choose(!isProjecting()));
  // In a lecture the keys belong to its presenter.
  bindClicker({ next, back, leave: () => choose(false) }, signal, () => isProjecting() && !isPresenting());
  addEventListener("resize", fit, { signal });
  onFontLoad(fit, signal);
  one("main").addEventListener("reply", fit);
  one("main").addEventListener("toggle", fit, { capture: true });
  stage.addEventListener("picture", () => isProjecting() && !stage.store.inGesture && fit());
  turn(isProjecting());
  return fit;
}
