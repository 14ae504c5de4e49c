/** Projector mode: one step a screen, in large type, driven by a clicker. */

import { find, isTyping, one, onFontLoad, shrinkToFit, targetOf } from "../core/dom.js";
import { goOrExplain } from "../core/navigation.js";
import { queryWith } from "./route.js";

const SIZES = [1, 0.95, 0.9, 0.85, 0.8];

/**
 * @param {import("../core/stage.js").Stage} stage @param {import("./steps.js").Steps} steps
 * @param {(isOn: boolean) => void} onTurn Called now, and whenever the mode is turned on or off.
 */
export function bindProjector({ figure, signal }, steps, onTurn) {
  const { classList } = document.documentElement;
  const button = one("[data-command=projector]");
  const prose = one(".steps");
  const isOn = () => classList.contains("projector");

  /** A long step gives up a little size rather than scroll. */
  const fit = () => shrinkToFit(prose, isOn() ? SIZES : [1]);

  /** @param {boolean} on */
  function turn(on) {
    classList.toggle("projector", on);
    button.ariaPressed = String(on);
    onTurn(on);
    figure.restyle();
    fit();
    const following = one(".step a.button");
    if (following.pathname.includes("/lessons/")) following.search = on ? "projector" : "";
  }

  /** @param {boolean} on */
  function choose(on) {
    history.replaceState(null, "", Object.assign(new URL(location.href), { search: queryWith({ projector: on }) }));
    turn(on);
  }

  /** Arrows belong to a control only if Tab brought the focus there. A mouse leaves the focus behind by accident. */
  let tabbed = false;
  /** In a box for a number, arrows move the caret until Enter is pressed. */
  let entered = false;

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, altKey, ctrlKey, metaKey } = event;
    const target = targetOf(event);
    tabbed ||= key === "Tab";
    if (key === "Enter" || key.length === 1) entered = key === "Enter";
    if (!isOn() || altKey || ctrlKey || metaKey || find("dialog[open]")) return;
    const isEditing = isTyping(target) && !entered;
    const arrows = !isEditing && !(tabbed && target.matches("input, select, [role=application], .stepper li *"));
    const forward = key === "PageDown" || (arrows && ["ArrowRight", "ArrowDown"].includes(key));
    const back = key === "PageUp" || (arrows && ["ArrowLeft", "ArrowUp"].includes(key));
    if (!forward && !back && (key !== "Escape" || isEditing)) return;
    event.preventDefault();
    event.stopPropagation();
    // Firefox changes a focused menu even when the key's default is prevented.
    if (target.matches("input, select")) target.blur();
    if (back) steps.back();
    else if (!forward) choose(false);
    else if (steps.atEnd) goOrExplain(one(".step a.button").href);
    else steps.next();
  }

  button.addEventListener("click", () => choose(!isOn()));
  addEventListener("keydown", onKey, { signal, capture: true });
  addEventListener(
    "pointerdown",
    () => {
      tabbed = entered = false;
    },
    { signal, capture: true },
  );
  addEventListener("resize", fit, { signal });
  onFontLoad(fit, signal);
  steps.addEventListener("show", fit);
  prose.addEventListener("reply", fit);
  signal.addEventListener("abort", () => classList.remove("projector"));
  turn(new URLSearchParams(location.search).has("projector"));
}
