/** Large values that the browser remembers. They are in IndexedDB, because a long table outgrows localStorage. */

const STORE = "scenes";

/**
 * Every key is `${id} ${kind}`.
 * @typedef {object} Records
 * @property {<T = unknown>(key: string) => Promise<T>} get The caller says what kind of record the key holds.
 * @property {(key: string, value: unknown) => unknown} set
 * @property {(key: string) => unknown} delete
 * @property {(kind?: string) => Promise<string[]>} keys All of them, or those of one kind.
 */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | null} */
let opened = null;

async function open() {
  const request = indexedDB.open("whysquared", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return resultOf(request);
}

/**
 * Runs `work` as one transaction, so it may await nothing but the records.
 * Rejects if the browser forbids storage, as in some frames, or has no room left.
 * @template T @param {(records: Records) => T | Promise<T>} work @returns {Promise<T>}
 */
export async function withRecords(work) {
  let transaction;
  try {
    opened ??= open();
    transaction = (await opened).transaction(STORE, "readwrite");
  } catch (error) {
    // Safari closes the database of a tab that has slept, so the next call opens it again.
    opened = null;
    throw error;
  }
  const store = transaction.objectStore(STORE);
  const stored = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  /** @type {Records} */
  const records = {
    get: (key) => resultOf(store.get(key)),
    set: (key, value) => store.put(value, key),
    delete: (key) => store.delete(key),
    keys: async (kind) =>
      (await resultOf(store.getAllKeys())).map(String).filter((key) => !kind || key.endsWith(` ${kind}`)),
  };
  const [result] = await Promise.all([work(records), stored]);
  return result;
}
