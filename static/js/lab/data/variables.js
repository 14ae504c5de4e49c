/** The choice of variables, and what new data do to the models. */

import { element, newButton, one } from "../../core/dom.js";
import { chosenAmong, isText } from "../../core/scene-table.js";
import { onScene, rebuild, setup, symbol } from "../common.js";
import {
  editing,
  inFamily,
  isDiscrete,
  modelsOf,
  slotOf,
  withoutPowers,
  withoutRepeats,
  withoutUnitSettings,
} from "../model-list.js";
import { canBeY, canGroup } from "./columns.js";

/** @import { Changes, Rival, Scene, Variables } from "../../types.js" */
/** @import { Stage } from "../../core/stage.js" */

/** @typedef {{name: string, kind?: string, values?: unknown[]}} KnownColumn Only a user's own table has its values here. */

const NONE = "None";
const MEANINGS = /** @type {const} */ ({ error_bars: "Error bars (one σ each)", weights: "Weights (1 ÷ variance)" });

/** @param {Scene} scene @returns {KnownColumn[]} */
function columnsIn({ data }) {
  if (data.source === "table") return data.columns;
  return data.source === "built_in" ? setup().columns[data.name] : [{ name: "x" }, { name: "y" }];
}

/** With the defaults filled in. @param {Scene} scene */
export const variablesOf = (scene) =>
  chosenAmong(columnsIn(scene), scene.data.source === "simulated" ? {} : scene.variables);

/** New data under the same models, or under the `family` that they need. A discrete one is not kept for other data.
 * @param {Scene} scene @param {Scene["data"]} data @param {string[]} [x] @param {string | null} [y] @returns {Changes} */
export function withData(scene, data, x = [], y = null, family = "") {
  const terms = {
    log_x: false,
    log_y: false,
    without: [],
    ignore_groups: false,
    ignore_weights: false,
    rescale_errors: false,
  };
  const kept = modelsOf(scene).map(({ model }) => ({ model: withoutUnitSettings(model), terms }));
  const needed = family || (kept.some(({ model }) => isDiscrete(model)) && "gaussian");
  const models = needed ? inFamily(kept, needed, 1) : withoutRepeats(kept, 1);
  const edits = { moved: {}, removed: [], added: [] };
  return {
    data,
    variables: { x, y, group: null, weights: null, weights_are: "error_bars" },
    edits,
    "knobs.zoom_chart": "",
    "knobs.not_counts": false,
    ...editing(models, family ? 0 : Math.min(slotOf(scene), models.length - 1)),
  };
}

/** @param {Scene} scene @param {Partial<Variables>} changes @returns {Changes} */
function withVariables(scene, changes) {
  const before = variablesOf(scene);
  const variables = { ...before, ...changes };
  const { x } = variables;
  const sameUnits = /** @type {const} */ (["y", "weights", "weights_are"]).every(
    (key) => variables[key] === before[key],
  );
  /** @param {Rival} entry */
  function adapted({ model, terms }) {
    const without = x.length > 1 ? terms.without.filter((name) => x.includes(name)) : [];
    const allowed = x.length - without.length > 1 ? withoutPowers(model) : model;
    return { model: sameUnits ? allowed : withoutUnitSettings(allowed), terms: { ...terms, without } };
  }
  const models = modelsOf(scene).map(adapted);
  // Discrete models often differ only in their degree, which a second predictor takes away.
  const distinct = models.every(({ model }) => isDiscrete(model)) ? withoutRepeats(models, x.length) : models;
  const otherAxes = "x" in changes ? { "edits.moved": {}, "knobs.zoom_chart": "" } : {};
  const otherY = variables.y === before.y ? {} : { "knobs.not_counts": false };
  return { variables, ...otherAxes, ...otherY, "edits.added": [], ...editing(distinct, slotOf(scene)) };
}

/** @template {string | null} T
 * @param {string} label @param {T[]} values @param {T} chosen @param {(value: T) => void} choose @param {(value: T) => string} [text] */
function menuRow(label, values, chosen, choose, text = (value) => value ?? NONE) {
  const select = element("select", {}, ...values.map((value) => element("option", {}, text(value))));
  select.selectedIndex = values.indexOf(chosen);
  select.addEventListener("change", () => choose(values[select.selectedIndex]));
  return element("div", {}, element("label", { class: "menu" }, element("span", {}, label), select));
}

