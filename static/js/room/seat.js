/** What this browser remembers of a class. A seat outlives its tab; which seat a tab is in does not. */

/** @typedef {"teacher" | "student"} Role */
/** @typedef {{role: Role, code: string, token: string} & Record<string, any>} Seat */

const ROLE = "whysquared.role";

/** A frame in a learning platform may forbid storage. A class then lasts until a reload. @param {() => any} use */
function stored(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string | null} role @returns {Seat | null} */
export const seatOf = (role) => stored(() => JSON.parse(localStorage.getItem(`whysquared.${role}`) ?? "null"));

export const seatOfThisTab = () => seatOf(stored(() => sessionStorage.getItem(ROLE)));

/** @param {Seat} seat */
export const save = (seat) => stored(() => localStorage.setItem(`whysquared.${seat.role}`, JSON.stringify(seat)));

/** @param {Seat} seat */
export function forget({ role, code }) {
  if (seatOf(role)?.code === code) localStorage.removeItem(`whysquared.${role}`);
}

/** @param {Seat} seat */
export function sit(seat) {
  save(seat);
  stored(() => sessionStorage.setItem(ROLE, seat.role));
  document.documentElement.dataset.role = seat.role;
}

export function stand() {
  stored(() => sessionStorage.removeItem(ROLE));
  delete document.documentElement.dataset.role;
}
