/** A page's charts, linked: one marked point and one highlighted ink for all of them. */

import { onFontLoad, targetOf } from "../core/dom.js";
import { Chart } from "./chart.js";
import { Theme } from "./theme.js";

/** @import { ChartSpec } from "../types.js" */

const HOVER_REACH = 14;
const SLOW_MS = 180;

export class Figure {
  /** @type {Map<string, Chart>} */ charts = new Map();
  /** @type {number | null} */ marked = null;
  /** @type {Chart | null} The chart in which the user is pointing at the marked point. */ pointedIn = null;
  /** @type {number | null} The point whose tip was closed with Esc. */ #dismissed = null;
  /** @type {string | null} */ highlighted = null;
  /** Whether the axes were last asked to hold still. */
  wasHeld = false;
  /** Whether the scene has changed since the picture was drawn. */
  isBehind = false;
  #slowTimer = 0;
  #page;

  /**
   * @param {HTMLElement} root @param {import("../core/store.js").Store} store @param {AbortSignal} signal
   * @param {(id: number) => void} [onPick] What picking a point does, where a chart allows only that.
   */
  constructor(root, store, signal, onPick = () => {}) {
    /** @readonly */
    this.onPick = onPick;
    this.root = root;
    this.#page = root.closest("main") ?? root;
    this.store = store;
    this.theme = new Theme(root);
    const restyle = () => this.restyle();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal });
    addEventListener("resize", restyle, { signal });
    onFontLoad(restyle, signal);
    // Not "pointerover", which also fires when a term appears under a resting mouse.
    for (const type of ["pointermove", "pointerdown", "focusin"]) {
      document.addEventListener(type, (event) => this.#highlightFrom(targetOf(event)), { signal });
    }
    root.addEventListener(
      "pointerleave",
      ({ pointerType }) => {
        // A finger leaves as soon as it is lifted, which is when its tip is wanted.
        const isTapped = pointerType === "touch" && this.pointedIn?.spec.inspectable;
        if (!store.inGesture && !isTapped) this.mark(null);
      },
      { signal },
    );
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#dismissTip(), { signal });
    signal.addEventListener("abort", () => this.clear());
  }

  clear() {
    this.show({ layout: "", charts: [] });
  }

  /** @param {{layout: string, charts: ChartSpec[]}} picture */
  show({ layout, charts }) {
    this.#stopWaiting();
    this.showBusy(this.isBehind);
    this.#page.classList.toggle("outdated", false);
    const names = charts.map((spec) => spec.name);
    if (this.root.dataset.layout !== layout || names.join() !== [...this.charts.keys()].join()) {
      for (const [name, chart] of this.charts) if (!names.includes(name)) chart.remove();
      this.charts = new Map(charts.map((spec) => [spec.name, this.charts.get(spec.name) ?? this.#create(spec)]));
      [...this.charts.values()].forEach(({ root }, index) => {
        if (this.root.children[index] !== root) this.root.insertBefore(root, this.root.children[index] ?? null);
      });
      Object.assign(this.root.dataset, { layout, count: names.length });
    }
    for (const spec of charts) this.charts.get(spec.name)?.show(spec);
  }

  /** Shows a sign of progress once a picture has been awaited for a while. @param {boolean} busy */
  showBusy(busy) {
    this.isBehind = busy;
    if (this.root.ariaBusy !== String(busy)) this.root.ariaBusy = String(busy);
    if (busy) this.#slowTimer ||= setTimeout(() => this.root.classList.add("slow"), SLOW_MS);
    else this.#stopWaiting();
  }

  /** Fades the marks, and the page's numbers with them, until the next picture. */
  showOutdated() {
    this.#page.classList.add("outdated");
    if (!this.store.inGesture) for (const chart of this.charts.values()) chart.draw();
  }

  #stopWaiting() {
    clearTimeout(this.#slowTimer);
    this.#slowTimer = 0;
    this.root.classList.toggle("slow", false);
  }

  /** The axes as they stand, for the server to keep during a gesture. @param {boolean} hold */
  heldAxes(hold) {
    this.wasHeld = hold;
    /** @type {Record<string, [number, number, number, number]>} */
    const ends = {};
    for (const [name, { spec }] of this.charts) ends[name] = [spec.x.low, spec.x.high, spec.y.low, spec.y.high];
    return hold ? ends : null;
  }

  /** @param {number | null} id @param {Chart | null} [pointedIn] */
  mark(id, pointedIn = null) {
    if (id === this.marked && (pointedIn === this.pointedIn || id === this.#dismissed)) return;
    if (id !== this.marked) this.#dismissed = null;
    this.marked = id;
    this.pointedIn = pointedIn;
    for (const chart of this.charts.values()) chart.showRing();
  }

  #dismissTip() {
    this.mark(this.marked);
    this.#dismissed = this.marked;
  }

  restyle() {
    this.theme = new Theme(this.root);
    for (const chart of this.charts.values()) chart.draw();
  }

  /** @param {ChartSpec} spec */
  #create(spec) {
    const chart = new Chart(spec, this);
    chart.area.addEventListener("pointermove", (event) => {
      if (event.buttons) return;
      chart.tip.byTouch = false;
      this.mark(chart.pointNear(...chart.pixelsOfPointer(event), HOVER_REACH), chart);
    });
    return chart;
  }

  /** @param {Element} target */
  #highlightFrom(target) {
    const ink = target.closest?.("[data-term]")?.getAttribute("data-term");
    const drawn = ink && [...this.charts.values()].some(({ spec }) => spec.marks.some((mark) => mark.ink === ink));
    const highlighted = drawn && !this.store.inGesture ? ink : null;
    if (highlighted === this.highlighted) return;
    this.highlighted = highlighted;
    for (const chart of this.charts.values()) chart.draw();
  }
}
