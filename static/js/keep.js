/** Keeps each page's scene for this tab, so that a reload or a look at another page loses nothing. */

const KEEP_MS = 24 * 60 * 60 * 1000;

/** @param {IDBRequest} request @returns {Promise<any>} */
const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** IndexedDB, because a table of 100,000 rows outgrows sessionStorage. */
async function open() {
  sessionStorage.tab ??= String(Math.random());
  const request = indexedDB.open("whysquared", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("scenes").createIndex("saved", "saved");
  const database = await finished(request);
  const scenes = () => database.transaction("scenes", "readwrite").objectStore("scenes");
  return { tab: sessionStorage.tab, scenes };
}

// A frame in a learning platform may forbid storage. The page then works without it.
const shelf = open().catch(() => null);

/** @param {string} page @param {object} kept */
export async function keep(page, kept) {
  const opened = await shelf;
  if (!opened) return;
  const scenes = opened.scenes();
  scenes.put({ ...kept, saved: Date.now() }, `${opened.tab} ${page}`);
  const stale = await finished(scenes.index("saved").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEEP_MS)));
  // Only closed tabs' scenes should go, and a tab's own are the ones it can vouch for.
  for (const key of stale) if (!key.startsWith(opened.tab)) scenes.delete(key);
}

/** @param {string} page @returns {Promise<any>} */
export async function recall(page) {
  const opened = await shelf;
  return opened ? finished(opened.scenes().get(`${opened.tab} ${page}`)) : undefined;
}
