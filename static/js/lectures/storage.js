/**
 * The lectures in this browser.
 *
 * Every change reads and writes its lecture in one transaction, and names items by their keys, so tabs never
 * overwrite each other. The undo history is stored too. It is small, because its versions share their items.
 */

import { withRecords } from "../storage/database.js";
import { catalogue, titleOf } from "./catalogue.js";

/** @import { Item, Lecture } from "./catalogue.js" */
/** @import { Records } from "../storage/database.js" */

/** @typedef {{key: string, item: Item}} Entry */
/** @typedef {{title: string, entries: Entry[]}} Version */
/** @typedef {Version & {id: string, saved: number, past: Version[], future: Version[], typing?: string}} StoredLecture */

export const READY_MADE = "fifty-minutes";
export const NOT_KEPT = "This browser could not store the lecture, so a reload will lose it. Save it as a file.";
const CHANNEL = "whysquared.lectures";
const MAX_UNDO = 100;

/** @type {Map<string, StoredLecture>} What the browser refused to store. */
const unstored = new Map();
const channel = new BroadcastChannel(CHANNEL);

const newKey = () => Math.random().toString(36).slice(2, 10).padEnd(8, "0");

/** @param {Item} item @returns {Entry} */
const entryOf = (item) => ({ key: newKey(), item });

/** @param {Version} version @returns {Lecture} */
export const asFile = ({ title, entries }) => ({
  format: "lecture",
  version: 1,
  title,
  items: entries.map(({ item }) => item),
});

/** @param {string} id */
export const isKept = (id) => !unstored.has(id);

/** Calls `show` after any tab changes a lecture. @param {() => unknown} show @param {AbortSignal} signal */
export function watchLectures(show, signal) {
  const listener = new BroadcastChannel(CHANNEL);
  listener.addEventListener("message", show, { signal });
  signal.addEventListener("abort", () => listener.close());
}

/** @param {Records} records @param {string} id @returns {Promise<StoredLecture | undefined>} */
const recordOf = async (records, id) => unstored.get(id) ?? records.get(`${id} lecture`);

/** @param {string} id @returns {Promise<StoredLecture | undefined>} */
export async function readLecture(id) {
  if (id !== READY_MADE) return withRecords((records) => recordOf(records, id)).catch(() => unstored.get(id));
  const { title, items } = (await catalogue()).fifty_minutes;
  return {
    id,
    title,
    entries: items.map((item, index) => ({ key: `${index + 1}`, item })),
    saved: 0,
    past: [],
    future: [],
  };
}

/** The last changed comes first. */
export async function listLectures() {
  const keys = await withRecords((records) => records.keys("lecture")).catch(() => []);
  const ids = new Set([...keys.map((key) => key.split(" ")[0]), ...unstored.keys()]);
  const found = await Promise.all([...ids].map(readLecture));
  return found.filter((each) => each !== undefined).sort((a, b) => b.saved - a.saved);
}

/** @param {string} id @param {(before: StoredLecture | undefined) => StoredLecture | undefined} update */
async function write(id, update) {
  /** @type {StoredLecture | undefined} */
  let after;
  const store = () =>
    withRecords(async (records) => {
      after = update(await recordOf(records, id));
      if (after) records.set(`${id} lecture`, { ...after, saved: Date.now() });
    });
  try {
    // The first call after a tab has slept can find the database closed.
    await store().catch(store);
    unstored.delete(id);
  } catch {
    after ??= update(unstored.get(id));
    if (after) unstored.set(id, { ...after, saved: Date.now() });
  }
  channel.postMessage(id);
  return after;
}

/** A title that is taken gets a number. @param {Pick<Lecture, "title" | "items">} lecture @returns {Promise<string>} Its id. */
export async function createLecture(lecture) {
  const taken = (await listLectures()).map(titleOf);
  const { most } = await catalogue();
  let { title } = lecture;
  for (let copy = 2; taken.includes(titleOf({ title })); copy++) {
    title = `${[...titleOf(lecture)].slice(0, most.title - 6).join("")} (${copy})`;
  }
  const id = newKey();
  await write(id, () => ({ id, title, entries: lecture.items.map(entryOf), saved: 0, past: [], future: [] }));
  return id;
}

/** Opening the same link or file twice gives one lecture. @param {Lecture} lecture */
export async function importLecture(lecture) {
  /** The order of fields depends on who wrote them. @param {unknown} value */
  const text = (value) =>
    JSON.stringify(value, (_, part) =>
      part?.constructor === Object
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
        : part,
    );
  const name = (/** @type {{title: string}} */ each) => titleOf(each).replace(/ \(\d+\)$/, "");
  const items = text(lecture.items);
  const same = (await listLectures()).find(
    (each) => name(each) === name(lecture) && text(asFile(each).items) === items,
  );
  return same?.id ?? createLecture(lecture);
}

/**
 * @param {string} id @param {(before: Version) => Partial<Version>} edit
 * @param {string} [typing] Names a field. Changes to it that follow each other are one step of undo.
 */
export const changeLecture = (id, edit, typing) =>
  write(id, (before) => {
    if (!before) return;
    const { title, entries } = before;
    const past =
      typing && typing === before.typing ? before.past : [...before.past.slice(-MAX_UNDO), { title, entries }];
    return { ...before, ...edit(before), past, future: [], typing };
  });

/** @param {string} id @param {"past" | "future"} from @param {"past" | "future"} to */
export const undoOrRedo = (id, from, to) =>
  write(id, (before) => {
    if (!before?.[from].length) return;
    const { title, entries } = before;
    const histories = { [from]: before[from].slice(0, -1), [to]: [...before[to], { title, entries }] };
    return { ...before, ...before[from].at(-1), ...histories, typing: undefined };
  });

/** Rejects, and adds nothing, if the lecture's file could then not be opened. @param {string} id @param {Item[]} items */
export async function addItems(id, items) {
  const [{ most }, before] = await Promise.all([catalogue(), readLecture(id)]);
  if (!before) throw new Error("This lecture has been deleted.");
  const all = [...asFile(before).items, ...items];
  if (all.length > most.items) throw new Error(`A lecture can have at most ${most.items} items.`);
  const text = JSON.stringify(all);
  // A tenth is left for notes that are written later.
  if (new Blob([text]).size > 0.9 * most.bytes || text.split('":').length > 0.9 * most.fields) {
    throw new Error("With this, the lecture would be too large to save. Remove a scene, or start another lecture.");
  }
  return changeLecture(id, ({ entries }) => ({ entries: [...entries, ...items.map(entryOf)] }));
}

/** @param {string} id */
export async function deleteLecture(id) {
  unstored.delete(id);
  await withRecords((records) => records.delete(`${id} lecture`)).catch(() => {}); // It was then never stored.
  channel.postMessage(id);
}
