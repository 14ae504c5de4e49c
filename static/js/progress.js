/** How far the student has come, kept in this browser only. */

/** @typedef {{seen?: number, finished?: boolean, challenge?: boolean}} Progress */

/** @param {string} slug @returns {Progress} */
export function progressOf(slug) {
  try {
    return JSON.parse(localStorage.getItem(`whysquared.${slug}`) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {string} slug @param {Progress} news */
export function record(slug, news) {
  try {
    localStorage.setItem(`whysquared.${slug}`, JSON.stringify({ ...progressOf(slug), ...news }));
  } catch {
    // A frame in a learning platform may forbid storage. The lesson works without it.
  }
}
