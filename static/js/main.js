import { targetOf } from "./core/dom.js";
import { start } from "./core/navigation.js";
import { presentation } from "./lectures/place.js";
import { membershipOfThisTab } from "./storage/memberships.js";

/** The second half of a double click must not press whatever has taken the first button's place. */
function guardDoubleClicks() {
  /** @type {Element | null} */
  let first = null;
  /** @param {MouseEvent} event */
  function guard(event) {
    const pressed = targetOf(event).closest("a, button");
    if (event.detail <= 1) first = pressed;
    else if (first && pressed && pressed !== first) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", guard, { capture: true });
}

document.addEventListener("mounted", async ({ detail: { stage, signal } }) => {
  if (membershipOfThisTab()) await (await import("./classroom/attend.js")).attend(stage ?? null, signal);
  if (presentation()) (await import("./lectures/presenter.js")).present(stage ?? null, signal);
});

guardDoubleClicks();
start();
