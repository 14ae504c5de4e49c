/** A user's own table inside a scene. */

/** @import { Scene, SceneTable, Variables } from "../types.js" */

/** @param {{name: string, kind?: string}} column */
export const isText = ({ kind }) => kind === "text";

/** The chosen columns, with the defaults filled in.
 * @param {{name: string, kind?: string}[]} columns @param {Partial<Scene["variables"]>} variables @returns {Variables} */
export function chosenAmong(columns, { x = [], y, group = null, weights = null, weights_are = "error_bars" }) {
  const names = columns.filter((column) => !isText(column)).map(({ name }) => name);
  return { x: x.length ? x : [names[0]], y: y ?? names[names.length - 1], group, weights, weights_are };
}

/** @param {Scene} scene @returns {string[]} Empty unless the scene holds a table. */
export const columnNames = ({ data }) => (data.source === "table" ? data.columns.map(({ name }) => name) : []);

/** The scene without the columns that are not on screen. @param {Scene} scene @returns {Scene} */
export function withoutSpareColumns(scene) {
  if (scene.data.source !== "table") return scene;
  const variables = chosenAmong(scene.data.columns, scene.variables);
  const used = [...variables.x, variables.y, variables.group, variables.weights];
  const columns = scene.data.columns.filter(({ name }) => used.includes(name));
  return { ...scene, variables, data: { ...scene.data, columns } };
}

/** @type {WeakMap<SceneTable, string>} */
const fingerprints = new WeakMap();

/** A short name that is the same for equal tables. Plain http has no `crypto.subtle`. @param {SceneTable} table */
export function fingerprint(table) {
  if (!fingerprints.has(table)) {
    const text = JSON.stringify([table.name, table.columns.map(({ name, values }) => [name, values])]);
    // Two polynomial hashes, each modulo a prime below 2³².
    let [first, second] = [0, 0];
    for (let index = 0; index < text.length; index++) {
      first = (first * 65_599 + text.charCodeAt(index)) % 4_294_967_291;
      second = (second * 131_071 + text.charCodeAt(index)) % 4_294_967_279;
    }
    fingerprints.set(table, [text.length, first, second].map((part) => part.toString(36)).join("-"));
  }
  return /** @type {string} */ (fingerprints.get(table));
}
