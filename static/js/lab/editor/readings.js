/** Has the server read what was typed, a column at a time, so that numbers are read one way everywhere. */

import { causeOf, post, Unavailable, withRetries } from "../../core/server.js";
import { isTyped } from "./draft.js";

/** @import { Doubt } from "../../types.js" */
/** @import { DraftColumn, Draft } from "./draft.js" */

/**
 * @typedef {object} Reading
 * @property {DraftColumn} column As it was when it was read.
 * @property {Map<string, number | null>} values By the text of a cell.
 * @property {Map<string, string>} causes Why a text is refused.
 * @property {string[]} examples
 * @property {Doubt | null} doubt
 * @property {string} [failure] Why the server refused the whole column.
 */

/** For this long, what was said of a column may stay while the column is read again. */
const SLOW_MS = 400;
const SLOW = "Reading the numbers…";

/** @param {DraftColumn} column @returns {Reading} */
const emptyReading = (column) => ({ column, values: new Map(), causes: new Map(), examples: [], doubt: null });

/** @param {DraftColumn} column @returns {Promise<Reading>} */
async function read(column) {
  const cells = column.isText ? [] : column.cells.filter(isTyped);
  const reading = emptyReading(column);
  if (!cells.length) return reading;
  const request = { cells, decimal: column.decimal, beside_points: column.hasPoints };
  const { values, refused, ...said } = await post("tables/column", request);
  for (const [index, text] of cells.entries()) reading.values.set(text, values[index]);
  for (const { cause, cells: indexes } of refused) for (const index of indexes) reading.causes.set(cells[index], cause);
  return { ...reading, ...said };
}

export class Readings {
  #delay = "";
  /** @type {Map<string, Reading>} By the column's key. */ #latest = new Map();
  /** @type {Promise<void> | null} */ #running = null;

  /** @param {() => Draft | undefined} wanted The draft to read, if any. @param {() => void} onChange */
  constructor(wanted, onChange) {
    this.wanted = wanted;
    this.onChange = onChange;
  }

  /** Why the readings are late. Empty while they are not. */
  get delay() {
    return this.#unread().length ? this.#delay : "";
  }

  /** The latest reading, which may be of an earlier state of the column. @param {DraftColumn} column */
  of(column) {
    return this.#latest.get(column.key);
  }

  /** @param {DraftColumn} column */
  isRead(column) {
    const known = this.of(column)?.column;
    return known?.cells === column.cells && known.decimal === column.decimal && known.isText === column.isText;
  }

  /** Resolves once the wanted draft is read, however often it changes meanwhile. */
  async update() {
    if (!this.#unread().length) return;
    this.#running ??= this.#catchUp();
    await this.#running;
  }

  /** Lets the next update ask again for the columns that the server refused. */
  forgetFailures() {
    for (const [key, { failure }] of this.#latest) if (failure) this.#latest.delete(key);
  }

  #unread() {
    return this.wanted()?.columns.filter((column) => !this.isRead(column)) ?? [];
  }

  async #catchUp() {
    const slow = setTimeout(() => this.#say(this.#delay || SLOW), SLOW_MS);
    const isWanted = () => this.#unread().length > 0;
    while (isWanted()) {
      await withRetries(
        () => this.#readAll(),
        isWanted,
        (message) => this.#say(`${message} You can keep typing.`),
      );
    }
    clearTimeout(slow);
    this.#running = null;
    this.#say("");
  }

  async #readAll() {
    const results = await Promise.allSettled(this.#unread().map((column) => this.#readOne(column)));
    for (const result of results) if (result.status === "rejected") throw result.reason;
    this.#say(this.#delay && SLOW);
  }

  /** @param {DraftColumn} column */
  async #readOne(column) {
    const reading = await read(column).catch((error) => {
      if (error instanceof Unavailable) throw error;
      return { ...emptyReading(column), failure: causeOf(error) };
    });
    this.#latest.set(column.key, reading);
  }

  /** @param {string} delay */
  #say(delay) {
    this.#delay = delay;
    this.onChange();
  }
}
