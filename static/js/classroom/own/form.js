/** The fields in which a teacher writes a question, with a preview of it typeset. */

import { all, element, newButton, setText } from "../../core/dom.js";
import { causeOf, post } from "../../core/server.js";
import { complain, numberIn, readNumber } from "../typed-number.js";

/** @typedef {NonNullable<import("../../types.js").Sent<"POST", "questions/preview">["question"]>} OwnQuestion */
/** @typedef {{kind: OwnQuestion["kind"], text: string, options: string[], chosen: number | null, typed: string}} Draft */

/** These are the limits in app/classroom/questions/own.py. */
const [MAX_TEXT, MAX_OPTION, MAX_OPTIONS] = [500, 200, 6];
const PREVIEW_AFTER_MS = 250;
const FORMULAS = String.raw`Put a formula between dollar signs, in LaTeX: $\hat\sigma^2$.`;

let forms = 0;

/** @param {OwnQuestion | Draft | null} [given] @returns {Draft} */
function draftOf(given) {
  /** @type {Draft} */
  const empty = { kind: "choice", text: "", options: ["", ""], chosen: null, typed: "" };
  if (!given || "typed" in given) return { ...empty, ...given };
  const { kind, text, right = null } = given;
  if (given.kind === "number") return { ...empty, kind, text, typed: String(right ?? "") };
  return { ...empty, text, options: [...given.options], chosen: right };
}

