/** A page's charts, linked: one marked point and one lit ink for all of them. */

import { onFontLoad } from "../core/dom.js";
import { Chart } from "./chart.js";
import { Theme } from "./theme.js";

const HOVER_REACH = 14;
const SLOW_MS = 180;

export class Figure {
  /** @type {Map<string, Chart>} */ charts = new Map();
  /** @type {number | null} */ marked = null;
  /** @type {string | null} */ lit = null;
  /** Whether the axes were last asked to hold still. */
  wasHeld = false;
  /** Whether the scene has changed since the picture was drawn. */
  isBehind = false;
  #patience = 0;
  #page;
  /** @type {(id: number) => void} What picking a point does, where a chart allows only that. */
  onPick = () => {};

  /** @param {HTMLElement} root @param {import("../core/store.js").Store} store @param {AbortSignal} signal */
  constructor(root, store, signal) {
    this.root = root;
    this.#page = root.closest("main") ?? root;
    this.store = store;
    this.theme = new Theme(root);
    const restyle = () => this.restyle();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal });
    addEventListener("resize", restyle, { signal });
    onFontLoad(restyle, signal);
    for (const type of ["pointerover", "focusin"]) {
      document.addEventListener(type, (/** @type {any} */ { target }) => this.#lightFrom(target), { signal });
    }
    root.addEventListener("pointerleave", () => store.inGesture || this.mark(null));
    signal.addEventListener("abort", () => this.show({ layout: "", charts: [] }));
  }

  /** @param {{layout: string, charts: any[]}} picture */
  show({ layout, charts }) {
    this.#stopWaiting();
    this.showBusy(this.isBehind);
    this.#page.classList.toggle("outdated", false);
    const names = charts.map((spec) => spec.name);
    if (this.root.dataset.layout !== layout || names.join() !== [...this.charts.keys()].join()) {
      for (const [name, chart] of this.charts) if (!names.includes(name)) chart.remove();
      this.charts = new Map(names.map((name) => [name, this.charts.get(name) ?? this.#create(name)]));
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
    if (busy) this.#patience ||= setTimeout(() => this.root.classList.add("slow"), SLOW_MS);
    else this.#stopWaiting();
  }

  /** Fades the marks, and the page's numbers with them, until the next picture. */
  showOutdated() {
    this.#page.classList.add("outdated");
    if (!this.store.inGesture) for (const chart of this.charts.values()) chart.draw();
  }

  #stopWaiting() {
    clearTimeout(this.#patience);
    this.#patience = 0;
    this.root.classList.toggle("slow", false);
  }

  /** The axes as they stand, for the server to keep during a gesture. @param {boolean} hold */
  frames(hold) {
    this.wasHeld = hold;
    const ends = [...this.charts].map(([name, { spec }]) => [name, [spec.x.low, spec.x.high, spec.y.low, spec.y.high]]);
    return hold ? Object.fromEntries(ends) : null;
  }

  /** @param {number | null} id */
  mark(id) {
    if (id === this.marked) return;
    this.marked = id;
    for (const chart of this.charts.values()) chart.showRing();
  }

  restyle() {
    this.theme = new Theme(this.root);
    for (const chart of this.charts.values()) chart.draw();
  }

  /** @param {string} name */
  #create(name) {
    const chart = new Chart(name, this);
    chart.area.addEventListener("pointermove", (/** @type {PointerEvent} */ { clientX, clientY, buttons }) => {
      if (buttons) return;
      const { left, top } = chart.area.getBoundingClientRect();
      this.mark(chart.pointNear(clientX - left, clientY - top, HOVER_REACH));
    });
    return chart;
  }

  /** @param {Element} target */
  #lightFrom(target) {
    const ink = target.closest?.("[data-term]")?.getAttribute("data-term");
    const drawn = [...this.charts.values()].some(({ spec }) => spec.marks.some((mark) => mark.ink === ink));
    const lit = ink && drawn && !this.store.inGesture ? ink : null;
    if (lit === this.lit) return;
    this.lit = lit;
    for (const chart of this.charts.values()) chart.draw();
  }
}
