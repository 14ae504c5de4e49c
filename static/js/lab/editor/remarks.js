/** What the editor says about the typed cells. It is worked out afresh each time, so that none of it is stale. */

import { element, newButton } from "../../core/dom.js";
import { counted, rebuild } from "../common.js";
import { namesOf } from "./draft.js";

/** @import { DraftColumn, Draft } from "./draft.js" */
/** @import { Place } from "./keys.js" */
/** @import { Reading, Readings } from "./readings.js" */

/** @typedef {{label: string, column: number, changes: Partial<DraftColumn>}} Other Another way to read a column. */

/**
 * @typedef {object} Remark
 * @property {string} text
 * @property {"trouble" | "doubt" | "info"} level
 * @property {Place} [place] Of the cell to correct.
 * @property {Other} [other]
 */

const LONGEST_QUOTE = 30;

/** @param {string} text */
const quoted = (text) => `“${text.trim().slice(0, LONGEST_QUOTE)}${text.trim().length > LONGEST_QUOTE ? "…" : ""}”`;

/** The most serious first. @param {Draft} draft @param {Draft} committed @param {Readings} readings @returns {Remark[]} */
export function remarksOn(draft, committed, readings) {
  const names = namesOf(draft).map(quoted);
  /** @type {Remark[]} */
  const remarks = draft.columns.flatMap((each, column) => {
    const reading = readings.of(each);
    if (!reading || each.isText) return [];
    const isFresh = !readings.delay || readings.isRead(committed.columns[column] ?? each);
    return [
      ...refusals(each, column, names[column], reading),
      ...(isFresh ? guesses(column, names[column], reading) : []),
    ];
  });
  return ["trouble", "doubt", "info"].flatMap((level) => remarks.filter((remark) => remark.level === level));
}

/** @param {DraftColumn} each @param {number} column @param {string} name @param {Reading} reading @returns {Remark[]} */
function refusals({ cells }, column, name, { causes }) {
  const rows = causes.size ? [...cells.keys()].filter((row) => causes.has(/** @type {string} */ (cells[row]))) : [];
  if (!rows.length) return [];
  const [row] = rows;
  const cell = /** @type {string} */ (cells[row]);
  const more = rows.length > 1 ? ` This column has ${counted(rows.length - 1, "more cell")} to correct.` : "";
  const text = `Row ${row + 1} of ${name}: ${quoted(cell)} ${causes.get(cell)}${more}`;
  // A column in which no cell starts like a number is more likely to name groups than to hold mistakes.
  const isWords = !cells.some((each) => /^\P{L}*\d/u.test(String(each)));
  const other = isWords ? { label: "Keep this column as text", column, changes: { isText: true } } : undefined;
  return [{ text, level: "trouble", place: { row, column }, other }];
}

/** @param {number} column @param {string} name @param {Reading} reading @returns {Remark[]} */
function guesses(column, name, { doubt, examples, failure }) {
  /** @type {Remark[]} */
  const remarks = [];
  if (failure) remarks.push({ text: `${name} could not be read. ${failure}`, level: "trouble" });
  if (doubt) {
    const other = { label: `Read it as ${doubt.other_value}`, column, changes: { decimal: doubt.other_mark } };
    remarks.push({ text: `In ${name}, ${quoted(doubt.text)} is read as ${doubt.value}.`, level: "doubt", other });
  }
  if (examples.length) remarks.push({ text: `In ${name}, ${examples.join(", and ")}.`, level: "info" });
  return remarks;
}

/** @param {HTMLElement} root @param {Remark[]} remarks @param {(other: Other) => void} choose */
export function showRemarks(root, remarks, choose) {
  /** @param {Remark} remark */
  const line = ({ text, level, other }) =>
    element("p", { class: level }, text, " ", other ? newButton(other.label, "", () => choose(other)) : "");
  rebuild(root, remarks, () => remarks.map(line));
}
