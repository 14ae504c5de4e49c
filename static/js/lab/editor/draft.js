/** A table while it is being edited. A draft never changes: each edit gives a new one that shares the rest. */

import { fingerprint, isText } from "../../core/scene-table.js";
import { distinct } from "../data/columns.js";
import { variablesOf } from "../data/variables.js";

/** @import { Scene, SceneTable, Variables } from "../../types.js" */
/** @import { Place } from "./keys.js" */

/**
 * @typedef {number | string | null} Cell A number came from the table. In a column of numbers, a string was typed, and the server reads it.
 *
 * @typedef {object} DraftColumn
 * @property {string} key Stays the same through every edit.
 * @property {string} name As typed.
 * @property {string | null} oldName In the table that the draft came from.
 * @property {Cell[]} cells Those past the end are empty.
 * @property {boolean} [isText] Whether its cells are kept as text.
 * @property {boolean} hasPoints Whether the table's own numbers in it are shown with a decimal point.
 * @property {"point" | "comma" | null} decimal The user's choice for numbers such as 1,125.
 *
 * @typedef {object} Origin The data that a draft came from.
 * @property {string} key See `keyOf`.
 * @property {string} label
 * @property {Variables} variables
 * @property {number[]} removed
 *
 * @typedef {object} Draft
 * @property {string | null} id New at every edit, and null before the first.
 * @property {number} edited When, in milliseconds.
 * @property {Place} place Of the latest edit.
 * @property {string} name
 * @property {Origin | null} origin Null for a new table.
 * @property {DraftColumn[]} columns
 * @property {(boolean | number)[]} uses For each row, its tick, or else its row in the origin, whose tick it follows.
 */

export const newId = () => Math.random().toString(36).slice(2);

/** The same for scenes whose rows hold the same numbers. @param {Scene} scene */
const keyOf = ({ data, edits }) =>
  JSON.stringify([data.source === "table" ? fingerprint(data) : data, edits.moved, edits.added]);

/** @param {Draft} draft @param {Scene} scene */
export const isDraftOf = ({ origin }, scene) => origin?.key === keyOf(scene);

/** @param {string} name @param {Cell[]} [cells] @param {string | null} [oldName] @returns {DraftColumn} */
function columnOf(name, cells = [], oldName = null) {
  const hasPoints = cells.some((cell) => typeof cell === "number" && !Number.isInteger(cell));
  return { key: newId(), name, oldName, cells, hasPoints, decimal: null };
}

/** @returns {Draft} */
export function blankDraft() {
  const columns = ["x", "y"].map((name) => columnOf(name));
  return { id: null, edited: 0, place: { row: 0, column: 0 }, name: "My data", origin: null, columns, uses: [] };
}

/** @param {Scene} scene @param {SceneTable} table The scene's data as columns. @param {string} label @returns {Draft} */
export function draftOf(scene, { name, columns }, label) {
  const { removed } = scene.edits;
  return {
    ...blankDraft(),
    name: scene.data.source === "table" ? scene.data.name : name,
    origin: { key: keyOf(scene), label, variables: variablesOf(scene), removed },
    columns: columns.map((column) => ({
      ...columnOf(column.name, column.values, column.name),
      isText: isText(column),
    })),
    uses: [...columns[0].values.keys()],
  };
}

/** @param {Cell | undefined} cell @returns {cell is string} */
export const isTyped = (cell) => typeof cell === "string" && cell.trim() !== "";

/** @param {Draft} draft @param {number} row */
export const isEmptyRow = ({ columns }, row) =>
  columns.every(({ cells }) => typeof cells[row] !== "number" && !isTyped(cells[row]));

/** The number of rows, without the empty ones at the end. @param {Draft} draft */
export const filledRows = (draft) => draft.uses.findLastIndex((_, row) => !isEmptyRow(draft, row)) + 1;

/** A different name for each column, none of them blank. @param {Draft} draft */
export function namesOf({ columns }) {
  /** @type {{name: string}[]} */
  const named = [];
  for (const { name, oldName } of columns) {
    named.push({ name: distinct(name.trim() || oldName || `column ${named.length + 1}`, named) });
  }
  return named.map(({ name }) => name);
}

/** Rows excluded on the chart while the draft waited stay excluded. @param {Draft} draft @param {Scene} scene */
export function usedRows(draft, scene) {
  const removed = new Set(isDraftOf(draft, scene) ? scene.edits.removed : draft.origin?.removed);
  return (/** @type {number} */ row) => {
    const use = draft.uses[row] ?? true;
    return typeof use === "number" ? !removed.has(use) : use;
  };
}

/** @template T @param {T[]} list @param {number} length @param {T} filler @returns {T[]} A copy. */
const padded = (list, length, filler) => list.concat(Array(Math.max(0, length - list.length)).fill(filler));

/** @param {Draft} draft @param {number} index @param {Partial<DraftColumn>} changes @returns {Draft} */
export const withColumn = (draft, index, changes) => ({
  ...draft,
  columns: draft.columns.with(index, { ...draft.columns[index], ...changes }),
});

/** @param {Draft} draft @param {number} width @returns {Draft} */
export function widened(draft, width) {
  const columns = [...draft.columns];
  while (columns.length < width) columns.push(columnOf(distinct(`column ${columns.length + 1}`, columns)));
  return { ...draft, columns };
}

/** Writes rows of text, and grows the table to hold them.
 * @param {Draft} draft @param {number} top @param {number} left @param {string[][]} block @returns {Draft} */
export function withCells(draft, top, left, block) {
  const width = block[0]?.length ?? 0;
  const bottom = top + block.length;
  const columns = widened(draft, left + width).columns.map((column, index) => {
    if (index < left || index >= left + width) return column;
    const cells = padded(column.cells, bottom, null);
    block.forEach((line, row) => {
      const text = line[index - left];
      // A number that is typed again as it was shown keeps its meaning.
      if (text !== String(cells[top + row])) cells[top + row] = text || null;
    });
    return { ...column, cells };
  });
  return { ...draft, columns, uses: bottom > draft.uses.length ? padded(draft.uses, bottom, true) : draft.uses };
}

/** @param {Draft} draft @param {number} row @param {boolean} isUsed @returns {Draft} */
export const withUse = (draft, row, isUsed) => ({
  ...draft,
  uses: padded(draft.uses, row + 1, true).with(row, isUsed),
});

/** @param {Draft} draft @param {number} row @returns {Draft} */
export const withoutRow = (draft, row) => ({
  ...draft,
  columns: draft.columns.map((column) => ({ ...column, cells: column.cells.toSpliced(row, 1) })),
  uses: draft.uses.toSpliced(row, 1),
});

/** @param {Draft} draft @param {number} index @returns {Draft} */
export const withoutColumn = (draft, index) => ({ ...draft, columns: draft.columns.toSpliced(index, 1) });
