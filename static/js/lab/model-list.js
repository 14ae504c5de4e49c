/** The models being compared, in order. The scene's own is the one being edited, and the rest are its rivals. */

import { setup } from "./common.js";

/** @import { Changes, Model, Rival, Scene } from "../types.js" */

/** @param {Scene} scene */
export const slotOf = ({ knobs, rivals }) => Math.min(Number(knobs.slot), rivals.length);

/** @param {Scene} scene @returns {Rival[]} */
export const modelsOf = (scene) => scene.rivals.toSpliced(slotOf(scene), 0, { model: scene.model, terms: scene.terms });

/** @param {Rival[]} models @param {number} slot Of the model to edit. @returns {Changes} */
export const editing = (models, slot) => ({ ...models[slot], rivals: models.toSpliced(slot, 1), "knobs.slot": slot });

/** @param {Scene} scene @param {(entry: Rival) => Rival} change @returns {Changes} */
export const everyModel = (scene, change) => editing(modelsOf(scene).map(change), slotOf(scene));

/** @param {Model} model @param {Partial<Model["noise"]>} changes @returns {Model} */
const withNoise = (model, changes) => ({ ...model, noise: { ...model.noise, ...changes } });

/** A model that repeats an earlier one gets a family not yet tried. @param {Rival[]} models @returns {Rival[]} */
export function withoutRepeats(models) {
  const untried = setup().families.filter((family) => models.every(({ model }) => model.noise.family !== family));
  const texts = models.map((entry) => JSON.stringify(entry));
  return models.map((entry, slot) =>
    texts.indexOf(texts[slot]) < slot
      ? { ...entry, model: withNoise(entry.model, { family: untried.shift(), scale: null }) }
      : entry,
  );
}

/** Several predictors allow no powers. @param {Model} model @returns {Model} */
export const withoutPowers = (model) => ({
  ...model,
  degree: Math.min(model.degree, 1),
  log_scale_degree: Math.min(model.log_scale_degree, 1),
});

/** An assumed scale and a prior mean nothing in other units. @param {Model} model @returns {Model} */
export const withoutUnitSettings = (model) => withNoise({ ...model, prior_sd: null }, { scale: null });
