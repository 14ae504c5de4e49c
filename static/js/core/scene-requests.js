/** Posts scenes. A long table is sent once and then named by a key: see app/web/computing/kept_tables.py. */

import { withoutSpareColumns } from "./scene-table.js";
import { post } from "./server.js";

/** @import { Reply, Scene, SceneTable, Sent } from "../types.js" */
/** @typedef {{columns: string, key: string, upload?: Promise<unknown>}} KeptTable */

const LONG_TABLE_CELLS = 200;

/** @type {WeakMap<SceneTable, KeptTable>} */
const keptTables = new WeakMap();

/** Whoever has the key can use the table, so it must be impossible to guess. */
const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {Scene["data"]} whole @param {Scene["data"]} sent Its columns that are in use. */
function keptTableFor(whole, sent) {
  if (whole.source !== "table" || sent.source !== "table") return;
  if (sent.columns.reduce((cells, { values }) => cells + values.length, 0) < LONG_TABLE_CELLS) return;
  const columns = JSON.stringify(sent.columns.map(({ name }) => name));
  if (keptTables.get(whole)?.columns !== columns) keptTables.set(whole, { columns, key: newKey() });
  return keptTables.get(whole);
}

/**
 * @template {string} Path
 * @param {Path} path @param {Scene} whole @param {Sent<"POST", Path>} [more]
 * @returns {Promise<Reply<"POST", Path>>}
 */
export async function postScene(path, whole, more) {
  const scene = withoutSpareColumns(whole);
  const table = keptTableFor(whole.data, scene.data);
  if (!table) return post(path, Object.assign({ scene }, more));
  // Requests that find the table missing together share one upload.
  for (let tried; table.upload !== tried; ) {
    tried = table.upload;
    await tried;
    const named = Object.assign({ scene: { ...scene, data: undefined } }, more);
    const answer = await post(path, named, { "Use-Table": table.key });
    if (answer !== undefined) return answer;
  }
  const reply = post(path, Object.assign({ scene }, more), { "Keep-Table": table.key });
  table.upload = reply.catch(() => {});
  return reply;
}
