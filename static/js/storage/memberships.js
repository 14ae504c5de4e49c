/** What this browser remembers of each live class. A membership outlives its tab; which membership a tab is in does not. */

import { browserNotes, tabNotes } from "./notes.js";

/** @typedef {"teacher" | "student"} Role */
/** @typedef {{role: Role, code: string, token: string} & Record<string, any>} Membership */

/** @param {{role: Role, code: string}} membership */
const nameOf = ({ role, code }) => `${role}.${code}`;

/** @param {{role: Role, code: string}} membership @returns {Membership | null} */
export const stored = (membership) => browserNotes.get(nameOf(membership));

/** @param {Membership} membership */
export const save = (membership) => browserNotes.set(nameOf(membership), membership);

/** @param {Membership} membership */
export const forget = (membership) => browserNotes.set(nameOf(membership), null);

/** The last used first. @param {Role} role @returns {Membership[]} */
export function memberships(role) {
  // Release 0.1.0 kept one membership under the role's name alone, and a teacher's key must survive the upgrade.
  const single = browserNotes.get(role);
  if (single) save(single);
  browserNotes.set(role, null);
  const names = browserNotes.names().filter((name) => name.startsWith(`${role}.`));
  const found = names.map((name) => browserNotes.get(name)).filter(Boolean);
  return found.sort((a, b) => (b.used ?? 0) - (a.used ?? 0));
}

/** @param {Membership} membership */
export const hasExpired = ({ expires }) => expires * 1000 < Date.now();

/**
 * A tab that has not yet chosen takes the class that this browser was last in.
 * @param {Role[]} [roles] Those that it may take. A student's new tab stays out of the class until it opens Class.
 * @returns {Membership | null}
 */
export function membershipOfThisTab(roles = new URLSearchParams(location.search).has("embed") ? [] : ["teacher"]) {
  const chosen = tabNotes.get("seat");
  if (chosen !== null) return chosen ? browserNotes.get(chosen) : null;
  return roles.flatMap(memberships).find((membership) => !membership.left && !hasExpired(membership)) ?? null;
}

/** @param {Membership | null} membership Null keeps this tab out of every class. */
export const chooseForThisTab = (membership) => tabNotes.set("seat", membership ? nameOf(membership) : "");
