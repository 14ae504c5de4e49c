/** What this browser remembers of each live class. All tabs share these, and each tab remembers which class it is in. */

import { browserNotes, tabNotes } from "./notes.js";

/** @import { MarkOf, Scene } from "../types.js" */

/** @typedef {"teacher" | "student"} Role */

/**
 * @typedef {object} Answer A student's.
 * @property {string} asked The question and the round, as `Room.asked` gives them.
 * @property {string} name
 * @property {number} round
 * @property {number} [choice] In a vote.
 * @property {number} [number] One that the student typed.
 * @property {Scene["knobs"]} [knobs] The handles of a line fitted by eye.
 * @property {MarkOf<"line">} [line] That line, as the server drew it.
 */

/**
 * @typedef {object} Membership These names are in users' browsers, and must not change.
 * @property {Role} role
 * @property {string} code
 * @property {string} token
 * @property {number} [used] When a tab last entered the class, in milliseconds.
 * @property {number} [expires] In seconds.
 * @property {boolean} [left] The user has left the class.
 * @property {string} [page] Where a teacher was before the class screen.
 * @property {Record<string, string[]>} [sharedColumns] Those that a teacher agreed to show, by table.
 * @property {Record<string, string>} [offered] The names that the class has for a lecture's questions, by their content.
 * @property {boolean} [led] Whether Follow me was on when a student last looked.
 * @property {boolean} [alone] A student has stopped following.
 * @property {string} [asked] The round to which a student was last brought.
 * @property {Scene["knobs"]} [line] A student's handles, sent or not.
 * @property {Answer | null} [sending] On its way to the server.
 * @property {Record<string, Answer>} [answers] Those that the server stored, by `asked`.
 * @property {{message: string, asked: string} | null} [refused] Why the last answer was not counted.
 */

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
  /** @type {Membership | null} */
  const single = browserNotes.get(role);
  if (single) save(single);
  browserNotes.set(role, null);
  const names = browserNotes.names().filter((name) => name.startsWith(`${role}.`));
  const found = names.flatMap((name) => /** @type {Membership | null} */ (browserNotes.get(name)) ?? []);
  return found.sort((a, b) => (b.used ?? 0) - (a.used ?? 0));
}

/** @param {Membership} membership */
export const hasExpired = ({ expires = Infinity }) => expires * 1000 < Date.now();

/**
 * A tab that has not yet chosen takes the class that this browser was last in.
 * @param {Role[]} [roles] Those that it may take. A student's new tab stays out of the class until it opens Class.
 * @returns {Membership | null}
 */
export function membershipOfThisTab(roles = new URLSearchParams(location.search).has("embed") ? [] : ["teacher"]) {
  /** @type {string | null} */
  const chosen = tabNotes.get("seat");
  if (chosen !== null) return chosen ? browserNotes.get(chosen) : null;
  return roles.flatMap(memberships).find((membership) => !membership.left && !hasExpired(membership)) ?? null;
}

/** @param {Membership | null} membership Null keeps this tab out of every class. */
export const chooseForThisTab = (membership) => tabNotes.set("seat", membership ? nameOf(membership) : "");
