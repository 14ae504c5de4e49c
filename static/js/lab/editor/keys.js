/** Where each key moves in the table, as in a spreadsheet. */

import { inputOf } from "../../core/dom.js";

/**
 * @typedef {{row: number, column: number}} Place Counted from 0. The names and the buttons that delete a column are
 * in rows above the first. The Use boxes are left of the first column, and the rows' buttons right of the last.
 */

export const NAMES = -1;
export const COLUMN_BUTTONS = -2;
export const USE = -1;

/** Whether a sideways arrow has no text left to move through. @param {HTMLInputElement} box @param {number} step */
function isAtEdge({ selectionStart: start, selectionEnd: end, value, type }, step) {
  if (type !== "text" || (start === 0 && end === value.length)) return true;
  return start === end && start === (step < 0 ? 0 : value.length);
}

/** @param {Place} place @param {number} step @param {number} width @param {number} length */
function tabbed({ row, column }, step, width, length) {
  const line = Math.max(NAMES, row);
  if (column + step >= 0 && column + step < width) return { row: line, column: column + step };
  if (step < 0) return line > NAMES ? { row: line - 1, column: width - 1 } : undefined;
  // The table grows for as long as the user types, so an empty row at its end is the way out.
  return line >= length ? "out" : { row: line + 1, column: 0 };
}

/**
 * @param {KeyboardEvent} event
 * @param {Place} place
 * @param {{width: number, length: number, home: number}} table `length` is where the empty rows begin, and `home`
 * is the column that Enter goes to.
 * @returns {Place | "out" | undefined} Undefined leaves the key to the browser.
 */
export function destination(event, place, { width, length, home }) {
  const { key, shiftKey } = event;
  const { row, column } = place;
  const box = inputOf(event);
  if (event.altKey || event.isComposing) return;
  if (event.ctrlKey || event.metaKey) {
    const ends = { Home: [0, 0], End: [length, width - 1], ArrowUp: [0, column], ArrowDown: [length, column] }[key];
    return ends && !shiftKey ? { row: ends[0], column: ends[1] } : undefined;
  }
  const step = shiftKey ? -1 : 1;
  if (key === "Tab") return tabbed(place, step, width, length);
  if (key === "Enter" && box.type !== "button") return { row: Math.max(NAMES, row + step), column: home };
  if (shiftKey) return;
  const down = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (down) return { row: row + down, column };
  const right = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (right && isAtEdge(box, right)) return { row, column: column + right };
}
