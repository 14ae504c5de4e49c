/** The editor's boxes and buttons, and the focus among them. */

import { all, element, find, inputOf, one, targetOf } from "../../core/dom.js";
import { clamp } from "../../core/numbers.js";
import { LONGEST_NAME, setup } from "../common.js";
import { PagedTable } from "../paged-table.js";
import { blankDraft, filledRows, namesOf } from "./draft.js";
import { COLUMN_BUTTONS, destination, NAMES, USE } from "./keys.js";

/** @import { Draft } from "./draft.js" */
/** @import { Place } from "./keys.js" */

/**
 * @typedef {object} View
 * @property {Draft} draft
 * @property {(row: number) => boolean} isUsed
 * @property {(column: number, text: string) => boolean} isRefused
 */

const FEWEST_ROWS = 12;
const FEWEST_COLUMNS = 2;
const CELL = { enterkeyhint: "enter", autocomplete: "off", spellcheck: "false" };

/** @param {HTMLElement} control @returns {Place | undefined} */
export const placeOf = ({ dataset }) =>
  dataset?.row ? { row: Number(dataset.row), column: Number(dataset.column) } : undefined;

/** Phones' number keypads may have no minus sign. This button sits in the cell that has the focus. */
function signButton() {
  const attributes = { type: "button", class: "lab-sign", tabindex: "-1", "aria-label": "Change the sign" };
  const made = element("button", attributes, "±");
  // Taking the focus would close the keypad.
  made.addEventListener("mousedown", (event) => event.preventDefault());
  made.addEventListener("click", () => {
    const box = /** @type {HTMLInputElement} */ (made.previousElementSibling);
    box.value = /^\s*[-−]/.test(box.value) ? box.value.replace(/^\s*[-−]/, "") : box.value.replace(/^\s*\+?/, "-");
    box.setSelectionRange(box.value.length, box.value.length);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return made;
}

export class Grid {
  /** @type {Place} Where the focus is, or last was. */ place = { row: 0, column: 0 };
  /** The column that Enter goes to: where the latest run of Tabs began. */ #home = 0;
  #mostRows = setup().most.rows;
  #sign = signButton();
  #pages;
  #width = 0;
  /** @type {string[]} */ #names = [];
  /** @type {View} */ #view = { draft: blankDraft(), isUsed: () => true, isRefused: () => false };

  /** @param {HTMLElement} dialog @param {() => void} commit Ends the typing in a cell. */
  constructor(dialog, commit) {
    this.dialog = dialog;
    this.commit = commit;
    this.#pages = new PagedTable(dialog);
    this.table = this.#pages.table;
    this.#watchFocus();
    this.table.addEventListener("keydown", (event) => this.#move(event));
  }

  /** Boxes are changed in place, so that the focus and the scrolling stay. @param {View} view */
  show(view) {
    this.#view = view;
    this.#names = namesOf(view.draft);
    if (this.#width !== view.draft.columns.length) this.#build();
    this.#pages.fill();
    for (const control of all("input[data-row], button[data-row]", this.table)) this.#paint(control);
  }

  /** Shows the nearest control to a place. @param {Place} place @returns {HTMLInputElement} */
  reveal(place) {
    const row = clamp(place.row, this.#width > FEWEST_COLUMNS ? COLUMN_BUTTONS : NAMES, this.#length() - 1);
    const hasButton = row >= 0 && row < this.#view.draft.uses.length;
    const column = clamp(place.column, row < 0 ? 0 : USE, this.#width - (hasButton ? 0 : 1));
    if (row >= 0 && !this.#pages.rowAt(row)) this.#pages.turnTo(row);
    const control = /** @type {HTMLInputElement} */ (one(`[data-row="${row}"][data-column="${column}"]`, this.table));
    control.scrollIntoView({ block: "nearest", inline: "nearest" });
    return control;
  }

  /** @param {Place} place */
  focus(place) {
    const control = this.reveal(place);
    control.focus({ preventScroll: true });
    this.#enter(control);
  }

  /** A message can take the room that the focused cell had. */
  keepFocusInView() {
    find(":focus", this.table)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** There is always an empty row to type in. */
  #length() {
    return clamp(this.#view.draft.uses.length + 1, FEWEST_ROWS, this.#mostRows);
  }

  #watchFocus() {
    const { table } = this;
    /** @type {EventTarget | null} The cell that had the focus when the user went to another window. */
    let paused = null;
    let isFirstClick = false;
    table.addEventListener("focusout", ({ target }) => {
      paused = target === document.activeElement ? target : null;
      if (!paused) this.commit();
    });
    table.addEventListener("focusin", (event) => event.target === paused || this.#enter(inputOf(event)));
    table.addEventListener("pointerdown", ({ target }) => {
      isFirstClick = target !== document.activeElement;
    });
    // Safari would drop the selection as the button is released.
    table.addEventListener("mouseup", (event) => isFirstClick && event.preventDefault());
  }

  /** @param {HTMLInputElement} control */
  #enter(control) {
    const place = placeOf(control);
    if (!place) return;
    this.place = place;
    this.#home = place.column;
    if (control.type === "text") control.select();
    if (control.inputMode === "decimal") control.after(this.#sign);
    else this.#sign.remove();
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const from = placeOf(targetOf(event));
    if (!from) return;
    const [width, home] = [this.#width, this.#home];
    const length = Math.min(filledRows(this.#view.draft), this.#mostRows - 1);
    const to = destination(event, from, { width, length, home });
    if (!to && event.key === "F2") this.#startEditing(inputOf(event));
    if (!to) return;
    event.preventDefault();
    this.commit();
    if (to === "out") return this.#leave();
    this.focus(to);
    if (event.key === "Tab") this.#home = clamp(home, 0, to.column);
  }

  /** @param {HTMLInputElement} box */
  #startEditing(box) {
    if (box.type === "text") box.setSelectionRange(box.value.length, box.value.length);
  }

  #leave() {
    const controls = all("button:enabled, input", this.dialog).filter((each) => each.offsetParent);
    controls[controls.findLastIndex((each) => this.table.contains(each)) + 1].focus();
  }

  #build() {
    this.#width = this.#view.draft.columns.length;
    const columns = [...Array(this.#width).keys()];
    /** @param {"input" | "button"} tag @param {number} row @param {number} column @param {object} attributes */
    const control = (tag, row, column, attributes) =>
      this.#paint(element(tag, { ...attributes, "data-row": `${row}`, "data-column": `${column}` }));
    /** @param {number} row @param {number} column */
    const deleter = (row, column) => control("button", row, column, { type: "button", class: "quiet", tabindex: "-1" });
    /** @param {number} column */
    const heading = (column) =>
      element(
        "div",
        {},
        control("input", NAMES, column, { maxlength: `${LONGEST_NAME}`, autocomplete: "off", autocapitalize: "off" }),
        deleter(COLUMN_BUTTONS, column),
      );
    const content = {
      head: () => ["Row", "Use", ...columns.map(heading), element("span", { class: "unseen" }, "Delete")],
      length: () => this.#length(),
      row: (/** @type {number} */ row) => [
        String(row + 1),
        element("label", {}, control("input", row, USE, { type: "checkbox", tabindex: "-1" })),
        ...columns.map((column) => control("input", row, column, CELL)),
        deleter(row, this.#width),
      ],
      indexOf: (/** @type {number} */ number) => number - 1,
    };
    this.#pages.show(content, this.place.row);
  }

  /** @param {HTMLInputElement | HTMLButtonElement} control */
  #paint(control) {
    const { draft, isUsed, isRefused } = this.#view;
    const { row, column } = /** @type {Place} */ (placeOf(control));
    /** @param {string} name @param {string} value */
    const set = (name, value) => control.getAttribute(name) === value || control.setAttribute(name, value);
    /** Writing the same text again would move the caret. @param {string} text */
    function write(text) {
      if (control.value !== text) control.value = text;
    }
    if (control instanceof HTMLButtonElement) {
      const label = row < 0 ? `Delete column ${this.#names[column]}` : `Delete row ${row + 1}`;
      set("aria-label", label);
      set("title", label);
      control.disabled = row < 0 ? this.#width <= FEWEST_COLUMNS : row >= draft.uses.length;
    } else if (column === USE) {
      set("aria-label", `Use row ${row + 1}`);
      control.checked = isUsed(row);
    } else if (row === NAMES) {
      set("aria-label", `Name of column ${column + 1}`);
      set("placeholder", this.#names[column]);
      set("title", this.#names[column]);
      write(draft.columns[column].name);
    } else {
      const { cells, isText } = draft.columns[column];
      const cell = cells[row];
      set("inputmode", isText ? "text" : "decimal");
      set("aria-label", `${this.#names[column]}, row ${row + 1}`);
      set("aria-invalid", String(typeof cell === "string" && !isText && isRefused(column, cell)));
      write(String(cell ?? ""));
    }
    return control;
  }
}
