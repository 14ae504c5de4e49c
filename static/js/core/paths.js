/** Reads and changes a scene by dotted path, sharing whatever did not change. */

/** @typedef {Record<string, any>} Scene */
/** @typedef {Record<string, any>} Changes New values by path. */

/** @param {Scene} scene @param {string} path */
export const valueAt = (scene, path) => path.split(".").reduce((part, key) => part?.[key], scene);

/** @param {any} part @param {string[]} keys @param {any} value @returns {any} */
function withValue(part, [key, ...rest], value) {
  if (key === undefined) return value;
  const inner = withValue(part?.[key], rest, value);
  if (inner === part?.[key]) return part;
  return Object.assign(Array.isArray(part) ? [...part] : { ...part }, { [key]: inner });
}

/** @param {Scene} scene @param {Changes} changes @returns {Scene} */
export const changed = (scene, changes) =>
  Object.entries(changes).reduce((next, [path, value]) => withValue(next, path.split("."), value), scene);
