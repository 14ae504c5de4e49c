/** The controls that choose, add and remove models, and those of a model that depend on the data. */

import { all, element, inputOf, one, targetOf } from "../core/dom.js";
import { valueAt } from "../core/paths.js";
import { button, onPress, onScene, rebuild, setup, symbol } from "./common.js";
import { variablesOf } from "./data/variables.js";
import { editing, inFamily, isDiscrete, modelsOf, slotOf, withoutPowers, withoutRepeats } from "./model-list.js";

/** @import { Changes, Scene } from "../types.js" */
/** @import { Stage } from "../core/stage.js" */

/** @param {Scene} scene @returns {Changes} */
function addingModel(scene) {
  const models = modelsOf(scene);
  const added = withoutRepeats([...models, models[slotOf(scene)]], variablesOf(scene).x.length).slice(-1);
  return editing([...models, ...added], models.length);
}

/** The buttons that answer the server's suggestion of a family. @param {Stage} stage */
function bindOffers(stage) {
  const { store } = stage;
  const buttons = all("button[data-offer]");
  for (const offer of buttons) {
    offer.addEventListener("click", () => {
      const { family } = offer.dataset;
      const models = family && inFamily(modelsOf(store.scene), family, variablesOf(store.scene).x.length);
      store.set(models ? { ...editing(models, 0), "knobs.zoom_chart": "" } : { "knobs.not_counts": true });
      // The button is about to go, so the focus moves to the table under it.
      one(".lab-comparison .lab-wide").focus({ preventScroll: true });
    });
  }
  stage.addEventListener("picture", () => {
    for (const offer of buttons) offer.hidden = offer.dataset.offer !== stage.picture.values.offer;
  });
}

/** @param {Stage} stage */
function bindList(stage) {
  const { store } = stage;
  const tabs = one(".lab-models .tabs div");
  /** @param {number} slot */
  const choose = (slot) => store.set(editing(modelsOf(store.scene), slot));
  tabs.addEventListener("change", (event) => choose(Number(inputOf(event).value)));
  one("[data-table=comparison]").addEventListener("click", (event) => {
    const row = all("[data-table=comparison] tbody tr").findIndex((each) => each.contains(targetOf(event)));
    if (row >= 0 && row <= store.scene.rivals.length && getSelection()?.isCollapsed) choose(row);
  });
  // Either button may hide itself, and the focus must not be lost with it.
  /** @param {Changes} changes */
  function rearrange(changes) {
    store.set(changes);
    one(":checked", tabs).focus();
  }
  onPress("add", () => rearrange(addingModel(store.scene)));
  onPress("remove", () => rearrange(editing(store.scene.rivals, Math.max(0, slotOf(store.scene) - 1))));
  onScene(stage, (scene) => {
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
    store.set({ "terms.without": without, model: boxes.length - without.length > 1 ? withoutPowers(model) : model });
  });
  onScene(stage, (scene) => {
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
    for (const option of all('[data-path$="degree"] option')) option.disabled = count > 1 && Number(option.value) > 1;
  });
}

/** A switch that gives a path its slider's usual value, or none. @param {Stage} stage @param {HTMLElement} field */
function bindOptional(stage, field) {
  const { optional: path = "" } = field.dataset;
  const box = one("input", field);
  box.addEventListener("change", () =>
    stage.store.set({ [path]: box.checked ? stage.picture.sliders[path].value : null }),
  );
  onScene(stage, (scene) => {
    box.checked = valueAt(scene, path) !== null;
    // A setting that arrives in force must not be hidden from view.
    if (box.checked) one(".panel details").open = true;
  });
}

/** Shows the switches for the groups and the weights only while the data have them. @param {Scene} scene */
function showRoles(scene) {
  const { group, weights, weights_are } = variablesOf(scene);
  /** @type {unknown[]} */
  const present = [group !== null && "group", weights !== null && !isDiscrete(scene.model) && weights_are];
  for (const field of all("[data-role]")) field.hidden = !present.includes(field.dataset.role ?? "");
}

/** @param {Stage} stage */
export function bindModels(stage) {
  onScene(stage, showRoles);
  bindList(stage);
  bindOffers(stage);
  bindUses(stage);
  for (const field of all("[data-optional]")) bindOptional(stage, field);
}
