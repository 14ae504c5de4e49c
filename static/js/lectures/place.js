/** Where this tab is in the lecture that it is presenting. `?lecture=` in a page's address names the item on screen. */

import { tabNotes } from "../storage/notes.js";

/**
 * @typedef {object} Presentation
 * @property {string} lecture Its id.
 * @property {number} began In milliseconds. It also names this presentation's workspaces.
 * @property {string} key The item last shown.
 * @property {number} index That item's place, in case it has since been removed.
 * @property {string} [led] The code of the class for which Follow me was turned on.
 * @property {boolean} [invites] The class has only just started, so its code is still to be shown.
 */

/** @returns {Presentation | null} It lasts through a detour to other pages. */
export const presentation = () => tabNotes.get("presentation");

/** @param {Presentation | null} now */
export const setPresentation = (now) => tabNotes.set("presentation", now);

/** @param {Partial<Presentation>} news */
export function updatePresentation(news) {
  const now = presentation();
  if (now) setPresentation({ ...now, ...news });
}

export const keyInAddress = () => new URLSearchParams(location.search).get("lecture");

/** Whether this page shows an item of the lecture. */
export const isPresenting = () => Boolean(keyInAddress() && presentation());
