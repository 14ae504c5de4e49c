/** A draft with its undo and redo. */

import { newId } from "./draft.js";

/** @import { Draft } from "./draft.js" */
/** @import { Place } from "./keys.js" */

const MAX_UNDO = 100;

export class DraftHistory {
  /** @type {Draft[]} */ future = [];
  /** @type {Draft | null} */ #beforeTyping = null;

  /** @param {Draft} draft @param {Draft[]} [past] */
  constructor(draft, past = []) {
    this.draft = draft;
    this.past = past;
  }

  get isTyping() {
    return this.#beforeTyping !== null;
  }

  /** The draft without the cell that is being typed. */
  get committed() {
    return this.#beforeTyping ?? this.draft;
  }

  /** What it takes to continue later. @param {number} steps Of undo, at least one. */
  snapshot(steps) {
    return { draft: this.draft, past: this.past.concat(this.#beforeTyping ?? []).slice(-steps) };
  }

  /** Every call until `commit` is one step of undo. @param {Draft} draft @param {Place} place */
  type(draft, place) {
    this.#beforeTyping ??= this.draft;
    this.draft = { ...draft, id: newId(), edited: Date.now(), place };
  }

  commit() {
    if (!this.#beforeTyping) return;
    this.past = [...this.past.slice(1 - MAX_UNDO), this.#beforeTyping];
    this.future = [];
    this.#beforeTyping = null;
  }

  cancel() {
    this.draft = this.committed;
    this.#beforeTyping = null;
  }

  /** @param {Draft} draft @param {Place} place */
  change(draft, place) {
    this.commit();
    this.type(draft, place);
    this.commit();
  }

  /** @returns {Place | undefined} Where the table changed, if it did. */
  undo() {
    this.commit();
    const { place } = this.draft;
    if (this.#step(this.past, this.future)) return place;
  }

  /** @returns {Place | undefined} */
  redo() {
    this.commit();
    if (this.#step(this.future, this.past)) return this.draft.place;
  }

  /** @param {Draft[]} from @param {Draft[]} to */
  #step(from, to) {
    if (!from.length) return false;
    to.push(this.draft);
    this.draft = /** @type {Draft} */ (from.pop());
    return true;
  }
}
