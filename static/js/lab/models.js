/** The controls that choose, add and remove models, and those of a model that depend on the data. */

import { all, element, one } from "../core/dom.js";
import { valueAt } from "../core/paths.js";
import { variablesOf } from "./data.js";
import { editing, lineupOf, slotOf, straightened, withoutRepeats } from "./lineup.js";
import { button, follow, onPress, rebuild, setup, symbol } from "./page.js";

/** @import { Changes, Scene } from "../core/paths.js" */
/** @import { Stage } from "../core/stage.js" */

/** @param {Scene} scene @returns {Changes} */
function adding(scene) {
  const lineup = lineupOf(scene);
  const added = withoutRepeats([...lineup, lineup[slotOf(scene)]]).slice(-1);
  return editing([...lineup, ...added], lineup.length);
}

/** @param {Stage} stage */
function bindList(stage) {
  const { store } = stage;
  const tabs = one(".lab-models .tabs div");
  /** @param {number} slot */
  const choose = (slot) => store.set(editing(lineupOf(store.scene), slot));
  tabs.addEventListener("change", (/** @type {any} */ { target }) => choose(Number(target.value)));
  one("[data-table=comparison]").addEventListener("click", (/** @type {any} */ { target }) => {
    const row = target.closest("tbody tr")?.sectionRowIndex;
    if (row <= store.scene.rivals.length && getSelection()?.isCollapsed) choose(row);
  });
  // Either button may hide itself, and the focus must not be lost with it.
  /** @param {Changes} changes */
  function rearrange(changes) {
    store.set(changes);
    one(":checked", tabs).focus();
  }
  onPress("add", () => rearrange(adding(store.scene)));
  onPress("remove", () => rearrange(editing(store.scene.rivals, Math.max(0, slotOf(store.scene) - 1))));
  follow(stage, (scene) => {
    const letters = [...setup().letters.slice(0, scene.rivals.length + 1)];
    rebuild(tabs, letters, () =>
      letters.map((letter, slot) => {
        const radio = element("input", { type: "radio", name: "slot", value: String(slot) });
        return element("label", {}, radio, element("span", {}, letter));
      }),
    );
    all("input", tabs)[slotOf(scene)].checked = true;
    button("add").hidden = letters.length === setup().letters.length;
    button("remove").hidden = letters.length === 1;
  });
}

/** Which of several predictors the model uses. @param {Stage} stage */
function bindUses(stage) {
  const { store } = stage;
  const field = one(".lab-uses");
  field.addEventListener("change", () => {
    const boxes = all("input", field);
    const { model } = store.scene;
    const without = variablesOf(store.scene).x.filter((_, index) => !boxes[index].checked);
    store.set({ "terms.without": without, model: boxes.length - without.length > 1 ? straightened(model) : model });
  });
  follow(stage, (scene) => {
    const { x } = variablesOf(scene);
    const uses = x.map((name) => !scene.terms.without.includes(name));
    const count = uses.filter(Boolean).length;
    field.hidden = x.length < 2;
    rebuild(one("div", field), x, () =>
      x.map((name, index) =>
        element("label", { title: name }, element("input", { type: "checkbox" }), symbol(index, x.length)),
      ),
    );
    all("input", field).forEach((box, index) => {
      Object.assign(box, { checked: uses[index], disabled: uses[index] && count === 1 });
    });
    for (const option of all('[data-path$="degree"] option')) option.disabled = count > 1 && option.value > 1;
  });
}

/** A switch that gives a path its slider's usual value, or none. @param {Stage} stage @param {HTMLElement} field */
function bindOptional(stage, field) {
  const { optional: path = "" } = field.dataset;
  const box = one("input", field);
  box.addEventListener("change", () =>
    stage.store.set({ [path]: box.checked ? stage.picture.sliders[path].value : null }),
  );
  follow(stage, (scene) => {
    box.checked = valueAt(scene, path) !== null;
    // A setting that arrives in force must not be hidden from view.
    if (box.checked) one(".panel details").open = true;
  });
}

/** @param {Stage} stage */
export function bindModels(stage) {
  bindList(stage);
  bindUses(stage);
  for (const field of all("[data-optional]")) bindOptional(stage, field);
}
