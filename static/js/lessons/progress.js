/** How far the student has come, kept in this browser only. */

import { browserNotes } from "../storage/notes.js";

/**
 * @typedef {object} Progress
 * @property {string[]} [visited] The steps that the student went to, not those that a teacher showed them.
 * @property {Record<string, number>} [answers] The option last chosen, by question.
 * @property {boolean} [finished] Every step was visited.
 * @property {boolean} [challenge] The challenge was met.
 */

/** @param {string} slug @returns {Progress} */
export const progressOf = (slug) => browserNotes.get(slug) ?? {};

/** @param {string} slug @param {Progress} news */
export const record = (slug, news) => browserNotes.set(slug, { ...progressOf(slug), ...news });
