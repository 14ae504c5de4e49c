/** A lecture as it is presented: which page and figure each item has, and how presenting starts and ends. */

import { CLASS_SCREEN, currentRoom } from "../classroom/room.js";
import { pageAddress } from "../core/navigation.js";
import { ROOT } from "../core/server.js";
import { withRecords } from "../storage/database.js";
import { browserNotes } from "../storage/notes.js";
import { deleteUnusedTables } from "../storage/packing.js";
import { NO_NOTES } from "./catalogue.js";
import { isPresenting, keyInAddress, presentation, setPresentation } from "./place.js";
import { readLecture } from "./storage.js";

/** @import { Item } from "./catalogue.js" */
/** @import { Entry } from "./storage.js" */

/** @typedef {{key: string, item: Extract<Item, {kind: "step" | "scene"}>}} Figure */

/** The key of the screen after the last item. */
export const END = "end";
/** The note through which other windows know the item on screen. */
export const ON_SCREEN = "lecture-on-screen";
const WORKSPACE = / presented\.(\d+)\./;
const DAY_MS = 24 * 3600 * 1000;

/** @type {Figure["item"]} What stands for the class's activity when there is no class. */
const BY_EYE = { kind: "step", lesson: "by-eye", step: "try", ...NO_NOTES };

/** @param {string} id */
export const lectureAddress = (id) => new URL(`teach/lectures/${id}`, ROOT).href;

/** @param {{key: string}} figure */
export const workspaceOf = ({ key }) => `presented.${presentation()?.began}.${key}.`;

/** The place of the item whose figure is shown, or -1. A question borrows one. @param {Entry[]} entries @param {number} index */
export function figureIndex(entries, index) {
  const item = entries[index]?.item;
  if (item?.kind !== "question") return item ? index : -1;
  const previous = entries.findLastIndex((other, place) => place < index && other.item.kind !== "question");
  const next = entries.findIndex((other, place) => place > index && other.item.kind !== "question");
  return (item.figure === "next" ? [next, previous] : [previous, next]).find((place) => place >= 0) ?? -1;
}

/** @param {Entry[]} entries @param {number} index @returns {Figure | null} */
export function figureAt(entries, index) {
  const entry = entries[figureIndex(entries, index)];
  if (!entry || entry.item.kind === "question") return null;
  return { key: entry.key, item: entry.item.kind === "eye-fit" ? BY_EYE : entry.item };
}

/** @param {Figure | null} figure A lecture of questions alone shows the explorer. */
export const pageOf = (figure) =>
  figure ? (figure.item.kind === "step" ? figure.item.lesson : figure.item.scene.page) : "explorer";

/** @param {Entry[]} entries @param {number} index One past the last item is the end. */
export function addressAt(entries, index) {
  const entry = entries[index];
  const isClassScreen = entry?.item.kind === "eye-fit" && currentRoom()?.teaching;
  const page = isClassScreen ? CLASS_SCREEN : entry ? pageAddress(pageOf(figureAt(entries, index))) : "teach/end";
  // A teacher who has left projector mode stays out of it.
  const isProjected = !isPresenting() || new URLSearchParams(location.search).has("projector");
  return new URL(`${page}?${isProjected ? "projector&" : ""}lecture=${entry?.key ?? END}`, ROOT);
}

/** The lecture that this tab is presenting, as it is now, and the place in it. Null if it has been deleted. */
export async function currentPlace() {
  const now = presentation();
  const lecture = now && (await readLecture(now.lecture));
  if (!lecture) return null;
  const { entries } = lecture;
  const key = keyInAddress() ?? now.key;
  const found = key === END ? entries.length : entries.findIndex((entry) => entry.key === key);
  return { lecture, index: found < 0 ? Math.min(now.index, entries.length) : found };
}

/** Deletes what was changed while presenting: in this tab's last lecture, and in any that was never ended. */
async function forgetWorkspaces() {
  const own = presentation()?.began;
  await withRecords(async (records) => {
    for (const key of await records.keys()) {
      const began = Number(key.match(WORKSPACE)?.[1]);
      if (began === own || began < Date.now() - DAY_MS) records.delete(key);
    }
    await deleteUnusedTables(records);
  }).catch(() => {}); // A browser that forbids storage has none to delete.
}

/** @param {import("./storage.js").StoredLecture} lecture @param {number} index @returns {URL} The address to go to. */
export function beginPresentation({ id, entries }, index, invites = false) {
  forgetWorkspaces();
  setPresentation({ lecture: id, began: Date.now(), key: entries[index].key, index, invites });
  return addressAt(entries, index);
}

export function endPresentation() {
  forgetWorkspaces();
  setPresentation(null);
  browserNotes.set(ON_SCREEN, null);
}
