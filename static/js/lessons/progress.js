/** How far the student has come, kept in this browser only. A lecture neither shows nor changes it. */

import { isPresenting } from "../lectures/place.js";
import { browserNotes } from "../storage/notes.js";

/**
 * @typedef {object} Progress
 * @property {string[]} [visited] The steps that the student went to, not those that a teacher showed them.
 * @property {Record<string, number>} [answers] The option last chosen, by question.
 * @property {boolean} [finished] Every step was visited.
 * @property {boolean} [challenge] The challenge was met.
 */

/** @param {string} slug @returns {Progress} */
export const progressOf = (slug) => (!isPresenting() && browserNotes.get(slug)) || {};

/** @param {string} slug @param {Progress} news */
export function record(slug, news) {
  if (!isPresenting()) browserNotes.set(slug, { ...progressOf(slug), ...news });
}
