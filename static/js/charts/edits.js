/** The changes to a scene that move, add and delete points. Added points have ids from −1 down. */

/** @import { Changes, Scene } from "../types.js" */

/** @param {number} id @param {number[]} place @returns {Changes} */
export const moving = (id, place) => ({ [id < 0 ? `edits.added.${-1 - id}` : `edits.moved.${id}`]: place });

/** @param {Scene} scene @param {number[]} place @returns {Changes} */
export const adding = ({ edits }, place) => ({ "edits.added": [...edits.added, place] });

/** @param {Scene} scene @param {number} id @returns {Changes} */
export const deleting = ({ edits }, id) =>
  id < 0
    ? { "edits.added": edits.added.filter((_, index) => index !== -1 - id) }
    : { "edits.removed": [...edits.removed, id] };

/** The picture lags the scene, and may still show a point that has gone. @param {Scene} scene @param {number} id */
export const gone = ({ edits }, id) => (id < 0 ? -id > edits.added.length : edits.removed.includes(id));

/** Where the user has put a point, if anywhere. @param {Scene} scene @param {number} id @returns {[number, number] | undefined} */
export const placed = ({ edits }, id) => (id < 0 ? edits.added[-1 - id] : edits.moved[id]);
