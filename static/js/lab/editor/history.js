/** A draft with its undo and redo. */

import { newId } from "./draft.js";

/** @import { Draft } from "./draft.js" */
/** @import { Place } from "./keys.js" */
/** @typedef {{draft: Draft, place: Place}} Step A draft to go back to, and where it differs. */

const MAX_UNDO = 100;

export class History {
  /** @type {Step[]} */ past = [];
  /** @type {Step[]} */ future = [];
  /** @type {Step | null} How things were before the cell that is being typed. */ #beforeTyping = null;

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
  }

  get isTyping() {
    return this.#beforeTyping !== null;
  }

  /** The draft without the cell that is being typed. */
  get committed() {
    return this.#beforeTyping?.draft ?? this.draft;
  }

  /** Every call until `commit` is one step of undo. @param {Draft} draft @param {Place} place */
  type(draft, place) {
    this.#beforeTyping ??= { draft: this.draft, place };
    this.draft = { ...draft, id: newId(), edited: Date.now() };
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

  undo() {
    this.commit();
    return this.#travel(this.past, this.future);
  }

  redo() {
    this.commit();
    return this.#travel(this.future, this.past);
  }

  /** @param {Step[]} from @param {Step[]} to @returns {Place | undefined} Where the table changed. */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push({ draft: this.draft, place: step.place });
    this.draft = step.draft;
    return step.place;
  }
}
