/** One item in the list where a lecture is put together. */

import { all, element, one, setText } from "../../core/dom.js";
import { showTypeset } from "../../sharing/typeset.js";
import { describe } from "../catalogue.js";
import { figureIndex } from "../presentation.js";

/** @import { Catalogue, Item } from "../catalogue.js" */
/** @import { Entry } from "../storage.js" */

/** What is being typed is newer than what was stored. @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} value */
export function fill(field, value, evenIfFocused = false) {
  const isTyping = document.hasFocus() && field === document.activeElement;
  if (field.value !== value && (evenIfFocused || !isTyping)) field.value = value;
}

export class Row {
  root = one("li", document.importNode(one("template#item").content, true));
  #position = one("select.number", this.root);
  #figure = one("select[name=figure]", this.root);
  #title = one("input[name=title]", this.root);
  #minutes = one("input[name=minutes]", this.root);
  #notes = one("textarea", this.root);
  #fitted = "";
  #heading = "";

  /**
   * @param {object} actions
   * @param {(changes: Partial<Item>, field?: string) => unknown} actions.change
   * @param {(to: (index: number) => number) => unknown} actions.move
   * @param {() => unknown} actions.present @param {() => unknown} actions.edit @param {() => unknown} actions.remove
   */
  constructor({ change, move, present, edit, remove }) {
    const presses = {
      up: () => move((index) => index - 1),
      down: () => move((index) => index + 1),
      present,
      edit,
      remove,
    };
    for (const [name, press] of Object.entries(presses)) {
      const button = one(`[data-does=${name}]`, this.root);
      button.addEventListener("click", () => button.ariaDisabled === "true" || press());
    }
    this.#position.addEventListener("change", () => {
      const { selectedIndex } = this.#position;
      move(() => selectedIndex);
    });
    this.#figure.addEventListener("change", () =>
      change({ figure: this.#figure.value === "next" ? "next" : "previous" }),
    );
    this.#title.addEventListener("input", () => change({ title: this.#title.value }, "title"));
    this.#notes.addEventListener("input", () => change({ notes: this.#notes.value }, "notes"));
    this.#minutes.addEventListener("input", () => {
      const typed = this.#minutes.value.trim().replace(",", ".");
      const most = Number(this.#minutes.dataset.most);
      const isValid = /^\d*\.?\d*$/.test(typed) && Number(`0${typed}`) <= most;
      this.#minutes.setCustomValidity(isValid ? "" : `Type a number of minutes from 0 to ${most}.`);
      if (this.#minutes.reportValidity()) change({ minutes: typed ? Number(`0${typed}`) : null }, "minutes");
    });
  }

  /** @param {Entry[]} entries @param {number} index @param {Catalogue} known @param {boolean} evenIfFocused */
  show(entries, index, known, evenIfFocused) {
    const { root } = this;
    const { item } = entries[index];
    const { title, source } = describe(known, item);
    if (title !== this.#heading) showTypeset(one("h2", root), title);
    this.#heading = title;
    setText(one(".source", root), source);
    setText(one("span.number", root), `${index + 1}`);
    setText(one(".notes", root), item.notes);
    setText(one(".minutes", root), item.minutes === null ? "" : `${item.minutes} min`);
    fill(this.#notes, item.notes, evenIfFocused);
    fill(this.#minutes, `${item.minutes ?? ""}`, evenIfFocused);
    if (this.#minutes.value === `${item.minutes ?? ""}`) this.#minutes.setCustomValidity("");
    one("h2", root).classList.toggle("reading", item.kind === "scene");
    this.#showAnswer(item);
    this.#title.hidden = item.kind !== "scene";
    if (item.kind === "scene") {
      this.#title.placeholder = title;
      fill(this.#title, item.title, evenIfFocused);
    }
    one("[data-does=edit]", root).hidden = item.kind !== "question";
    this.#showFigures(entries, index);
    this.#showPosition(entries.length, index);
  }

  fitNotes() {
    const notes = this.#notes;
    const content = `${innerWidth} ${notes.value}`;
    if (content === this.#fitted && notes.scrollHeight <= notes.clientHeight) return;
    this.#fitted = content;
    notes.style.height = "auto";
    notes.style.height = `${notes.scrollHeight + 2}px`;
  }

  /** @param {Item} item */
  #showAnswer(item) {
    const question = item.kind === "question" ? item.question : null;
    const right = question?.right ?? null;
    const line = one(".answer", this.root);
    line.hidden = right === null;
    if (right === null) return;
    const isChoice = question?.kind === "choice";
    showTypeset(one("span", line), isChoice ? `${"ABCDEF"[right]}. ${question.options[right]}` : `${right}`);
  }

  /** The menu of the figures that a question can have. @param {Entry[]} entries @param {number} index */
  #showFigures(entries, index) {
    const { key, item } = entries[index];
    this.#figure.hidden = item.kind !== "question";
    if (item.kind !== "question") return;
    const places = new Map(
      /** @type {const} */ (["previous", "next"]).map((figure) => [
        figureIndex(entries.with(index, { key, item: { ...item, figure } }), index),
        figure,
      ]),
    );
    const options = [...places].map(([place, value]) => {
      const text = place < 0 ? "with the explorer’s figure" : `with the figure of item ${place + 1}`;
      return Object.assign(element("option", { value }, text), { selected: value === item.figure });
    });
    this.#figure.replaceChildren(...options);
  }

  /** @param {number} count @param {number} index */
  #showPosition(count, index) {
    const menu = this.#position;
    while (menu.length < count) menu.append(element("option", {}, `${menu.length + 1}`));
    menu.length = count;
    menu.selectedIndex = index;
    // A button that is really disabled would lose the focus when its item reaches the end.
    one("[data-does=up]", this.root).ariaDisabled = String(index === 0);
    one("[data-does=down]", this.root).ariaDisabled = String(index === count - 1);
    const names = {
      position: menu,
      name: this.#title,
      figure: this.#figure,
      notes: this.#notes,
      minutes: this.#minutes,
    };
    for (const [name, field] of Object.entries(names)) field.ariaLabel = `Item ${index + 1}: ${name}`;
    for (const button of all("button", this.root)) {
      button.ariaLabel = `Item ${index + 1}: ${button.title || button.textContent}`;
    }
  }
}
