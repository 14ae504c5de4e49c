/** A lesson's steps: one on screen, and its derivation a line at a time. The scene says which. */

import { glide } from "./controls.js";
import { all, element, one, setText } from "./dom.js";
import { changed } from "./paths.js";
import { progressOf, record } from "./progress.js";

/** Fires `show` when another step or line is on screen. */
export class Steps extends EventTarget {
  sections = all(".step");
  #shown = "";

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    super();
    this.stage = stage;
    this.store = stage.store;
    [this.backButton, this.nextButton] = all("[data-go]");
    this.backButton.addEventListener("click", () => this.back());
    this.nextButton.addEventListener("click", () => this.next());
    this.dots = this.sections.map((section, index) => {
      const title = `Step ${index + 1}: ${one("h2", section).textContent}`;
      const dot = element("button", { type: "button", title, "aria-label": title });
      dot.addEventListener("click", () => this.open(index));
      return dot;
    });
    one(".stepper ol").replaceChildren(...this.dots.map((dot) => element("li", {}, dot)));
    this.store.addEventListener("change", () => this.#show());
    this.#show();
  }

  /** @param {string} name */
  indexOf(name) {
    return this.sections.findIndex((section) => section.dataset.step === name);
  }

  get index() {
    return Math.max(0, this.indexOf(this.store.scene.step));
  }

  get #lines() {
    return all(".line", this.sections[this.index]);
  }

  /** The part whose glide plays as the step opens. */
  get #arrival() {
    const section = this.sections[this.index];
    return section.dataset.glides ? section : this.#lines[0];
  }

  get atEnd() {
    return this.index === this.sections.length - 1;
  }

  /** @param {number} index */
  open(index) {
    const section = this.sections[index];
    this.store.end();
    this.store.set({ ...JSON.parse(section.dataset.sets), step: section.dataset.step, line: 0 });
    one("h2", section).focus({ preventScroll: true });
    scrollTo(0, 0);
    this.#glideFor(this.#arrival);
  }

  next() {
    if (this.store.scene.line < this.#lines.length - 1) this.#unfold(this.store.scene.line + 1);
    else if (!this.atEnd) this.open(this.index + 1);
  }

  back() {
    if (this.store.scene.line > 0) this.#unfold(this.store.scene.line - 1);
    else if (this.index > 0) this.open(this.index - 1);
  }

  /** The lesson as it opens, but at this step: Reset should not lose the student's place. */
  fresh() {
    const { opening, scene } = this.store;
    if (opening.step === scene.step) return opening;
    const { sets, step } = this.sections[this.index].dataset;
    const glides = this.#arrival?.dataset.glides ?? "{}";
    return changed(opening, { ...JSON.parse(sets), ...JSON.parse(glides), step, line: 0 });
  }

  /** @param {number} line */
  #unfold(line) {
    this.store.end();
    this.store.set({ line });
    this.#glideFor(this.#lines[line]);
    this.#lines[line]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement | undefined} part */
  #glideFor(part) {
    if (part?.dataset.glides) glide(this.stage, JSON.parse(part.dataset.glides));
  }

  #show() {
    const { index } = this;
    const { line } = this.store.scene;
    if (this.#shown === `${index} ${line}`) return;
    this.#shown = `${index} ${line}`;
    const seen = Math.max(index, progressOf(this.stage.page).seen ?? 0);
    record(this.stage.page, this.atEnd ? { seen, finished: true } : { seen });
    this.sections.forEach((section, other) => {
      section.hidden = other !== index;
      this.dots[other].ariaCurrent = other === index ? "step" : null;
      this.dots[other].classList.toggle("seen", other <= seen);
    });
    const lines = this.#lines;
    lines.forEach((working, number) => {
      working.hidden = number > line;
      working.classList.toggle("latest", number === Math.min(line, lines.length - 1));
    });
    this.backButton.disabled = index === 0 && line === 0;
    this.nextButton.disabled = this.atEnd;
    setText(this.nextButton, line < lines.length - 1 ? "Next line" : "Next");
    this.dispatchEvent(new Event("show"));
  }
}
