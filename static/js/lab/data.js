/** The choice of data and of variables. */

import { element, one, setText } from "../dom.js";
import { editing, everyModel, lineupOf, slotOf, straightened, unitless, withoutRepeats } from "./lineup.js";
import { follow, rebuild, setup, symbol } from "./page.js";

/** @import { Changes, Scene } from "../paths.js" */
/** @import { Stage } from "../stage.js" */

/** @param {any} data @returns {string[]} */
function namesIn(data) {
  if (data.source === "table") return data.columns.map((/** @type {any} */ { name }) => name);
  return data.source === "built_in" ? setup().columns[data.name] : ["x", "y"];
}

/** With the defaults filled in. @param {Scene} scene @returns {{x: string[], y: string}} */
export function variablesOf({ data, variables }) {
  const names = namesIn(data);
  const { x = [], y } = data.source === "simulated" ? {} : variables;
  return { x: x.length ? x : [names[0]], y: y ?? names.at(-1) };
}

/** The scene without the columns that no model uses. @param {Scene} scene @returns {Scene} */
export function needed(scene) {
  if (scene.data.source !== "table") return scene;
  const { x, y } = variablesOf(scene);
  const columns = scene.data.columns.filter((/** @type {any} */ { name }) => name === y || x.includes(name));
  return { ...scene, variables: { x, y }, data: { ...scene.data, columns } };
}

/** New data under the same models. @param {Scene} scene @param {object} data @param {string[]} [x] @returns {Changes} */
export function withData(scene, data, x = []) {
  const terms = { log_x: false, log_y: false, without: [] };
  const lineup = withoutRepeats(lineupOf(scene).map(({ model }) => ({ model: unitless(model), terms })));
  const edits = { moved: {}, removed: [], added: [] };
  return { data, variables: { x, y: null }, edits, ...editing(lineup, slotOf(scene)) };
}

/** @param {Scene} scene @param {string[]} x @param {string} y @returns {Changes} */
function withVariables(scene, x, y) {
  const sameY = y === variablesOf(scene).y;
  /** @param {any} entry */
  function adapted({ model, terms }) {
    const without = x.length > 1 ? terms.without.filter((/** @type {string} */ name) => x.includes(name)) : [];
    const allowed = x.length - without.length > 1 ? straightened(model) : model;
    return { model: sameY ? allowed : unitless(allowed), terms: { ...terms, without } };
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
  const made = element("button", { type: "button", class: "quiet", "aria-label": label }, text);
  made.addEventListener("click", work);
  return made;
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
export function bindData(stage) {
  const { store } = stage;
  const source = one("select[name=source]");
  const [own] = source.options;
  /** @type {object | undefined} So that a look at other data does not lose the user's table. */
  let table;
  source.addEventListener("change", () => {
    const { data } = source.selectedOptions[0].dataset;
    store.set(withData(store.scene, data ? JSON.parse(data) : table));
  });
  follow(stage, (scene) => {
    const { data } = scene;
    if (data.source === "table") {
      table = data;
      own.hidden = false;
      setText(own, data.name);
    }
    source.value = { table: "", simulated: "simulated" }[data.source] ?? data.name;
    const [names, variables] = [namesIn(data), variablesOf(scene)];
    rebuild(one(".lab-variables"), [names, variables], () => variableControls(stage, names, variables));
  });
}
