/** Small values that the browser remembers. A frame may forbid storage, and they then last until a reload. */

const PREFIX = "whysquared.";

class Notes {
  /** @type {Map<string, string>} What the browser refused to store. */ #unstored = new Map();

  /** @param {"localStorage" | "sessionStorage"} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /** @template [T=unknown] @param {string} name @returns {T | null} Null if there is none. */
  get(name) {
    try {
      return JSON.parse(this.#unstored.get(name) ?? window[this.kind].getItem(PREFIX + name) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {string} name @param {unknown} value Null removes the note. */
  set(name, value) {
    const text = JSON.stringify(value);
    try {
      if (value === null) window[this.kind].removeItem(PREFIX + name);
      else window[this.kind].setItem(PREFIX + name, text);
      this.#unstored.delete(name);
    } catch {
      this.#unstored.set(name, text);
    }
  }

  names() {
    const names = new Set(this.#unstored.keys());
    try {
      for (const key of Object.keys(window[this.kind])) if (key.startsWith(PREFIX)) names.add(key.slice(PREFIX.length));
    } catch {
      // Only the notes in memory exist.
    }
    return [...names];
  }
}

/** Shared by all tabs, and kept when the browser closes. */
export const browserNotes = new Notes("localStorage");
/** This tab's own, kept through a reload. */
export const tabNotes = new Notes("sessionStorage");

/** Differs for every load of a page. A tab's notes cannot tell tabs apart, since duplicating a tab copies them. */
export const LOAD_ID = Math.random().toString(36).slice(2);
