/** Puts copied cells into a draft. It splits the text and leaves the numbers to the server. */

import { counted, LONGEST_NAME, setup } from "../common.js";
import { widened, withCells, withColumn } from "./draft.js";
import { NAMES } from "./keys.js";

/** @import { Draft } from "./draft.js" */
/** @import { Place } from "./keys.js" */

/** Whether a paste is more than some characters for one cell. @param {string} text */
export const hasCells = (text) => /[\t\r\n]/.test(text);

/** A comma is usually part of a number. It separates columns only under a line such as x,y. @param {string} text */
function separatorOf(text) {
  if (text.includes("\t")) return "\t";
  if (text.includes(";")) return ";";
  return /^"?\p{L}[^\n]*,"?\p{L}/u.test(text) ? "," : "\t";
}

/** Rows of cells, quoted as a spreadsheet quotes them. @param {string} copied @returns {string[][]} */
function split(copied) {
  const text = copied.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const separator = separatorOf(text);
  const cell = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\\n]*))(${separator}|\\n|$)`, "gy");
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(cell)) {
    rows[rows.length - 1].push((plain ?? quoted.replaceAll('""', '"').replace(/\s+/g, " ")).trim());
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}

/** @param {string} cell */
const isWord = (cell) => /^\p{L}/u.test(cell) && !/^(n\/?a|nan|null|none)$/i.test(cell);

/** @param {string[]} [cells] */
const areWords = (cells = []) => cells.some(isWord) && !cells.some((cell) => /^\P{L}{0,2}\d/u.test(cell));

/** Names can arrive only at the top of the table. @param {string[][]} rows @param {number} row Where they land. */
function hasNames(rows, row) {
  if (row === NAMES) return rows[0].some(isWord);
  return row === 0 && areWords(rows[0]) && (rows.length > 1 ? !areWords(rows[1]) : rows[0].length > 1);
}

/** @param {Draft} draft @param {Place} place @param {string} text
 * @returns {{draft: Draft, said: string}} The same draft if the cells do not fit. */
export function pasted(draft, { row, column }, text) {
  const { most } = setup();
  const rows = split(text);
  const width = rows.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const names = hasNames(rows, row) ? /** @type {string[]} */ (rows.shift()) : [];
  const top = Math.max(row, 0);
  const limit =
    (top + rows.length > most.rows && counted(most.rows, "row")) ||
    (column + width > most.columns && counted(most.columns, "column"));
  if (limit) return { draft, said: `Nothing was pasted, because a table can have at most ${limit}.` };

  const block = rows.map((cells) => cells.concat(Array(width - cells.length).fill("")));
  let next = withCells(widened(draft, column + width), top, column, block);
  for (const [index, name] of names.entries()) {
    if (name) next = withColumn(next, column + index, { name: [...name].slice(0, LONGEST_NAME).join("") });
  }
  const size = rows.length ? `Pasted ${counted(rows.length, "row")} in ${counted(width, "column")}. ` : "";
  return { draft: next, said: `${size}${names.length ? "The first line was used for the column names." : ""}`.trim() };
}
