/** Zooming and panning a chart. The marks in hand follow at once, and the scene is set when the gesture ends. */

import { element, newButton } from "../core/dom.js";
import { clamp } from "../core/numbers.js";
import { ARROWS, TAP_SLACK } from "./dragging.js";

/** @import { Axis, Scene } from "../types.js" */
/** @import { Scale } from "./plot.js" */

const STEP = 1.6;
const PAN_PIXELS = 30;
/** A run of wheel turns or key presses is over after this long without one. */
const RUN_ENDS_MS = 300;
/** @type {Record<string, number>} */
const KEYS = { "+": STEP, "=": STEP, "-": 1 / STEP, _: 1 / STEP };

/**
 * The axis on which what is now at the pixel `from` is at `to`, and everything is `factor` times larger.
 * @param {Scale} scale @param {number} from @param {number} to @param {number} factor @returns {Axis}
 */
function moved(scale, from, to, factor) {
  const [low, high] = [scale.from, scale.to].map((end) => scale.exactValue(from + (end - to) / factor));
  const size = Math.max(Math.abs(low), Math.abs(high));
  // Beyond these limits the numbers have too few digits, or overflow.
  const isUsable = size < 1e99 && high - low > Math.max(1e-11 * size, 1e-200) && (low > 1e-200 || !scale.log);
  return isUsable ? { ...scale.axis, low, high } : scale.axis;
}

export class Zooming {
  /** Whether the present or last press has moved the axes, and so is not a tap. */
  isMoving = false;
  /** @type {{x: Axis, y: Axis, zoomed: true} | null} Axes that the server has not drawn yet. */ #view = null;
  /** @type {Scene["knobs"] | null} The knobs that hold `#view`, once its gesture has ended. */ #knobs = null;
  /** @type {Map<number, number[]>} Where each pointer that is down last moved the axes from. */ #pointers = new Map();
  #timer = 0;

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.store = chart.figure.store;
    /** @param {string} name @param {string} hint @param {() => void} press */
    const button = (name, hint, press) =>
      Object.assign(newButton("", "quiet", press), { ariaLabel: name, title: `${name} (${hint})` });
    /** @param {number} factor */
    const step = (factor) => {
      this.#zoom(factor);
      this.#end();
    };
    this.root = element(
      "div",
      { class: "zoom", role: "group", "aria-label": "Zoom. The arrow keys move the view." },
      button("Zoom in", "the + key, or hold Ctrl or ⌘ and scroll", () => step(STEP)),
      button("Zoom out", "the − key", () => step(1 / STEP)),
      button("Show all", "the 0 key", () => this.#showAll()),
    );
    const { area, root, title } = chart;
    title.after(this.root);
    root.addEventListener("keydown", (event) => this.#key(event));
    area.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    area.addEventListener("pointerdown", (event) => this.#press(event));
    area.addEventListener("pointermove", (event) => this.#move(event));
    area.addEventListener("pointerup", (event) => this.#release(event));
    area.addEventListener("pointercancel", (event) => this.#release(event));
    area.addEventListener("touchmove", (event) => event.touches.length > 1 && event.preventDefault(), {
      passive: false,
    });
  }

  get inGesture() {
    return Boolean(this.#view && !this.#knobs);
  }

  /** The axes to draw in place of the picture's own, if any. */
  currentView() {
    const isAwaited = this.chart.figure.isBehind && this.store.scene.knobs === this.#knobs;
    if (!this.inGesture && !isAwaited) this.#view = this.#knobs = null;
    return this.#view;
  }

  show() {
    const { spec, plot, area } = this.chart;
    this.root.hidden = !spec.zoomable;
    this.root.children[2].ariaDisabled = String(!plot.zoomed);
    area.dataset.zoom = spec.zoomable ? (plot.zoomed ? "zoomed" : "whole") : "";
  }

  get #isOn() {
    return this.chart.spec.zoomable && this.chart.isDrawn;
  }

  /** @param {number[]} from @param {number[]} to @param {number} factor */
  #change(from, to, factor) {
    const { plot } = this.chart;
    const [x, y] = [plot.x, plot.y].map((scale, side) => moved(scale, from[side], to[side], factor));
    this.#view = { x, y, zoomed: true };
    this.#knobs = null;
    this.chart.draw();
  }

  /** @param {number} factor @param {number[] | null} [centre] */
  #zoom(factor, centre) {
    const { left, right, top, bottom } = this.chart.plot;
    const place = centre ?? [(left + right) / 2, (top + bottom) / 2];
    if (this.#isOn) this.#change(place, place, factor);
  }

  #end() {
    clearTimeout(this.#timer);
    if (!this.#view || this.#knobs || !this.root.isConnected) return;
    const { x, y } = this.#view;
    this.store.set({
      "knobs.zoom_chart": this.chart.spec.name,
      "knobs.zoom_log_y": this.store.scene.terms.log_y,
      "knobs.zoom_x_low": x.low,
      "knobs.zoom_x_high": x.high,
      "knobs.zoom_y_low": y.low,
      "knobs.zoom_y_high": y.high,
    });
    this.#knobs = this.store.scene.knobs;
  }

  #endSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#end(), RUN_ENDS_MS);
  }

  #showAll() {
    this.#view = null;
    if (this.store.scene.knobs.zoom_chart === this.chart.spec.name) this.store.set({ "knobs.zoom_chart": "" });
    this.chart.draw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!this.#isOn || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const pan = (ARROWS[key] ?? []).map((sign) => sign * PAN_PIXELS);
    if (key in KEYS) this.#zoom(KEYS[key], this.chart.pixelsOfPoint(this.chart.figure.marked));
    else if (key === "0") this.#showAll();
    // Until the chart is zoomed, the arrow keys scroll the page.
    else if (pan.length && this.chart.plot.zoomed) this.#change(pan, [0, 0], 1);
    else return;
    event.preventDefault();
    this.#endSoon();
  }

  /** A pinch on a trackpad arrives as a wheel with Ctrl. @param {WheelEvent} event */
  #wheel(event) {
    if (!this.#isOn || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.#zoom(Math.exp(-clamp(pixels, -25, 25) / 100), this.chart.plot.inside(...this.chart.pixelsOfPointer(event)));
    this.#endSoon();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.isPrimary) this.#pointers.clear();
    this.isMoving = this.#pointers.size > 0;
    if (!this.#isOn || event.button || this.chart.dragging?.heldAt) return;
    this.#pointers.set(event.pointerId, this.chart.pixelsOfPointer(event));
    this.chart.area.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const from = this.#pointers.get(event.pointerId);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    // One finger scrolls the page, unless the chart is zoomed.
    if (!from || (!other && event.pointerType !== "mouse" && !this.chart.plot.zoomed)) return;
    const to = this.chart.pixelsOfPointer(event);
    this.isMoving ||= distance(from, to) > TAP_SLACK * (event.pointerType === "mouse" ? 1 : 2);
    if (!this.isMoving) return;
    clearTimeout(this.#timer);
    this.#pointers.set(event.pointerId, to);
    if (!other) return this.#change(from, to, 1);
    const [before, after] = [from, to].map((place) => place.map((pixel, side) => (pixel + other[side]) / 2));
    this.#change(before, after, Math.max(distance(to, other), 10) / Math.max(distance(from, other), 10));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (this.#pointers.delete(event.pointerId) && !this.#pointers.size) this.#end();
  }
}

/** @param {number[]} a @param {number[]} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
