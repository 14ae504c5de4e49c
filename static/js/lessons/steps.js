/** A lesson's steps: one on screen, and its derivation a line at a time. The scene says which. */

import { glide } from "../core/controls.js";
import { all, element, embedded, one, setText, targetOf } from "../core/dom.js";
import { goOrExplain } from "../core/navigation.js";
import { changed } from "../core/paths.js";
import { progressOf, record } from "./progress.js";
import { addressOf, isOnRoute, leaveOffAt, queryWith } from "./route.js";

/** @import { Scene } from "../types.js" */
/** @import { Stage } from "../core/stage.js" */

/** The part whose glide plays as a step opens. @param {HTMLElement} section */
const arrivalOf = (section) => (section.dataset.glides ? section : all(".line", section).at(0));

/** A step's name, and the changes that open it. @param {HTMLElement} section */
const stepOf = ({ dataset: { step = "", sets = "{}" } }) => ({ step, sets });

/** @type {WeakMap<Stage, Steps>} */
const ofStage = new WeakMap();

/** Undefined unless the page is a lesson. @param {Stage} stage */
export const stepsOf = (stage) => ofStage.get(stage);

/** Fires `show` when another step or line is on screen. */
export class Steps extends EventTarget {
  sections = all(".step");
  #stops = embedded("route");
  #shown = "";
  /** The page's first step is on screen while the right one is found, and that is no visit. */
  #hasArrived = false;

  /** @param {Stage} stage */
  constructor(stage) {
    super();
    ofStage.set(stage, this);
    this.stage = stage;
    this.store = stage.store;
    this.backButton = one("button[data-go=back]");
    this.nextButton = one("button[data-go=next]");
    this.backButton.addEventListener("click", () => this.back());
    this.nextButton.addEventListener("click", () => this.next());
    this.dots = this.sections.map((section, index) => {
      const title = `Step ${index + 1}: ${one("h2", section).textContent}`;
      const dot = element("button", { type: "button", title, "aria-label": title });
      dot.addEventListener("click", () => this.open(index));
      return dot;
    });
    one(".stepper ol").replaceChildren(...this.dots.map((dot) => element("li", {}, dot)));
    one(".stepper ol").addEventListener("keydown", (event) => this.#moveAmongDots(event));
    this.store.addEventListener("change", () => this.#show());
    // The browser's Back can lead from the whole lesson to the short route without leaving the page.
    addEventListener("popstate", () => this.#show(), { signal: stage.signal });
    this.#show();
  }

  /** Begins to record the student's progress, at the step that the address asks for, if any. @param {number} asked */
  arrive(asked) {
    if (asked >= 0) this.open(asked);
    this.#hasArrived = true;
    this.#shown = "";
    this.#show();
  }

  /** Whether the student came to this step themselves. */
  get #isVisit() {
    return this.#hasArrived && !this.store.isBorrowed;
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

  /** Whether the step's derivation has lines still to show. */
  get hasMore() {
    return this.store.scene.line < this.#lines.length - 1;
  }

  get hasLess() {
    return this.store.scene.line > 0;
  }

  get atEnd() {
    return !this.#onRoute && this.index === this.sections.length - 1;
  }

  get #onRoute() {
    return isOnRoute() && this.#stops.some(({ slug }) => slug === this.stage.page);
  }

  /** The places in the route of the stops before and after this step, which Undo may have taken off the route. */
  get #neighbours() {
    const first = this.#stops.findIndex(({ slug }) => slug === this.stage.page);
    const own = this.#stops.filter(({ slug }) => slug === this.stage.page).map(({ step }) => this.indexOf(step));
    return {
      before: first + own.filter((index) => index < this.index).length - 1,
      after: first + own.filter((index) => index <= this.index).length,
    };
  }

  /** @param {number} place In the route. */
  #goToStop(place) {
    const stop = this.#stops[place];
    if (stop?.slug === this.stage.page) this.open(this.indexOf(stop.step));
    else if (place >= 0) goOrExplain(addressOf(stop));
  }

  /** A step that the student has changed opens as they left it. @param {number} index */
  open(index) {
    const section = this.sections[index];
    const { step } = stepOf(section);
    this.store.finish();
    const left = this.store.present.steps?.[step];
    if (left) this.store.resume(left, true);
    else this.store.replace(this.sceneAt(step, this.store.scene), true);
    one("h2", section).focus({ preventScroll: true });
    scrollTo(0, 0);
    if (!left) this.playArrival();
  }

