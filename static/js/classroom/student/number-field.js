/** Where a student types a number. */

import { element, newButton } from "../../core/dom.js";
import { numberIn } from "../typed-number.js";
import { ownAnswer, send } from "./answering.js";

/** @import { Room } from "../room.js" */

export class NumberField {
  #field = element("input", {
    type: "text",
    inputmode: "decimal",
    enterkeyhint: "send",
    autocomplete: "off",
    maxlength: "40",
    "aria-label": "Your answer",
  });
  // A phone's number pad may have no minus key.
  #sign = Object.assign(
    newButton("±", "", () => this.#changeSign()),
    { ariaLabel: "Change the sign" },
  );
  root = element("form", { class: "number-field", hidden: "" }, this.#sign, this.#field);
  #asked = "";

  /** @param {Room} room */
  constructor(room) {
    this.room = room;
    this.root.append(element("button", { class: "primary" }, "Send"));
    this.root.addEventListener("submit", (event) => {
      event.preventDefault();
      const number = numberIn(this.#field);
      if (number !== null) send(room, { number });
    });
  }

  show() {
    const { room } = this;
    const { kind, state } = room.news.question;
    this.root.hidden = room.teaching || kind !== "number" || state !== "open";
    const sent = ownAnswer(room)?.number;
    if (this.#asked !== room.asked) this.#field.value = sent === undefined ? "" : String(sent);
    this.#asked = room.asked;
  }

  #changeSign() {
    const typed = this.#field.value.trim();
    this.#field.value = /^[-−]/.test(typed) ? typed.slice(1) : `−${typed.replace(/^\+/, "")}`;
    this.#field.focus();
  }
}
