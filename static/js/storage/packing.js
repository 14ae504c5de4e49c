/** Stores each table once, so that saving a scene does not write 100,000 rows again. */

import { fingerprint } from "../core/scene-table.js";

/** @import { Scene, SceneTable } from "../types.js" */
/** @import { Records } from "./database.js" */

/** @typedef {Omit<Scene, "data"> & {data: Scene["data"] | {stored: string}}} PackedScene */
/** @typedef {{tables?: string[]}} RecordWithTables */

/** The tables of one record, by fingerprint. @extends {Map<string, SceneTable>} */
export class TablePacker extends Map {
  /** The scene with its table replaced by a reference. @param {Scene} scene @returns {PackedScene} */
  pack(scene) {
    if (scene.data.source !== "table") return scene;
    const stored = fingerprint(scene.data);
    this.set(stored, scene.data);
    return { ...scene, data: { stored } };
  }

  /** @param {PackedScene} scene @returns {Scene} */
  unpack(scene) {
    const { data } = scene;
    return { ...scene, data: "stored" in data ? /** @type {SceneTable} */ (this.get(data.stored)) : data };
  }

  /** Writes a record whose scenes were packed here. @param {Records} records @param {string} key @param {object} record */
  async save(records, key, record) {
    records.set(key, { ...record, tables: [...this.keys()] });
    if (!this.size) return;
    const stored = await records.keys("table");
    for (const [id, table] of this) if (!stored.includes(`${id} table`)) records.set(`${id} table`, table);
  }

  /** Reads the tables that a record refers to. @param {Records} records @param {RecordWithTables} record */
  async load(records, { tables = [] }) {
    for (const id of tables) if (!this.has(id)) this.set(id, await records.get(`${id} table`));
  }
}

/** @param {Records} records */
export async function deleteUnusedTables(records) {
  const unused = new Set(await records.keys("table"));
  for (const key of await records.keys()) {
    if (!unused.size) return;
    if (key.endsWith(" table")) continue;
    /** @type {RecordWithTables | undefined} */
    const record = await records.get(key);
    for (const id of record?.tables ?? []) unused.delete(`${id} table`);
  }
  for (const key of unused) records.delete(key);
}
