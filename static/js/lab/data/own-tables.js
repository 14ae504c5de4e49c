/** The user's tables, each with its variables, exclusions and models. They stay in this browser until removed. */

import { fingerprint } from "../../core/scene-table.js";
import { withRecords } from "../../storage/database.js";
import { deleteUnusedTables, TablePacker } from "../../storage/packing.js";

/** @import { Scene } from "../../types.js" */
/** @import { PackedScene, RecordWithTables } from "../../storage/packing.js" */
/** @typedef {{name: string, added: number, scene?: Scene}} ListedTable Its scene is read from storage only when needed. */

/** @type {Map<string, ListedTable>} By fingerprint. This serves even where the browser forbids storage. */
const entries = new Map();
/** @type {Set<string>} Those that have been seen in storage, and so can be removed by another tab. */
let stored = new Set();

/** @param {string} id */
const keyOf = (id) => `${id} listed`;
/** The stage tells the user when the browser cannot store their work. */
const ignore = () => undefined;

/** Oldest first. @returns {[string, ListedTable][]} */
export const listed = () => [...entries].sort(([, a], [, b]) => a.added - b.added);

/** Takes in what other tabs and earlier visits have listed or removed. */
export const readList = () =>
  withRecords(async (records) => {
    const ids = (await records.keys("listed")).map((key) => key.split(" ")[0]);
    for (const id of stored) entries.delete(id);
    stored = new Set(ids);
    for (const id of ids) {
      /** @type {ListedTable} */
      const { name, added } = await records.get(keyOf(id));
      if (!entries.has(id)) entries.set(id, { name, added });
    }
  }).catch(ignore);

/** Adds a scene's table to the list, or brings its entry up to date. @param {Scene} scene */
export function list(scene) {
  if (scene.data.source !== "table") return;
  const [id, tables] = [fingerprint(scene.data), new TablePacker()];
  const entry = { name: scene.data.name, added: entries.get(id)?.added ?? Date.now() };
  entries.set(id, { ...entry, scene });
  withRecords((records) => tables.save(records, keyOf(id), { ...entry, scene: tables.pack(scene) })).catch(ignore);
}

/** @param {Scene["data"]} data */
export function unlist(data) {
  if (data.source !== "table") return;
  entries.delete(fingerprint(data));
  withRecords((records) => {
    records.delete(keyOf(fingerprint(data)));
    return deleteUnusedTables(records);
  }).catch(ignore);
}

/** @param {string} id @returns {Promise<Scene | undefined>} The scene in which the table was last seen. */
export async function sceneOf(id) {
  /** @param {import("../../storage/database.js").Records} records */
  const read = async (records) => {
    /** @type {RecordWithTables & {scene: PackedScene}} */
    const record = await records.get(keyOf(id));
    const tables = new TablePacker();
    await tables.load(records, record);
    return tables.unpack(record.scene);
  };
  return entries.get(id)?.scene ?? withRecords(read).catch(ignore);
}
