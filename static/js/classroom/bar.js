/** The class's bar, which a teacher and a student each fill in their own way. */

import { element, newButton, publishHeight } from "../core/dom.js";
import { onClassScreen } from "./room.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { Room } from "./room.js" */

/** In two halves, which are easier to carry from the screen to a phone. @param {string} code */
export const codeElement = (code) =>
  element("b", { class: "code", translate: "no" }, element("span", {}, code.slice(0, 3)), code.slice(3));

/** Calls `show` when the class, the scene or a dialog changes. @param {Room} room @param {Stage | null} stage @param {() => void} show @param {AbortSignal} signal */
export function watchPage(room, stage, show, signal) {
  const soon = () => queueMicrotask(() => room.hasNews && room.open && !signal.aborted && show());
  room.watch(show, signal);
  stage?.store.addEventListener("settle", soon);
  stage?.store.addEventListener("change", () => stage.store.inGesture || soon());
  document.addEventListener("close", soon, { signal, capture: true });
}

/** @param {Room} room @param {Node[]} parts @param {AbortSignal} signal */
export function showBar(room, parts, signal) {
  const bar = element("aside", { class: "class-bar", "aria-label": "Live class" }, ...parts);
  document.body.append(bar);
  publishHeight(bar, "--class-bar", signal);
  function left() {
    if (onClassScreen() || !room.ended) return bar.remove();
    const dismiss = newButton("Close", "quiet leave", () => bar.remove());
    bar.replaceChildren(element("p", { role: "alert" }, "The class has ended."), dismiss);
  }
  room.addEventListener("leave", left, { signal });
}
