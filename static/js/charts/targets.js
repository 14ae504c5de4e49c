/** Invisible targets over a chart's points, so that keyboards and screen readers can reach them. */

import { element, targetOf } from "../core/dom.js";
import { rounded } from "../core/numbers.js";
import { pointAt, withIds } from "./marks.js";
import { description } from "./tip.js";

/** Above this, one target stands for whichever point is current. */
const MAX_TARGETS = 400;
/** Above this, and always in a lesson, Tab stops at one point only. N and P go on from it. */
const MAX_TAB_STOPS = 40;

/**
 * Not a button: the role `application` makes a screen reader pass the arrow keys on.
 * @param {string} kind @param {Record<string, string>} attributes
 */
export const movable = (kind, attributes) =>
  element("div", { role: "application", "aria-roledescription": kind, tabindex: "0", ...attributes });

export class Targets {
  root = element("div", { class: "targets" });
  /** @type {Map<number, HTMLElement>} */ #targets = new Map();
  /** @type {Map<number, [number, number]>} Each point's data. */ #places = new Map();
  /** The id of the point that last had the focus, or NaN. */ #current = Number.NaN;

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.root.addEventListener("focusin", (event) => {
      this.#current = Number(targetOf(event).dataset.id);
    });
  }

  show() {
    const { spec, plot } = this.chart;
    const [was] = this.#places.get(this.#current) ?? [-Infinity];
    this.#places = new Map();
    for (const mark of withIds(spec.editing || spec.inspectable ? spec.marks : [])) {
      for (const [index, id] of mark.ids.entries()) {
        const place = pointAt(mark, index);
        // The focus stays where it is, even on a point that the user has panned out of view.
        if (plot.shows(place) || this.#targets.get(id) === document.activeElement) this.#places.set(id, place);
      }
    }
    if (!this.#places.has(this.#current)) {
      const inOrder = this.#inOrder();
      this.#current = inOrder.find((id) => this.placeOf(id)[0] >= was) ?? inOrder.at(-1) ?? Number.NaN;
    }
    const ids = this.#places.size > MAX_TARGETS ? [this.#current] : this.#inOrder();
    for (const [id, target] of this.#targets) {
      if (ids.includes(id)) continue;
      const hadFocus = target === document.activeElement;
      this.#targets.delete(id);
      if (hadFocus) queueMicrotask(() => this.#targets.get(this.#current)?.focus({ preventScroll: true }));
      target.remove();
    }
    // Focus cannot survive a move in the document, so only an idle list is put back in order.
    const reorder = !this.root.contains(document.activeElement);
    const allAreStops = spec.editing && this.#places.size <= MAX_TAB_STOPS && !this.chart.figure.store.scene.step;
    ids.forEach((id, index) => {
      const target = this.#targets.get(id) ?? this.#create(id);
      if (reorder && this.root.children[index] !== target) this.root.insertBefore(target, this.root.children[index]);
      target.tabIndex = allAreStops || id === this.#current ? 0 : -1;
      target.ariaLabel = this.#nameOf(id);
      this.put(id, plot.pixelsOf(this.placeOf(id)));
    });
  }

  /** @param {number} id */
  #nameOf(id) {
    const found = this.chart.spec.inspectable && this.chart.pointWithId(id);
    if (found) return description(this.chart.spec, ...found).join(", ");
    const [x, y] = this.placeOf(id);
    return `${id < 0 ? "Added point" : `Point ${id + 1}`}: ${rounded(x, 4)}, ${rounded(y, 4)}`;
  }

  /** @param {number} id @param {number[]} pixels */
  put(id, [across, down]) {
    this.#targets.get(id)?.style.setProperty("transform", `translate(${across}px, ${down}px)`);
  }

  /** In data units. @param {number} id Of a point that has a target. */
  placeOf(id) {
    return /** @type {[number, number]} */ (this.#places.get(id));
  }

  /** @param {number} id */
  focus(id) {
    this.#current = id;
    if (!this.#targets.has(id)) this.show();
    this.#targets.get(id)?.focus({ preventScroll: true });
  }

  /** The next point to the right, or left. @param {number} id @param {number} direction */
  neighbour(id, direction) {
    const ids = this.#inOrder();
    return ids.at((ids.indexOf(id) + direction) % ids.length) ?? id;
  }

  #inOrder() {
    return [...this.#places].sort(([, [a]], [, [b]]) => a - b).map(([id]) => id);
  }

  /** @param {number} id */
  #create(id) {
    const help = `point-help-${this.chart.spec.editing ?? "none"}`;
    const target = movable("point", { "data-testid": "point", "aria-describedby": help });
    target.dataset.id = String(id);
    this.#targets.set(id, target);
    return this.root.appendChild(target);
  }
}
