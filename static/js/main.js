import { start } from "./core/navigation.js";
import { seatOfThisTab } from "./storage/seats.js";

/** The second half of a double click must not press whatever has taken the first button's place. */
function guardDoubleClicks() {
  /** @type {Element | null} */
  let first = null;
  /** @param {any} event */
  function guard(event) {
    const pressed = event.target.closest("a, button");
    if (event.detail <= 1) first = pressed;
    else if (first && pressed && pressed !== first) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", guard, { capture: true });
}

document.addEventListener("mounted", async (/** @type {any} */ { detail }) => {
  if (seatOfThisTab()) (await import("./classroom/attend.js")).attend(detail.stage, detail.signal);
});

guardDoubleClicks();
start();
