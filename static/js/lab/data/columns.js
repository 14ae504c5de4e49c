/** Turns what the table reader found into a scene's columns: numbers and text. */

import { isText } from "../../core/scene-table.js";
import { LONGEST_NAME, setup } from "../common.js";

/** @import { ReadTable, SceneColumn } from "../../types.js" */

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const ERROR_NAME = /(^|[^a-z])([xy]?err(or)?|unc(ertainty)?|sigma|sd|se|sem|std|stdev|d[xy]|Δ[xy])($|[^a-z])|[σ±]/i;
const YES_OR_NO = /^(no?,y(es)?|f(alse)?,t(rue)?|fail(ed)?,pass(ed)?)$/;
const ROW_NAME = /^(id|index|row|no\.?|#|unnamed: 0)$/i;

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

/** @type {WeakMap<unknown[], boolean>} */
const groupable = new WeakMap();

/** Whether a column has a few values that repeat. @param {{name: string, kind?: string, values?: unknown[]}} column */
export function canGroup(column) {
  const { values } = column;
  if (!values) return isText(column);
  if (!groupable.has(values)) {
    const known = values.filter((value) => value !== null);
    const { size } = new Set(known);
    groupable.set(values, size > 1 && size <= Math.min(setup().most.groups, known.length / 2));
  }
  return Boolean(groupable.get(values));
}

/** @type {WeakMap<unknown[], string[]>} */
const vocabularies = new WeakMap();

/** The different words in a column of text, in lower case. @param {unknown[]} values */
function wordsIn(values) {
  if (!vocabularies.has(values)) {
    const words = [...new Set(values)].map((value) =>
      String(value ?? "")
        .trim()
        .toLowerCase(),
    );
    vocabularies.set(values, [...new Set(words)].filter(Boolean));
  }
  return vocabularies.get(values) ?? [];
}

/** Numbers can, and so can text with two values. @param {{name: string, kind?: string, values?: unknown[]}} column */
export const canBeY = (column) => !isText(column) || wordsIn(column.values ?? []).length === 2;

/** @param {SceneColumn} column */
const isYesOrNo = (column) => isText(column) && YES_OR_NO.test(wordsIn(column.values).toSorted().join());

/** @param {string} text */
export const shortened = (text) => (text.length > LONGEST_NAME ? [...text].slice(0, LONGEST_NAME).join("") : text);

/** @param {SceneColumn[]} columns */
const quotedNames = (columns) => columns.map(({ name }) => `“${name}”`).join(", ");

/** @param {SceneColumn} column @param {number} place */
const numbersRows = ({ name, values }, place) =>
  ROW_NAME.test(name) || (place === 0 && values.every((value, row) => value === row + 1));

/** The names x and y decide. Otherwise the first and last columns do, apart from error bars and row numbers.
 * @param {SceneColumn[]} numbers Two or more. */
function likelyVariables(numbers) {
  /** @param {SceneColumn[]} columns @param {typeof numbersRows} isUnlikely */
  function without(columns, isUnlikely) {
    const rest = columns.filter((column, place) => !isUnlikely(column, place));
    return rest.length > 1 ? rest : columns;
  }
  const measured = without(numbers, ({ name }) => ERROR_NAME.test(name));
  // R and pandas leave their row numbers unnamed.
  const named = without(measured, ({ name }) => name === "Column 1" && measured[1].name !== "Column 2");
  const likely = without(named, numbersRows);
  const [x, y] = [/^x( ?[([/].*)?$/i, /^y( ?[([/].*)?$/i].map((name) => measured.find((each) => name.test(each.name)));
  const predictor = x ?? likely[Number(likely[0] === y)];
  const response = y ?? likely[likely.length - 1 - Number(likely.at(-1) === predictor)];
  return { x: [predictor.name], y: response.name };
}

/** @param {ReadTable} table @returns {{columns: SceneColumn[], x: string[], y: string, notes: string[]}} */
export function numeric(table) {
  /** @type {SceneColumn[]} */
  const columns = [];
  const notes = [];
  for (const column of table.columns) {
    const texts = /** @type {(string | null)[]} */ (column.values);
    if (isText(column)) {
      const values = texts.map((text) => text && shortened(text));
      columns.push({ name: distinct(shortened(column.name), columns), kind: "text", values });
      continue;
    }
    const { unit, values } =
      column.kind === "date"
        ? sinceFirst(texts)
        : { unit: column.unit, values: /** @type {(number | null)[]} */ (column.values) };
    const name = unit && !column.name.includes(`(${unit})`) ? `${column.name} (${unit})` : column.name;
    columns.push({ name: distinct(shortened(name), columns), values });
    if (column.kind === "date") notes.push(`The dates in “${column.name}” are fitted as ${unit}.`);
  }
  const numbers = columns.filter((column) => !isText(column));
  const outcome = columns.slice(-1).find(isYesOrNo);
  const texts = columns.filter((column) => isText(column) && column !== outcome);
  const [groups, others] = [texts.filter(canGroup), texts.filter((column) => !canGroup(column) && !canBeY(column))];
  const twoValued = texts.filter(canBeY);
  if (groups.length) notes.push(`To colour the points by ${quotedNames(groups)}, use the Groups menu.`);
  if (others.length) notes.push(`Text cannot be x or y, so this is kept but not fitted: ${quotedNames(others)}.`);
  if (twoValued.length) notes.push(`Text with only two values can also be chosen as y: ${quotedNames(twoValued)}.`);
  if (outcome) {
    notes.push(`“${outcome.name}” has only two values, so it is fitted as a y of 0 or 1.`);
    const measured = numbers.find((column, place) => !numbersRows(column, place) && column.name !== "Column 1");
    return { columns, x: [(measured ?? numbers[0]).name], y: outcome.name, notes };
  }
  if (numbers.length === 1) {
    numbers.unshift({ name: distinct("row", columns), values: numbers[0].values.map((_, row) => row + 1) });
    columns.unshift(numbers[0]);
    notes.push("There is only one column of numbers, so x is the row number.");
  }
  return { columns, ...likelyVariables(numbers), notes };
}
