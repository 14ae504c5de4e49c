/**
 * Keeps each page's scene and its undo history in this browser.
 *
 * Every load of a page writes a record of its own, so tabs never overwrite each other. A reload continues the tab's
 * last record. A new tab continues the newest record, with the scenes of any other tabs in its undo history.
 *
 * A lecture keeps its scenes in workspaces of their own, so presenting leaves the user's work on a page as it was.
 */

import { withRecords } from "./database.js";
import { browserNotes, LOAD_ID, tabNotes } from "./notes.js";
import { deleteUnusedTables, TablePacker } from "./packing.js";

/** @import { Scene } from "../types.js" */
/** @import { SceneHistory, State } from "../core/store.js" */
/** @import { Records } from "./database.js" */

/** @import { PackedScene, RecordWithTables } from "./packing.js" */

/** @typedef {{scene: PackedScene, opening: PackedScene, steps?: State["steps"], own?: PackedState}} PackedState */
/** @typedef {"reload" | "tab"} Continuation By a reload of the record's own tab, or by another tab. */
/** @typedef {{past?: PackedState[], future?: PackedState[], key: string, saved: number, continued?: Continuation}} Saving */
/** @typedef {PackedState & Saving & RecordWithTables} Work */

/** This many continued records are kept. One that another tab continued may belong to a tab that is still open. */
const MOST_CONTINUED = { reload: 5, tab: 40 };
/** The stored history ends where it would refer to more tables than this. */
const MOST_TABLES = 10;

/** @type {Map<string, SceneHistory>} By page. This serves even where the browser forbids storage. */
const inMemory = new Map();
/** @type {Map<string, Work[]>} By page, the records that were recalled and are not yet marked as continued. */
const recalled = new Map();

/** What goes before a page's name in storage. It is empty for the user's own work. */
let workspace = "";

/** Keeps and recalls in another workspace until the page is left. @param {string} name @param {AbortSignal} signal */
export function useWorkspace(name, signal) {
  workspace = name;
  signal.addEventListener("abort", () => {
    workspace = "";
  });
}

/** Newest first. @param {Records} records @param {string} page */
async function recordsOf(records, page) {
  const keys = await records.keys(page);
  const found = await Promise.all(keys.map(async (key) => ({ .../** @type {Work} */ (await records.get(key)), key })));
  return found.sort((a, b) => b.saved - a.saved);
}

/** @param {Records} records @param {string} page @param {Work[]} sources */
async function markContinued(records, page, sources) {
  const all = await recordsOf(records, page);
  for (const record of all) {
    if (!sources.some(({ key, saved }) => key === record.key && saved === record.saved)) continue;
    record.continued = record.key === tabNotes.get(`work.${page}`) ? "reload" : "tab";
    records.set(record.key, record);
  }
  for (const [how, most] of Object.entries(MOST_CONTINUED)) {
    for (const { key } of all.filter(({ continued }) => continued === how).slice(most)) records.delete(key);
  }
  await deleteUnusedTables(records);
}

/** Rejects if the browser could not store it. @param {string} name The page's. @param {SceneHistory} history */
export function keep(name, history) {
  const page = workspace + name;
  inMemory.set(page, history);
  const [key, tables] = [`${LOAD_ID} ${page}`, new TablePacker()];
  /** @param {State} state @returns {PackedState} */
  const packed = ({ scene, opening, steps, own }) => ({
    scene: tables.pack(scene),
    opening: tables.pack(opening),
    steps,
    own: own && packed(own),
  });
  /** The end of the list is nearest to the present. @param {State[]} states */
  function nearest(states) {
    const kept = [];
    for (const state of states.toReversed()) if (tables.size < MOST_TABLES) kept.unshift(packed(state));
    return kept;
  }
  const record = { ...packed(history.present), past: nearest(history.past), future: nearest(history.future) };
  const sources = recalled.get(page);
  recalled.delete(page);
  return withRecords(async (records) => {
    await tables.save(records, key, { ...record, saved: Date.now() });
    if (sources) await markContinued(records, page, sources);
    tabNotes.set(`work.${page}`, key);
  });
}

/** @param {string} name The page's. @param {Scene} defaultScene Its own opening scene. @returns {Promise<SceneHistory | null>} */
export async function recall(name, defaultScene, from = workspace) {
  const page = from + name;
  return inMemory.get(page) ?? withRecords((records) => read(records, page, defaultScene)).catch(() => null);
}

/** @param {Records} records @param {string} page @param {Scene} defaultScene @returns {Promise<SceneHistory | null>} */
async function read(records, page, defaultScene) {
  const all = await recordsOf(records, page);
  const own = all.find(({ key }) => key === tabNotes.get(`work.${page}`));
  const sources = own ? [own] : all.filter(({ continued }) => !continued);
  if (!sources.length) return null;
  recalled.set(page, sources);
  const tables = new TablePacker();
  for (const record of sources) await tables.load(records, record);
  /** @param {PackedState} state @returns {State} */
  const unpacked = ({ scene, opening, steps, own }) => ({
    scene: tables.unpack(scene),
    opening: tables.unpack(opening),
    steps,
    own: own && unpacked(own),
  });
  const [latest, ...others] = sources;
  const present = unpacked(latest);
  // In a new tab, Reset should not lead to a link that was opened long ago, unless its exercise is still on.
  if (!own && !present.scene.exercise.prompt && !present.scene.exercise.hidden.length) present.opening = defaultScene;
  const different = others.filter(({ scene }) => JSON.stringify(scene) !== JSON.stringify(latest.scene));
  const past = [...(latest.past ?? []), ...different.reverse()];
  return { present, past: past.map(unpacked), future: (latest.future ?? []).map(unpacked) };
}

/** Deletes every scene, table, draft, lecture and lesson answer. The keys to live classes stay. */
export async function forgetAllWork() {
  for (const name of browserNotes.names()) if (!/^(teacher|student)\b/.test(name)) browserNotes.set(name, null);
  await withRecords(async (records) => {
    for (const key of await records.keys()) records.delete(key);
  });
}