export class QuestionForm {
  #text = element("textarea", { rows: "2", maxlength: String(MAX_TEXT) });
  #kindName = `answer-kind-${++forms}`;
  #choice = element("input", { type: "radio", name: this.#kindName });
  #number = element("input", { type: "radio", name: this.#kindName });
  #rows = element("div", { class: "option-rows" });
  #add = newButton("Add an option", "quiet", () => this.#changeOptions([...this.draft.options, ""], this.draft.chosen));
  #options = element("div", {}, this.#rows, this.#add);
  #right = element("input", { type: "text", autocomplete: "off", maxlength: "40" });
  #rightField = element("label", {}, "Correct value (optional)", this.#right);
  #preview = element("div", { class: "question", inert: "" });
  #problems = element("p", { class: "hint", "aria-live": "polite" });
  #timer = 0;
  root = element(
    "div",
    { class: "question-form" },
    element(
      "div",
      {},
      element("label", {}, "Question", this.#text),
      element("p", { class: "hint" }, FORMULAS),
      element(
        "fieldset",
        { class: "tabs", "aria-label": "How students answer" },
        element(
          "div",
          {},
          element("label", {}, this.#choice, element("span", {}, "Choose an option")),
          element("label", {}, this.#number, element("span", {}, "Type a number")),
        ),
      ),
      this.#options,
      this.#rightField,
    ),
    element("div", { class: "vote" }, element("p", { class: "hint" }, "Preview"), this.#preview, this.#problems),
  );

  /** @param {OwnQuestion | Draft | null} [question] */
  constructor(question) {
    this.root.addEventListener("input", () => this.#update());
    this.fill(question);
  }

  /** What is typed so far, as JSON. @returns {Draft} */
  get draft() {
    const chosen = this.#ticks.findIndex((tick) => tick.checked);
    return {
      kind: this.#number.checked ? "number" : "choice",
      text: this.#text.value,
      options: this.#fields.map((field) => field.value),
      chosen: chosen < 0 ? null : chosen,
      typed: this.#right.value,
    };
  }

  /** @param {OwnQuestion | Draft | null} [question] */
  fill(question) {
    const { kind, text, options, chosen, typed } = draftOf(question);
    (kind === "number" ? this.#number : this.#choice).checked = true;
    this.#text.value = text;
    this.#right.value = typed;
    this.#showOptions(options, chosen);
    this.#update();
  }

  focus() {
    this.#text.focus();
  }

  /** Empty options are left out. @returns {OwnQuestion | null} Null once a field has said what is wrong. */
  read() {
    const { kind, text, options, chosen, typed } = this.draft;
    const empty = this.#fields.filter((field) => !field.value.trim());
    /** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} message */
    function refuse(field, message) {
      complain(field, message);
      return null;
    }
    if (!text.trim()) return refuse(this.#text, "Write the question.");
    if (kind === "number") {
      const right = typed.trim() ? numberIn(this.#right) : undefined;
      return right === null ? null : { kind, text: text.trim(), right: right ?? null };
    }
    if (options.length - empty.length < 2) return refuse(empty[0], "Write at least two options.");
    if (chosen !== null && !options[chosen].trim()) return refuse(this.#fields[chosen], "Write the correct option.");
    const written = (/** @type {string[]} */ texts) => texts.map((option) => option.trim()).filter(Boolean);
    const right = chosen === null ? null : written(options.slice(0, chosen)).length;
    return { kind, text: text.trim(), options: written(options), right };
  }

  get #fields() {
    return all("input[type=text]", this.#rows);
  }

  get #ticks() {
    return all("input[type=checkbox]", this.#rows);
  }

  /** @param {string[]} options @param {number | null} chosen */
  #showOptions(options, chosen) {
    const rows = options.map((value, index) => {
      const letter = "ABCDEF"[index];
      const field = element("input", { type: "text", value, autocomplete: "off", "aria-label": `Option ${letter}` });
      field.maxLength = MAX_OPTION;
      const tick = element("input", { type: "checkbox", "aria-label": `${letter} is correct` });
      tick.checked = index === chosen;
      tick.addEventListener("input", () => {
        for (const other of this.#ticks) if (other !== tick) other.checked = false;
      });
      field.addEventListener("keydown", (event) => this.#goOnFrom(index, event));
      const remove = newButton("×", "quiet", () => this.#removeOption(index));
      Object.assign(remove, { ariaLabel: `Remove option ${letter}`, disabled: options.length <= 2 });
      return element("div", {}, element("b", {}, letter), field, element("label", {}, tick, "Correct"), remove);
    });
    this.#rows.replaceChildren(...rows);
    this.#add.hidden = options.length >= MAX_OPTIONS;
  }

  /** Enter goes to the next option, so that it cannot send a question that is half written. @param {number} index @param {KeyboardEvent} event */
  #goOnFrom(index, event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (this.#fields[index + 1]) this.#fields[index + 1].focus();
    else if (!this.#add.hidden) this.#add.click();
  }

  /** @param {number} index */
  #removeOption(index) {
    const { options, chosen } = this.draft;
    options.splice(index, 1);
    this.#changeOptions(options, chosen === null || chosen === index ? null : chosen - Number(chosen > index));
  }

  /** @param {string[]} options @param {number | null} chosen */
  #changeOptions(options, chosen) {
    this.#showOptions(options, chosen);
    this.#fields[options.length - 1].focus();
    this.root.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #update() {
    this.#options.hidden = this.#number.checked;
    this.#rightField.hidden = !this.#number.checked;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#showPreview(), PREVIEW_AFTER_MS);
  }

  async #showPreview() {
    const timer = this.#timer;
    const { kind, text, options, chosen, typed } = this.draft;
    const filled = (/** @type {string} */ part) => (part.trim() ? part : "…");
    const value = readNumber(typed);
    /** @type {OwnQuestion} */
    const question =
      kind === "number"
        ? { kind, text: filled(text), right: typeof value === "number" ? value : null }
        : { kind, text: filled(text), options: options.map(filled), right: chosen };
    const { revealed_html, problems } = await post("questions/preview", { question }).catch((error) => ({
      revealed_html: "",
      problems: [`There is no preview. ${causeOf(error)}`],
    }));
    if (timer !== this.#timer) return;
    // The page's own vote has this id.
    this.#preview.innerHTML = revealed_html.replace(' id="vote-text"', "");
    setText(this.#problems, problems.join(" "));
  }
}
