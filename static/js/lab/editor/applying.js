/** Turns a finished draft into changes to the scene. */

import { isText } from "../../core/scene-table.js";
import { counted, setup } from "../common.js";
import { canBeY, shortened } from "../data/columns.js";
import { variablesOf, withData } from "../data/variables.js";
import { everyModel, withoutUnitSettings } from "../model-list.js";
import { filledRows, isDraftOf, namesOf, usedRows } from "./draft.js";

/** @import { Changes, Scene, SceneTable } from "../../types.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Readings } from "./readings.js" */

/** @param {Draft} draft @param {Readings} readings @returns {SceneTable} */
function tableOf(draft, readings) {
  const length = filledRows(draft);
  const columns = namesOf(draft).map((name, index) => {
    const column = draft.columns[index];
    if (column.isText) {
      const values = Array.from({ length }, (_, row) => shortened(String(column.cells[row] ?? "").trim()) || null);
      return { name, kind: /** @type {const} */ ("text"), values };
    }
    const typed = readings.of(column)?.values;
    /** @param {unknown} _ @param {number} row */
    function value(_, row) {
      const cell = column.cells[row];
      return (typeof cell === "string" ? typed?.get(cell) : cell) ?? null;
    }
    return { name, values: Array.from({ length }, value) };
  });
  return { source: "table", name: draft.name, columns };
}

/** Spare columns take the place of deleted ones. @param {string[]} names @param {string[]} x @param {string} [y] */
function completed(names, x, y) {
  const spare = names.filter((name) => name !== y && !x.includes(name));
  const first = x.length ? undefined : spare.shift();
  const response = y ?? spare.find((name) => name === "y") ?? spare[0] ?? x.at(-1) ?? names[0];
  const predictors = x.filter((name) => name !== response);
  return { x: predictors.length ? predictors : [first ?? response], y: response };
}

/** Throws, with a sentence for the user, if the table cannot be used.
 * @param {Draft} draft @param {Readings} readings Up to date. @param {Scene} scene @returns {Changes} */
export function changesFor(draft, readings, scene) {
  const data = tableOf(draft, readings);
  const numbers = data.columns.filter((column) => !isText(column));
  if (numbers.every(({ values }) => values.every((value) => value === null))) {
    throw new Error("The table has no numbers yet.");
  }
  const outcomes = data.columns.filter(canBeY).map(({ name }) => name);
  if (outcomes.length < 2) throw new Error("The table needs two columns of numbers, one for x and one for y.");
  const isUsed = usedRows(draft, scene);
  const removed = [...data.columns[0].values.keys()].filter((row) => !isUsed(row));
  const { edits: most } = setup().most;
  if (removed.length > most) throw new Error(`You can untick at most ${counted(most, "row")}.`);
  const edits = { moved: {}, removed, added: [] };

  const names = data.columns.map(({ name }) => name);
  /** Without those that were deleted. @param {string[]} oldNames */
  const renamed = (oldNames) =>
    oldNames.flatMap((old) => names[draft.columns.findIndex(({ oldName }) => oldName === old)] ?? []);
  const isOnScreen = isDraftOf(draft, scene);
  const before = isOnScreen ? variablesOf(scene) : draft.origin?.variables;
  const numeric = numbers.map(({ name }) => name);
  /** @param {string[]} oldNames */
  const stillNumeric = (oldNames) => renamed(oldNames).filter((name) => numeric.includes(name));
  // A lone column of numbers is needed as x.
  const possible = numeric.length > 1 ? outcomes : outcomes.filter((name) => name !== numeric[0]);
  const [keptY] = renamed(before ? [before.y] : []).filter((name) => possible.includes(name));
  const curve = completed(
    numeric,
    stillNumeric(before?.x ?? []),
    keptY ?? (numeric.length > 1 ? undefined : possible[0]),
  );
  /** @param {string[]} found */
  const ifFree = ([name]) => (name === undefined || [curve.y, ...curve.x].includes(name) ? null : name);
  const variables = {
    ...curve,
    group: ifFree(renamed(before?.group ? [before.group] : [])),
    weights: ifFree(stillNumeric(before?.weights ? [before.weights] : [])),
    weights_are: before?.weights_are ?? "error_bars",
  };
  // The models' logs and scales belong to the table on screen, so another table arrives as new data.
  if (!isOnScreen) return { ...withData(scene, data), variables, edits };

  const models = everyModel(scene, ({ model, terms }) => {
    const without = variables.x.length > 1 ? renamed(terms.without).filter((name) => variables.x.includes(name)) : [];
    return { model: keptY ? model : withoutUnitSettings(model), terms: { ...terms, without } };
  });
  // The edited points may lie outside a zoomed view.
  return { data, variables, edits, "knobs.zoom_chart": "", ...models };
}
