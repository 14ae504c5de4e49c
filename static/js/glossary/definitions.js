/** Shows the meaning of a glossary term beside it, on a tap, on keyboard focus or under a resting mouse. */

import { one, targetOf } from "../core/dom.js";

/** A mouse that only passes over a term opens nothing, and has time to move from the term to its meaning. */
const HOVER_MS = 300;
const GAP = 6;

/** @param {Event} event */
const termOf = (event) => /** @type {HTMLElement | null} */ (targetOf(event).closest?.(".defined"));

/** @param {HTMLElement} term */
const meaningOf = (term) => one(`#meaning-${term.dataset.defined}`);

/** Under the term if there is room, always inside the window, and never over Back and Next. @param {HTMLElement} term */
function place(term) {
  const meaning = meaningOf(term);
  const { left, top, bottom } = term.getBoundingClientRect();
  const buttons = term.closest(".lesson")?.querySelector(".stepper")?.getBoundingClientRect().top ?? 0;
  const floor = buttons > top ? Math.min(buttons, innerHeight) : innerHeight;
  const [above, below] = [top - 2 * GAP, floor - bottom - 2 * GAP];
  meaning.style.maxHeight = `${Math.max(above, below)}px`;
  const { offsetWidth: width, offsetHeight: height } = meaning;
  const right = document.documentElement.clientWidth - GAP;
  meaning.style.left = `${Math.max(GAP, Math.min(left, right - width))}px`;
  meaning.style.top = `${height <= below || above <= below ? bottom + GAP : top - GAP - height}px`;
}

/** Call this before binding other keys, so that Esc closes a meaning and does nothing else. @param {AbortSignal} signal */
export function bindDefinitions(signal) {
  /** @type {HTMLElement | null} */ let shown = null;
  /** @type {HTMLElement | null} */ let hovered = null;
  /** Whether it was asked for, and so stays when the mouse leaves. */
  let stays = false;
  let timer = 0;
  // A term goes out of sight when its panel scrolls or its step is left.
  const inSight = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting || show(null));

  /** @param {HTMLElement | null} term */
  function show(term, asked = false) {
    clearTimeout(timer);
    inSight.disconnect();
    if (shown) meaningOf(shown).hidden = true;
    shown?.setAttribute("aria-expanded", "false");
    [shown, stays] = [term, asked && Boolean(term)];
    if (!term) return;
    // Nothing outside a modal dialog can be shown over it.
    (term.closest("dialog") ?? document.body).append(meaningOf(term));
    meaningOf(term).hidden = false;
    term.setAttribute("aria-expanded", "true");
    place(term);
    inSight.observe(term);
  }

  /** @param {HTMLElement | null} term */
  const toggle = (term) => show(term === shown && stays ? null : term, true);
  /** @param {Event} event */
  const isOnMeaning = (event) => Boolean(targetOf(event).closest?.(".meaning"));

  /** @param {PointerEvent} event */
  function onMove(event) {
    const term = isOnMeaning(event) ? shown : termOf(event);
    if (event.pointerType !== "mouse" || event.buttons || term === hovered) return;
    hovered = term;
    clearTimeout(timer);
    if (!stays) timer = setTimeout(() => show(term), HOVER_MS);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key === "Escape" && shown) show(null);
    else if (["Enter", " "].includes(event.key) && termOf(event)) toggle(termOf(event));
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  const options = { signal, capture: true };
  addEventListener("click", (event) => termOf(event) && toggle(termOf(event)), options);
  addEventListener("pointerdown", (event) => termOf(event) || isOnMeaning(event) || show(null), options);
  addEventListener("pointermove", onMove, options);
  addEventListener("keydown", onKey, options);
  addEventListener(
    "focusin",
    (event) => {
      const term = termOf(event);
      // A tap gives the focus too, but its click must be what opens the meaning.
      if (!term || term.matches(":focus-visible")) show(term, true);
    },
    options,
  );
  for (const type of ["scroll", "resize"]) addEventListener(type, () => shown && place(shown), options);
  signal.addEventListener("abort", () => show(null));
}
