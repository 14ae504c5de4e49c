/**
 * Keeps drafts until they are used or discarded: in memory for this visit, and in the browser for later ones.
 *
 * Each version of a draft is stored under its own id, and removes only the versions that it grew from.
 * So two tabs that continue one draft end up with two drafts, and neither overwrites the other.
 */

import { withRecords } from "../../storage/database.js";
import { browserNotes } from "../../storage/notes.js";
import { DraftHistory } from "./draft-history.js";

/**
 * @typedef {object} SaveState
 * @property {Set<string>} keys Under which this draft or its earlier versions may be stored.
 * @property {boolean} isDropped
 * @property {"due" | "stored" | "failed"} state
 */

/** @typedef {ReturnType<DraftHistory["snapshot"]>} Snapshot */

const KIND = "draft";
/** Writing this note tells the other tabs to look again. */
const SIGNAL = "drafts-changed";
/** A draft is stored at every key, so the steps of undo that go with it hold about this many cells. */
const MOST_CELLS = 50_000;

/** @param {DraftHistory} history */
const keyOf = ({ draft }) => `${draft.id} ${KIND}`;

/** @param {DraftHistory} history */
const sizeOf = ({ draft }) => 1 + draft.uses.length * draft.columns.length;

/** Fires `change` when the list may be different. */
class Unfinished extends EventTarget {
  /** @type {Map<DraftHistory, SaveState>} */ #entries = new Map();
  #queue = Promise.resolve();

  constructor() {
    super();
    addEventListener("beforeunload", (event) => {
      if (!this.#mayLoseWork()) return;
      event.preventDefault();
      // Chrome before 119 asks only if this is set.
      event.returnValue = true;
    });
    addEventListener("pagehide", () => this.#noteUnstored());
    addEventListener("pageshow", ({ persisted }) => persisted && this.refresh());
    addEventListener("storage", ({ key }) => key?.includes(KIND) && this.refresh());
  }

  /** The latest first. */
  get all() {
    const waiting = [...this.#entries.keys()].filter((history) => this.#isWaiting(history));
    return waiting.sort((first, second) => second.draft.edited - first.draft.edited);
  }

  /** Whether the browser refused to store it. @param {DraftHistory} history */
  isAtRisk(history) {
    return this.#entries.get(history)?.state === "failed";
  }

  /** @param {DraftHistory} history */
  keep(history) {
    this.#mark(history, false);
  }

  /** @param {DraftHistory} history */
  drop(history) {
    this.#mark(history, true);
  }

  /** Catches up with what other tabs and earlier visits have stored. */
  refresh() {
    return this.#inTurn(async () => {
      for (const key of browserNotes.names().filter((name) => name.endsWith(` ${KIND}`) && !this.#knows(name))) {
        /** @type {(Snapshot & {keys: string[]}) | null} */
        const note = browserNotes.get(key);
        if (!note) continue;
        this.#entries.set(new DraftHistory(note.draft, note.past), {
          keys: new Set(note.keys),
          isDropped: false,
          state: "due",
        });
      }
      await this.#write();
      await this.#read();
    });
  }

  /** @param {DraftHistory} history */
  #isWaiting(history) {
    return history.draft.id !== null && !this.#entries.get(history)?.isDropped;
  }

  /** @param {string} key */
  #knows(key) {
    return [...this.#entries.values()].some(({ keys }) => keys.has(key));
  }

  /** @param {DraftHistory} history @param {boolean} isDropped */
  #mark(history, isDropped) {
    const keys = this.#entries.get(history)?.keys ?? new Set();
    this.#entries.set(history, { keys, isDropped, state: "due" });
    this.dispatchEvent(new Event("change"));
    this.#inTurn(() => this.#write());
  }

  /** Without storage, the drafts in memory are all that there is. @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#queue = this.#queue
      .then(work)
      .catch(() => {})
      .then(() => void this.dispatchEvent(new Event("change")));
    return this.#queue;
  }

  async #write() {
    for (const [history, entry] of [...this.#entries].filter(([, { state }]) => state === "due")) {
      const record = history.snapshot(Math.ceil(MOST_CELLS / sizeOf(history)));
      const key = this.#isWaiting(history) ? keyOf(history) : null;
      const older = [...entry.keys].filter((each) => each !== key);
      if (key) entry.keys.add(key);
      else for (const each of older) browserNotes.set(each, null);
      try {
        await withRecords((records) => {
          if (key) records.set(key, record);
          for (const each of older) records.delete(each);
        });
        for (const each of key ? [key, ...older] : []) browserNotes.set(each, null);
        for (const each of older) entry.keys.delete(each);
        entry.state = "stored";
        browserNotes.set(SIGNAL, Math.random());
      } catch {
        entry.state = "failed";
      }
    }
  }

  #read() {
    return withRecords(async (records) => {
      const stored = await records.keys(KIND);
      for (const [history, { state }] of this.#entries) {
        if (state === "stored" && !stored.includes(keyOf(history))) this.#entries.delete(history);
      }
      for (const key of stored.filter((each) => !this.#knows(each))) {
        /** @type {Snapshot} */
        const { draft, past } = await records.get(key);
        this.#entries.set(new DraftHistory(draft, past), { keys: new Set([key]), isDropped: false, state: "stored" });
      }
    });
  }

  #unstored() {
    return [...this.#entries].filter(([history, { state }]) => state !== "stored" && this.#isWaiting(history));
  }

  /** A large draft may not fit in a note. */
  #mayLoseWork() {
    return this.#unstored().some(([history, { state }]) => state === "failed" || sizeOf(history) > MOST_CELLS);
  }

  /** A page that is closing cannot wait for the database, but a note is written at once. */
  #noteUnstored() {
    for (const [history, { keys }] of this.#unstored()) {
      const record = sizeOf(history) > MOST_CELLS ? { draft: history.draft } : history.snapshot(1);
      for (const key of keys) browserNotes.set(key, null);
      browserNotes.set(keyOf(history), { ...record, keys: [...keys.add(keyOf(history))] });
    }
  }
}

export const unfinished = new Unfinished();
