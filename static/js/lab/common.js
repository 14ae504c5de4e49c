/** What the lab's modules share. */

import { all, embedded, one } from "../core/dom.js";

/** @import { Scene } from "../types.js" */
/** @import { Stage } from "../core/stage.js" */

/** The limits and names that the server put in the page. */
export const setup = () => embedded("lab-setup");

/** @param {string} name */
export const button = (name) => /** @type {HTMLButtonElement} */ (one(`[data-lab=${name}]`));

/** @param {string} name @param {() => unknown} work */
export const onPress = (name, work) => button(name).addEventListener("click", work);

/** Calls `show` now and at every new scene. @param {Stage} stage @param {(scene: Scene) => void} show */
export function onScene({ store }, show) {
  store.addEventListener("change", () => show(store.scene));
  show(store.scene);
}

/** Rebuilds controls only when `key` is new, and keeps the focus in its place among them.
 * @param {HTMLElement} root @param {unknown} key @param {() => Node[]} build */
export function rebuild(root, key, build) {
  if (root.dataset.key === JSON.stringify(key)) return;
  root.dataset.key = JSON.stringify(key);
  const controls = () => all("input, select, button", root);
  const focused = controls().findIndex((control) => control.contains(document.activeElement));
  root.replaceChildren(...build());
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus();
}

export const LONGEST_NAME = 200;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} index Of a predictor. @param {number} count */
export const symbol = (index, count) =>
  count > 1 ? `x${String(index + 1).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)])}` : "x";
