/** The choice of variables, and what new data do to the models. */

import { element, newButton, one } from "../../core/dom.js";
import { chosenAmong, columnNames } from "../../core/scene-table.js";
import { onScene, rebuild, setup, symbol } from "../common.js";
import {
  editing,
  everyModel,
  modelsOf,
  slotOf,
  withoutPowers,
  withoutRepeats,
  withoutUnitSettings,
} from "../model-list.js";

/** @import { Changes, Rival, Scene } from "../../types.js" */
/** @import { Stage } from "../../core/stage.js" */

/** @param {Scene} scene @returns {string[]} */
function namesIn(scene) {
  const { data } = scene;
  if (data.source === "table") return columnNames(scene);
  return data.source === "built_in" ? setup().columns[data.name] : ["x", "y"];
}

/** With the defaults filled in. @param {Scene} scene */
export const variablesOf = (scene) =>
  chosenAmong(namesIn(scene), scene.data.source === "simulated" ? {} : scene.variables);

/** New data under the same models. @param {Scene} scene @param {Scene["data"]} data @param {string[]} [x] @returns {Changes} */
export function withData(scene, data, x = []) {
  const terms = { log_x: false, log_y: false, without: [] };
  const models = withoutRepeats(modelsOf(scene).map(({ model }) => ({ model: withoutUnitSettings(model), terms })));
  const edits = { moved: {}, removed: [], added: [] };
  return { data, variables: { x, y: null }, edits, ...editing(models, slotOf(scene)) };
}

/** @param {Scene} scene @param {string[]} x @param {string} y @returns {Changes} */
function withVariables(scene, x, y) {
  const sameY = y === variablesOf(scene).y;
  /** @param {Rival} entry */
  function adapted({ model, terms }) {
    const without = x.length > 1 ? terms.without.filter((name) => x.includes(name)) : [];
    const allowed = x.length - without.length > 1 ? withoutPowers(model) : model;
    return { model: sameY ? allowed : withoutUnitSettings(allowed), terms: { ...terms, without } };
  }
  return { variables: { x, y }, "edits.moved": {}, "edits.added": [], ...everyModel(scene, adapted) };
}

/** @param {string} label @param {string[]} names @param {string} chosen @param {(name: string) => void} choose */
function columnMenu(label, names, chosen, choose) {
  const select = element("select", {}, ...names.map((name) => element("option", {}, name)));
  select.selectedIndex = names.indexOf(chosen);
  select.addEventListener("change", () => choose(names[select.selectedIndex]));
  return element("label", { class: "menu" }, element("span", {}, label), select);
}

/** @param {string} text @param {string} label @param {() => void} work */
function quietButton(text, label, work) {
  return Object.assign(newButton(text, "quiet", work), { ariaLabel: label });
}

/** @param {Stage} stage @param {string[]} names @param {{x: string[], y: string}} variables */
function variableControls({ store }, names, { x, y }) {
  /** @param {string[]} newX @param {string} newY */
  const choose = (newX, newY = y) => store.set(withVariables(store.scene, newX, newY));
  /** A column that is already in use changes places with the one it replaces. @param {string} old */
  const swap = (old) => (/** @type {string} */ name) => {
    const [newY, ...newX] = [y, ...x].map((each) => (each === old ? name : each === name ? old : each));
    choose(newX, newY);
  };
  const predictors = x.map((name, index) => {
    const row = element("div", {}, columnMenu(symbol(index, x.length), names, name, swap(name)));
    if (x.length > 1) row.append(quietButton("×", `Remove ${name}`, () => choose(x.toSpliced(index, 1))));
    return row;
  });
  const spare = names.find((name) => name !== y && !x.includes(name));
  const canAdd = spare !== undefined && x.length < setup().most.predictors;
  const add = canAdd ? [quietButton("+ Add a predictor", "Add a predictor", () => choose([...x, spare]))] : [];
  return [element("div", {}, columnMenu("y", names, y, swap(y))), ...predictors, ...add];
}

/** @param {Stage} stage */
export function bindVariables(stage) {
  onScene(stage, (scene) => {
    const [names, variables] = [namesIn(scene), variablesOf(scene)];
    rebuild(one(".lab-variables"), [names, variables], () => variableControls(stage, names, variables));
  });
}
