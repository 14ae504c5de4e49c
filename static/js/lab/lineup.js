/** The models being compared, in order. The scene's own is the one being edited, and the rest are its rivals. */

import { changed } from "../core/paths.js";
import { setup } from "./page.js";

/** @import { Changes, Scene } from "../core/paths.js" */
/** @typedef {{model: any, terms: any}} Entry */

/** @param {Scene} scene */
export const slotOf = ({ knobs, rivals }) => Math.min(knobs.slot, rivals.length);

/** @param {Scene} scene @returns {Entry[]} */
export const lineupOf = (scene) => scene.rivals.toSpliced(slotOf(scene), 0, { model: scene.model, terms: scene.terms });

/** @param {Entry[]} lineup @param {number} slot Of the model to edit. @returns {Changes} */
export const editing = (lineup, slot) => ({ ...lineup[slot], rivals: lineup.toSpliced(slot, 1), "knobs.slot": slot });

/** @param {Scene} scene @param {(entry: Entry) => any} change @returns {Changes} */
export const everyModel = (scene, change) => editing(lineupOf(scene).map(change), slotOf(scene));

/** A model that repeats an earlier one gets a family not yet tried. @param {Entry[]} lineup @returns {Entry[]} */
export function withoutRepeats(lineup) {
  const untried = setup().families.filter((family) => lineup.every(({ model }) => model.noise.family !== family));
  const texts = lineup.map((entry) => JSON.stringify(entry));
  return lineup.map((entry, slot) =>
    texts.indexOf(texts[slot]) < slot
      ? changed(entry, { "model.noise.family": untried.shift(), "model.noise.scale": null })
      : entry,
  );
}

/** Several predictors allow no powers. @param {any} model */
export const straightened = (model) => ({
  ...model,
  degree: Math.min(model.degree, 1),
  log_scale_degree: Math.min(model.log_scale_degree, 1),
});

/** An assumed scale and a prior mean nothing in other units. @param {any} model */
export const unitless = (model) => changed(model, { prior_sd: null, "noise.scale": null });
