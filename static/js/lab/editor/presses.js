/** Buttons that give way to another when pressed, so that a double click must count as one press. */

import { element } from "../../dom.js";

/** @param {MouseEvent} event */
export const isFirstClick = ({ detail }) => detail < 2;

/** @param {string} text @param {() => void} work */
export function actionButton(text, work) {
  const made = element("button", { type: "button" }, text);
  made.addEventListener("click", (/** @type {MouseEvent} */ event) => isFirstClick(event) && work());
  return made;
}
