/** Turns a finished draft into changes to the scene. */

import { counted, setup } from "../common.js";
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
  if (data.columns.every(({ values }) => values.every((value) => value === null))) {
    throw new Error("The table has no numbers yet.");
  }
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
  const [keptY] = renamed(before ? [before.y] : []);
  const variables = completed(names, renamed(before?.x ?? []), keptY);
  // The models' logs and scales belong to the table on screen, so another table arrives as new data.
  if (!isOnScreen) return { ...withData(scene, data), variables, edits };

  const models = everyModel(scene, ({ model, terms }) => {
    const without = variables.x.length > 1 ? renamed(terms.without).filter((name) => variables.x.includes(name)) : [];
    return { model: keptY ? model : withoutUnitSettings(model), terms: { ...terms, without } };
  });
  return { data, variables, edits, ...models };
}
