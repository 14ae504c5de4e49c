/** What this browser remembers of each live class. A seat outlives its tab; which seat a tab is in does not. */

import { browserNotes, tabNotes } from "./notes.js";

/** @typedef {"teacher" | "student"} Role */
/** @typedef {{role: Role, code: string, token: string} & Record<string, any>} Seat */

/** @param {{role: Role, code: string}} seat */
const nameOf = ({ role, code }) => `${role}.${code}`;

/** @param {{role: Role, code: string}} seat @returns {Seat | null} */
export const stored = (seat) => browserNotes.get(nameOf(seat));

/** @param {Seat} seat */
export const save = (seat) => browserNotes.set(nameOf(seat), seat);

/** @param {Seat} seat */
export const forget = (seat) => browserNotes.set(nameOf(seat), null);

/** The last used first. @param {Role} role @returns {Seat[]} */
export function seats(role) {
  // Release 0.1.0 kept one seat under the role's name alone, and a teacher's key must survive the upgrade.
  const single = browserNotes.get(role);
  if (single) save(single);
  browserNotes.set(role, null);
  const names = browserNotes.names().filter((name) => name.startsWith(`${role}.`));
  const found = names.map((name) => browserNotes.get(name)).filter(Boolean);
  return found.sort((a, b) => (b.used ?? 0) - (a.used ?? 0));
}

/** @param {Seat} seat */
export const hasExpired = ({ expires }) => expires * 1000 < Date.now();

/**
 * A tab that has not yet chosen takes the class that this browser was last in.
 * @param {Role[]} [roles] Those that it may take. A student's new tab stays out of the class until it opens Class.
 * @returns {Seat | null}
 */
export function seatOfThisTab(roles = new URLSearchParams(location.search).has("embed") ? [] : ["teacher"]) {
  const chosen = tabNotes.get("seat");
  if (chosen !== null) return chosen ? browserNotes.get(chosen) : null;
  return roles.flatMap(seats).find((seat) => !seat.left && !hasExpired(seat)) ?? null;
}

/** @param {Seat | null} seat Null keeps this tab out of every class. */
export const chooseForThisTab = (seat) => tabNotes.set("seat", seat ? nameOf(seat) : "");