/** @param {string} text @param {string} label @param {() => void} work */
function quietButton(text, label, work) {
  return Object.assign(newButton(text, "quiet", work), { ariaLabel: label });
}

/** @param {Choices} choices @param {Variables} variables @param {(changes: Partial<Variables>) => void} choose */
function curveControls({ numbers, outcomes, spare }, { x, y, group, weights }, choose) {
  /** A column that is x or y changes places with the one it replaces, and one with another role gives that up.
   * @param {string} old */
  const swap = (old) => (/** @type {string} */ name) => {
    const [newY, ...swapped] = [y, ...x].map((each) => (each === old ? name : each === name ? old : each));
    // A y of text cannot take the place of an x.
    const newX = swapped.map((each) => (numbers.includes(each) ? each : (spare[0] ?? name)));
    choose({ x: newX, y: newY, group: group === name ? null : group, weights: weights === name ? null : weights });
  };
  const predictors = x.map((name, index) => {
    const row = menuRow(symbol(index, x.length), numbers, name, swap(name));
    if (x.length > 1) row.append(quietButton("×", `Remove ${name}`, () => choose({ x: x.toSpliced(index, 1) })));
    return row;
  });
  const canAdd = spare.length && x.length < setup().most.predictors;
  const add = () => choose({ x: [...x, spare[0]] });
  return [
    menuRow("y", outcomes, y, swap(y)),
    ...predictors,
    ...(canAdd ? [quietButton("+ Add a predictor", "Add a predictor", add)] : []),
  ];
}

/** Each menu appears only if some column could fill it.
 * @param {Choices} choices @param {Variables} variables @param {(changes: Partial<Variables>) => void} choose */
function roleControls({ groups, errors }, { group, weights, weights_are }, choose) {
  const meanings = /** @type {(keyof MEANINGS)[]} */ (Object.keys(MEANINGS));
  /** @param {keyof MEANINGS} meaning */
  const mean = (meaning) => choose({ weights_are: meaning });
  const rows = [
    groups.length && menuRow("Groups", [null, ...groups], group, (name) => choose({ group: name })),
    errors.length && menuRow("Error bars or weights", [null, ...errors], weights, (name) => choose({ weights: name })),
    weights !== null && menuRow("It holds", meanings, weights_are, mean, (meaning) => MEANINGS[meaning]),
  ].filter((row) => row instanceof HTMLElement);
  for (const row of rows) row.classList.add("lab-role");
  return rows;
}

/** @typedef {ReturnType<typeof choicesIn>} Choices The columns that each menu offers. */

/** @param {KnownColumn[]} columns @param {Variables} variables @param {boolean} canWeigh */
function choicesIn(columns, { x, y, group, weights }, canWeigh) {
  /** @param {(column: KnownColumn) => boolean} test */
  const names = (test) => columns.filter(test).map(({ name }) => name);
  /** @param {KnownColumn} column */
  const isFree = ({ name }) => ![y, ...x, group, weights].includes(name);
  /** @param {KnownColumn} column */
  const isSpare = (column) => isFree(column) && !isText(column);
  return {
    numbers: names((column) => !isText(column)),
    outcomes: names((column) => column.name === y || canBeY(column)),
    spare: names(isSpare),
    groups: names((column) => column.name === group || (isFree(column) && canGroup(column))),
    errors: names((column) => column.name === weights || (canWeigh && isSpare(column) && Boolean(column.values))),
  };
}

/** @param {Stage} stage */
export function bindVariables(stage) {
  const { store } = stage;
  /** @param {Partial<Variables>} changes */
  const choose = (changes) => store.set(withVariables(store.scene, changes));
  onScene(stage, (scene) => {
    const variables = variablesOf(scene);
    const choices = choicesIn(columnsIn(scene), variables, !modelsOf(scene).every(({ model }) => isDiscrete(model)));
    rebuild(one(".lab-variables"), [choices, variables], () => [
      ...curveControls(choices, variables, choose),
      ...roleControls(choices, variables, choose),
    ]);
  });
}
