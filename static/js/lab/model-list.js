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

/** Whether it is Bernoulli or Poisson, which add no noise to the curve. @param {Model} model */
export const isDiscrete = ({ noise }) => !setup().families.includes(noise.family);

/** @param {Rival[]} models */
function repeatsIn(models) {
  const texts = models.map((entry) => JSON.stringify(entry));
  return texts.map((text, slot) => texts.indexOf(text) < slot);
}

/** A model that repeats an earlier one gets a family not yet tried, or if it is discrete, a degree.
 * @param {Rival[]} models @param {number} predictors @returns {Rival[]} */
export function withoutRepeats(models, predictors) {
  const families = setup().families.filter((family) => models.every(({ model }) => model.noise.family !== family));
  const allowed = predictors > 1 ? [1, 0] : [1, 2, 0, 3];
  const degrees = allowed.filter((degree) => models.every(({ model }) => model.degree !== degree));
  /** @param {Model} model */
  const varied = (model) =>
    isDiscrete(model)
      ? { ...model, degree: degrees.shift() ?? model.degree }
      : withNoise(model, { family: families.shift(), scale: null });
  const repeats = repeatsIn(models);
  return models.map((entry, slot) => (repeats[slot] ? { ...entry, model: varied(entry.model) } : entry));
}

/** The same curves, all under one family. @param {Rival[]} models @param {string} family @param {number} predictors */
export function inFamily(models, family, predictors) {
  const { noise } = models[0].model;
  const shared = { ...noise, family: /** @type {typeof noise.family} */ (family), scale: null };
  const changed = models.map(({ model, terms }) => ({
    model: { ...model, noise: shared, log_scale_degree: 0, prior_sd: null },
    terms: { ...terms, log_y: false, ignore_weights: false, rescale_errors: false },
  }));
  const varied = withoutRepeats(changed, predictors);
  const repeats = repeatsIn(varied);
  return varied.filter((_, slot) => !repeats[slot]);
}

/** A model with several predictors cannot be a polynomial. @param {Model} model @returns {Model} */
export const withoutPowers = (model) => ({
  ...model,
  degree: Math.min(model.degree, 1),
  log_scale_degree: Math.min(model.log_scale_degree, 1),
});

/** An assumed scale and a prior mean nothing in other units. @param {Model} model @returns {Model} */
export const withoutUnitSettings = (model) => withNoise({ ...model, prior_sd: null }, { scale: null });
