/** Reads and changes a scene by dotted path, sharing whatever did not change. */

/** @import { Changes, Scene } from "../types.js" */

/** @param {unknown} part @param {string} key */
const member = (part, key) => /** @type {Record<string, unknown> | undefined} */ (part)?.[key];

/** @param {Scene} scene @param {string} path @returns {unknown} */
export const valueAt = (scene, path) => path.split(".").reduce(member, scene);

/** Undefined unless the path holds a number. @param {Scene} scene @param {string | null} path */
export function numberAt(scene, path) {
  const value = path ? valueAt(scene, path) : undefined;
  return typeof value === "number" ? value : undefined;
}

/** @template T @param {T} part @param {string[]} keys @param {unknown} value @returns {T} */
function withValue(part, [key, ...rest], value) {
  const inner = rest.length ? withValue(member(part, key), rest, value) : value;
  if (inner === member(part, key)) return part;
  return Object.assign(Array.isArray(part) ? [] : {}, part, { [key]: inner });
}

/** @param {Scene} scene @param {Changes} changes @returns {Scene} */
export const changed = (scene, changes) =>
  Object.entries(changes).reduce((next, [path, value]) => withValue(next, path.split("."), value), scene);