  /** What a step makes of a scene. @param {string} name @param {Scene} scene @param {boolean} [settled] After its opening glide. */
  sceneAt(name, scene, settled) {
    const section = this.sections[Math.max(0, this.indexOf(name))];
    const { step, sets } = stepOf(section);
    const glides = (settled && arrivalOf(section)?.dataset.glides) || "{}";
    return changed(scene, { ...JSON.parse(sets), ...JSON.parse(glides), step, line: 0 });
  }

  playArrival() {
    this.#glideFor(arrivalOf(this.sections[this.index]));
  }

  next() {
    if (this.hasMore) this.#unfold(this.store.scene.line + 1);
    else if (this.#onRoute) this.#goToStop(this.#neighbours.after);
    else if (!this.atEnd) this.open(this.index + 1);
  }

  back() {
    if (this.hasLess) this.#unfold(this.store.scene.line - 1);
    else if (this.#onRoute) this.#goToStop(this.#neighbours.before);
    else if (this.index > 0) this.open(this.index - 1);
  }

  /** The lesson as it opens, but at this step: Reset should not lose the student's place. */
  fresh() {
    const { opening, scene } = this.store.present;
    return opening.step === scene.step ? opening : this.sceneAt(scene.step, opening, true);
  }

  /** @param {number} line */
  #unfold(line) {
    this.store.finish();
    this.store.set({ line }, true);
    this.#glideFor(this.#lines[line]);
    this.#lines[line]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement | undefined} part */
  #glideFor(part) {
    if (part?.dataset.glides) glide(this.stage, JSON.parse(part.dataset.glides), { scripted: true });
  }

  /** The dots are one stop for Tab, so that Next is near. @param {KeyboardEvent} event */
  #moveAmongDots(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    this.dots[this.dots.findIndex((dot) => dot.contains(targetOf(event))) + direction]?.focus();
  }

  /** @returns {string[]} The steps visited so far. */
  #recordVisit() {
    const { page } = this.stage;
    const { visited = [], finished } = progressOf(page);
    const { step } = stepOf(this.sections[this.index]);
    if (!this.#isVisit || visited.includes(step)) return visited;
    visited.push(step);
    record(page, {
      visited,
      finished: finished || this.sections.every((section) => visited.includes(stepOf(section).step)),
    });
    return visited;
  }

  #showRoute() {
    one(".lesson").classList.toggle("on-route", this.#onRoute);
    if (!this.#onRoute) return;
    const { before, after } = this.#neighbours;
    const isStop = after - before === 2;
    const place = isStop ? `step ${after} of ${this.#stops.length}` : "an extra step";
    setText(one(".route-progress span"), `Short route: ${place}`);
    one(".route-progress progress").value = after;
    one("a[data-leaves-route]").search = queryWith({ short: false });
    if (isStop && this.#isVisit) leaveOffAt(this.#stops[after - 1]);
  }

  #show() {
    const { index } = this;
    const { line } = this.store.scene;
    const onRoute = this.#onRoute;
    if (this.#shown === `${index} ${line} ${onRoute}`) return;
    this.#shown = `${index} ${line} ${onRoute}`;
    this.#showRoute();
    const visited = this.#recordVisit();
    this.sections.forEach((section, other) => {
      section.hidden = other !== index;
      this.dots[other].ariaCurrent = other === index ? "step" : null;
      this.dots[other].classList.toggle("seen", visited.includes(stepOf(section).step));
      this.dots[other].tabIndex = other === index ? 0 : -1;
    });
    const list = one(".stepper ol");
    list.scrollLeft = (index / (this.dots.length - 1)) * (list.scrollWidth - list.clientWidth);
    const lines = this.#lines;
    lines.forEach((working, number) => {
      working.hidden = number > line;
      working.classList.toggle("latest", number === Math.min(line, lines.length - 1));
    });
    this.backButton.disabled = line === 0 && (onRoute ? this.#neighbours.before < 0 : index === 0);
    if (document.activeElement?.matches("[data-go]:disabled")) one("h2", this.sections[index]).focus();
    this.nextButton.disabled = this.atEnd;
    const onward = onRoute && this.#neighbours.after === this.#stops.length ? "Finish" : "Next";
    setText(this.nextButton, this.hasMore ? "Show more" : onward);
    this.dispatchEvent(new Event("show"));
  }
}
