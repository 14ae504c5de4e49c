/** The preview's table: a box to tick for each row, and a menu of readings for each column. */

import { all, element, find, inputOf, one } from "../../core/dom.js";
import { PagedTable } from "../paged-table.js";

/** @import { ReadTable } from "../../types.js" */

/** @param {ReadTable["choices"][number]} choice */
export function menuOf({ parameter, options, value }) {
  const entries = options.map((option) => element("option", { value: option.value }, option.label));
  const select = element("select", { name: parameter }, ...entries);
  select.value = value;
  return select;
}

/** @param {ReadTable} table @param {number} index */
function heading({ columns, column_choices: choices }, index) {
  const { name, unit } = columns[index];
  const menu = menuOf(choices[index]);
  menu.ariaLabel = `Read ${name} as`;
  menu.dataset.place = `column ${index}`;
  const shown = unit && !name.includes(`(${unit})`) ? `${name} (${unit})` : name;
  return element("div", {}, element("span", { title: shown }, shown), menu);
}

/** @param {number} number @param {boolean} isUsed */
function tickBox(number, isUsed) {
  const box = element("input", { type: "checkbox", value: String(number), "data-place": `row ${number}` });
  box.ariaLabel = `Use row ${number}`;
  box.checked = isUsed;
  return element("label", {}, box, String(number));
}

export class PreviewRows {
  #pages;
  #cells;

  /** @param {HTMLElement} dialog */
  constructor(dialog) {
    this.#pages = new PagedTable(dialog);
    this.#cells = one(".lab-cells", dialog);
    // Tab passes over the rows in one step, and the arrow keys move among them.
    this.#cells.addEventListener("keydown", (event) => {
      const boxes = this.#boxes();
      const place = boxes.indexOf(inputOf(event));
      if (place < 0) return;
      if (event.key === "Tab") boxes.at(event.shiftKey ? 0 : -1)?.focus({ preventScroll: true });
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      boxes[place + step]?.focus();
    });
  }

  #boxes() {
    return all("input[type=checkbox]", this.#cells);
  }

  /** @param {ReadTable} table @param {boolean} inPlace Whether to keep the page, the scrolling and the focus. */
  show(table, inPlace) {
    const { columns, row_numbers: used, left_out: leftOut } = table;
    const numbers = [...used, ...Object.keys(leftOut).map(Number)].sort((a, b) => a - b);
    /** @param {number} number */
    const indexOf = (number) => numbers.findLastIndex((each) => each <= number);
    /** @param {number} number */
    const cellsOf = (number) => {
      const index = used.indexOf(number);
      return columns.map(({ values }) =>
        values[index] === null ? element("i", {}, "missing") : String(values[index]),
      );
    };
    const { scrollTop, scrollLeft } = this.#cells;
    const first = inPlace ? indexOf(Number(this.#boxes()[0]?.value)) : 0;
    const focused = find(":focus", this.#cells)?.dataset.place;
    this.#pages.show(
      {
        head: () => ["Use row", ...columns.map((_, index) => heading(table, index))],
        length: () => numbers.length,
        row: (index) => {
          const number = numbers[index];
          return [tickBox(number, !leftOut[number]), ...(leftOut[number] ?? cellsOf(number))];
        },
        indexOf,
      },
      first,
    );
    this.#cells.scrollTo(inPlace ? scrollLeft : 0, inPlace ? scrollTop : 0);
    if (inPlace && focused) find(`[data-place="${focused}"]`, this.#cells)?.focus({ preventScroll: true });
  }
}
