/** Turns what the table reader found into a scene's columns, which hold only numbers. */

import { LONGEST_NAME } from "../common.js";

/** @import { ReadTable, SceneColumn } from "../../types.js" */

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** @param {(string | null)[]} dates ISO 8601, without a zone. */
function sinceFirst(dates) {
  const known = /** @type {string[]} */ (dates.filter(Boolean));
  const [first, last] = [known.sort()[0], known[known.length - 1]];
  /** In UTC, where every day has 24 hours. @param {string} date */
  const time = (date) => Date.parse(date.includes("T") ? `${date}Z` : date);
  const origin = time(first);
  const hours = first.includes("T") && time(last) - origin < 3 * DAY_MS;
  return {
    unit: `${hours ? "hours" : "days"} since ${first.replace("T", " ")}`,
    values: dates.map((date) => (date ? (time(date) - origin) / (hours ? HOUR_MS : DAY_MS) : null)),
  };
}

/** @param {string} name @param {{name: string}[]} others */
export function distinct(name, others) {
  let unused = name;
  for (let count = 2; others.some((other) => other.name === unused); count++) unused = `${name} (${count})`;
  return unused;
}

/** @param {ReadTable} table @returns {{columns: SceneColumn[], x: string[], notes: string[]}} */
export function numeric(table) {
  /** @type {SceneColumn[]} */
  const columns = [];
  const notes = [];
  for (const column of table.columns.filter(({ kind }) => kind !== "text")) {
    const { unit, values } =
      column.kind === "date"
        ? sinceFirst(/** @type {(string | null)[]} */ (column.values))
        : { unit: column.unit, values: /** @type {(number | null)[]} */ (column.values) };
    const name = unit && !column.name.includes(`(${unit})`) ? `${column.name} (${unit})` : column.name;
    columns.push({ name: distinct([...name].slice(0, LONGEST_NAME).join(""), columns), values });
    if (column.kind === "date") notes.push(`The dates in “${column.name}” are fitted as ${unit}.`);
  }
  const texts = table.columns.filter(({ kind }) => kind === "text");
  if (texts.length)
    notes.push(`Text cannot be fitted, and is left out: ${texts.map(({ name }) => `“${name}”`).join(", ")}.`);
  if (columns.length === 1) {
    columns.unshift({ name: distinct("row", columns), values: columns[0].values.map((_, row) => row + 1) });
    notes.push("There is only one column to fit, so x is its row number.");
  }
  // A first column that only counts the rows is seldom the predictor.
  const counts = columns.length > 2 && columns[0].values.every((value, row) => value === row + 1);
  return { columns, x: [columns[Number(counts)].name], notes };
}
