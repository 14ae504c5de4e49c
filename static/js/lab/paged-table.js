/** A table shown a page at a time, so that its length costs nothing. */

import { all, element, one, setText } from "../core/dom.js";

const MOST_ROWS = 50;
const MOST_CELLS = 1000;

/**
 * @typedef {object} Content
 * @property {() => (Node | string)[]} head
 * @property {() => number} length
 * @property {(index: number) => (Node | string)[]} row Its number first.
 * @property {(number: number) => number} indexOf Of the row that bears a number.
 */

export class PagedTable {
  #first = 0;
  #size = MOST_ROWS;
  /** @type {Content} */ #content = { head: () => [], length: () => 0, row: () => [], indexOf: () => 0 };

  /** @param {HTMLElement} dialog */
  constructor(dialog) {
    this.root = one(".lab-sheet", dialog);
    this.table = one("table", this.root);
    this.turners = all("button[data-turns]", this.root);
    for (const turner of this.turners) {
      turner.addEventListener("click", () => this.turnTo(this.#first + this.#size * Number(turner.dataset.turns)));
    }
    const wanted = one(".lab-pager input", this.root);
    wanted.addEventListener("change", () => {
      const number = Number(wanted.value.replace(/\D/g, ""));
      this.turnTo(this.#content.indexOf(number))?.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Content} content @param {number} [index] Of a row to have on the page. */
  show(content, index = 0) {
    this.#content = content;
    const head = content.head().map((cell) => element("th", { scope: "col" }, cell));
    this.#size = Math.min(MOST_ROWS, Math.max(5, Math.floor(MOST_CELLS / head.length)));
    this.table.replaceChildren(element("thead", {}, element("tr", {}, ...head)), element("tbody"));
    this.turnTo(index);
  }

  /** Shows the page that has a row. @param {number} index @returns {HTMLElement | undefined} */
  turnTo(index) {
    const row = Math.max(0, Math.min(index, this.#content.length() - 1));
    this.#first = row - (row % this.#size);
    this.table.tBodies[0].replaceChildren();
    one(".lab-cells", this.root).scrollTop = 0;
    this.fill();
    return this.rowAt(row);
  }

  /** @param {number} index @returns {HTMLElement | undefined} */
  rowAt(index) {
    return this.table.tBodies[0].rows[index - this.#first];
  }

  /** Adds or removes rows after the table has changed its length. */
  fill() {
    const [body] = this.table.tBodies;
    const length = this.#content.length();
    if (this.#first && this.#first >= length) return void this.turnTo(length - 1);
    const end = Math.min(length, this.#first + this.#size);
    while (this.#first + body.rows.length > end) body.deleteRow(-1);
    for (let index = this.#first + body.rows.length; index < end; index++) {
      const [number, ...cells] = this.#content.row(index);
      body.append(
        element("tr", {}, element("th", { scope: "row" }, number), ...cells.map((cell) => element("td", {}, cell))),
      );
    }
    one(".lab-pager", this.root).hidden = length <= this.#size;
    setText(one(".hint", this.root), `Page ${this.#first / this.#size + 1} of ${Math.ceil(length / this.#size)}`);
    this.turners[0].disabled = this.#first === 0;
    this.turners[1].disabled = end === length;
  }
}
