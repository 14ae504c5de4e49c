/** Dragging a chart's points and handles, by mouse, touch or keyboard. */

import { element, targetOf } from "../core/dom.js";
import { clamp, rounded } from "../core/numbers.js";
import { numberAt } from "../core/paths.js";
import { adding, deleting, gone, moving, placed } from "./edits.js";
import { movable, Targets } from "./targets.js";

/** @import { Handle } from "../types.js" */

/** Half of a 44 px target. */
const REACH = 22;
/** A mouse is exact, and needs room between points to add one. */
const MOUSE_REACH = 14;
export const TAP_SLACK = 4;
/** @type {Record<string, number[]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 5;

export class Dragging {
  /** @type {number | null} */ heldPoint = null;
  /** @type {number[] | null} In pixels. */ heldAt = null;
  /** @type {HTMLElement[]} */ #handles = [];
  /** @type {HTMLElement | null} */ #heldHandle = null;
  /** @type {number | null} */ #selected = null;
  #stepping = false;
  #remover = element("button", { type: "button", class: "remover", tabindex: "-1", hidden: "" }, "Delete point");

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.figure = chart.figure;
    this.store = chart.figure.store;
    this.targets = new Targets(chart);
    const { area } = chart;
    area.append(this.targets.root, this.#remover);
    area.addEventListener("pointerdown", (event) => this.#press(event));
    area.addEventListener("keydown", (event) => this.#key(event));
    area.addEventListener("keyup", () => this.#endSteps());
    // A finger on a point drags it; anywhere else it scrolls the page.
    area.addEventListener("touchmove", (event) => this.heldAt && event.preventDefault(), {
      passive: false,
    });
    area.addEventListener("focusin", (event) => {
      const { id } = targetOf(event).dataset;
      if (id) this.figure.mark(Number(id), chart);
    });
    area.addEventListener("focusout", () => {
      if (this.heldAt) return;
      this.#endSteps();
      this.figure.mark(null);
      this.#select(null);
    });
    this.store.addEventListener("settle", () => this.#select(null));
  }

  show() {
    const { spec, area } = this.chart;
    area.dataset.editing = spec.editing ?? "";
    // Hundreds of targets need not keep up with a drag that nobody can use them in.
    if (!this.store.inGesture && !this.chart.zooming?.inGesture) this.targets.show();
    for (const spare of this.#handles.splice(spec.handles.length)) spare.remove();
    spec.handles.forEach((handle, index) => {
      this.#handles[index] ??= area.insertBefore(movable("handle", { class: "handle" }), this.targets.root);
      const node = this.#handles[index];
      // Without a reply, the picture would put a handle back where it was before the user moved it.
      const [x, y] = this.figure.isBehind && !this.store.inGesture ? this.#inScene(handle) : [handle.x, handle.y];
      const values = [handle.sets_x && rounded(x), handle.sets_y && rounded(y)].filter((value) => value !== null);
      node.ariaLabel = `${handle.label}: ${values.join(", ")}. Arrow keys move it.`;
      node.dataset.moves = `${handle.sets_x ? "x" : ""}${handle.sets_y ? "y" : ""}`;
      node.style.color = `var(--${handle.ink})`;
      if (node !== this.#heldHandle) put(node, this.chart.plot.pixelsOf([x, y]));
    });
  }

  get #movesPoints() {
    return this.chart.spec.editing === "move" || this.chart.spec.editing === "all";
  }

  /** Where the scene has a handle. The scene is ahead of the picture while a reply is on its way. @param {Handle} handle */
  #inScene({ sets_x, sets_y, x, y }) {
    const { scene } = this.store;
    return [numberAt(scene, sets_x) ?? x, numberAt(scene, sets_y) ?? y];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const { area, plot, spec } = this.chart;
    if (!this.chart.isDrawn || event.button || !event.isPrimary) return;
    event.preventDefault();
    if (event.target === this.#remover) return this.#delete(this.#selected);
    const box = area.getBoundingClientRect();
    /** @param {PointerEvent} pointer */
    const pixelsOf = (pointer) => [pointer.clientX - box.left, pointer.clientY - box.top];
    const start = pixelsOf(event);
    const index = this.#handles.indexOf(targetOf(event));
    const reach = event.pointerType === "mouse" && spec.editing === "all" ? MOUSE_REACH : REACH;
    const id = index < 0 && (spec.editing || spec.inspectable) ? this.chart.pointNear(start[0], start[1], reach) : null;
    const handle = spec.handles[index];
    const origin = handle ? this.chart.plot.pixelsOf(this.#inScene(handle)) : this.chart.pixelsOfPoint(id);
    const draggable = origin && (handle || this.#movesPoints);
    const wasSelecting = this.#selected !== null;
    const { tip } = this.chart;
    tip.byTouch = event.pointerType === "touch";
    // A finger cannot hover, so its first tap on a point only shows the tip.
    const onlyInspects = spec.inspectable && spec.editing === "pick" && tip.byTouch && tip.id !== id;

    if (handle) this.#handles[index].focus({ preventScroll: true });
    else if (id !== null) this.targets.focus(id);
    if (spec.inspectable) this.figure.mark(id, this.chart);
    if (draggable) this.heldAt = origin;
    let dragged = false;
    const listeners = new AbortController();
    const { signal } = listeners;
    area.setPointerCapture(event.pointerId);

    /** @param {PointerEvent} pointer */
    const move = (pointer) => {
      if (pointer.pointerId !== event.pointerId) return;
      const [dx, dy] = pixelsOf(pointer).map((pixel, axis) => pixel - start[axis]);
      dragged ||= Math.hypot(dx, dy) > TAP_SLACK;
      if (!dragged || !draggable) return;
      // Undo or a clicker can take away what is being held.
      if (handle ? !this.chart.spec.handles[index] : id === null || gone(this.store.scene, id)) return;
      const place = plot.inside(origin[0] + dx, origin[1] + dy);
      if (place.join() === this.heldAt?.join()) return;
      this.store.begin();
      this.heldAt = place;
      if (id === null) this.#dragHandle(index, place);
      else this.#dragPoint(id, place);
    };
    /** @param {PointerEvent} pointer */
    const release = (pointer) => {
      if (pointer.pointerId !== event.pointerId) return;
      listeners.abort();
      this.heldAt = this.heldPoint = this.#heldHandle = null;
      this.store.end();
      if (dragged || this.chart.zooming?.isMoving) this.chart.draw();
      else if (pointer.type === "pointerup" && !handle && !onlyInspects) this.#tap(id, start, wasSelecting);
    };
    // Where a browser offers raw moves, they come without waiting for a frame.
    area.addEventListener("pointerrawupdate", /** @type {EventListener} */ (move), { signal });
    area.addEventListener("pointermove", move, { signal });
    // On the window, because the chart itself may be gone by then.
    addEventListener("pointerup", release, { signal });
    addEventListener("pointercancel", release, { signal });
  }

  /** @param {number | null} id @param {number[]} pixels @param {boolean} wasSelecting */
  #tap(id, [across, down], wasSelecting) {
    const { plot, spec } = this.chart;
    if (spec.editing === "pick" && id !== null) this.figure.onPick(id);
    if (spec.editing !== "all") return;
    this.#select(id);
    const onPlot = plot.inside(across, down).join() === [across, down].join();
    if (id === null && onPlot && !wasSelecting) {
      this.store.set(adding(this.store.scene, [plot.x.value(across), plot.y.value(down)]));
    }
  }

  /** @param {number} id @param {number[]} pixels */
  #dragPoint(id, pixels) {
    const { plot } = this.chart;
    const first = this.heldPoint === null;
    this.heldPoint = id;
    this.store.set(moving(id, [plot.x.value(pixels[0]), plot.y.value(pixels[1])]));
    this.#select(null);
    this.figure.mark(id, this.chart);
    this.targets.put(id, pixels);
    if (first) this.chart.draw();
    else this.chart.showRing();
  }

  /** @param {number} index @param {number[]} pixels */
  #dragHandle(index, pixels) {
    this.#heldHandle = this.#handles[index];
    this.#moveHandle(index, pixels);
  }

  /** @param {number} index @param {number[]} pixels */
  #moveHandle(index, [across, down]) {
    const { plot, spec } = this.chart;
    const handle = spec.handles[index];
    /** @type {[number, number]} */
    const unbounded = [-Infinity, Infinity];
    const x = handle.sets_x ? clamp(plot.x.value(across), ...(handle.x_limits ?? unbounded)) : handle.x;
    const y = handle.sets_y ? clamp(plot.y.value(down), ...(handle.y_limits ?? unbounded)) : handle.y;
    put(this.#handles[index], this.chart.plot.pixelsOf([x, y]));
    this.store.set({ ...(handle.sets_x && { [handle.sets_x]: x }), ...(handle.sets_y && { [handle.sets_y]: y }) });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { plot, spec } = this.chart;
    const { scene } = this.store;
    const node = targetOf(event);
    const index = this.#handles.indexOf(node);
    const id = Number(node.dataset.id);
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.metaKey || event.altKey || (index < 0 && Number.isNaN(id))) return;

    // Steps start from the scene, which is ahead of the picture while a reply is on its way.
    /** @param {number[]} place */
    const stepped = ([x, y]) => {
      const [dx, dy] = ARROWS[key].map((sign) => sign * KEY_STEP * (event.shiftKey ? 5 : 1));
      this.#stepping = true;
      this.store.begin();
      return plot.inside(plot.x.pixel(x) + dx, plot.y.pixel(y) + dy);
    };
    if (index >= 0) {
      if (!(key in ARROWS)) return;
      this.#moveHandle(index, stepped(this.#inScene(spec.handles[index])));
    } else if (this.#movesPoints && gone(scene, id)) {
      return;
    } else if (key in ARROWS && this.#movesPoints) {
      const [x, y] = placed(scene, id) ?? this.targets.placeOf(id);
      const [across, down] = stepped([x, y]);
      this.targets.put(id, [across, down]);
      this.store.set(moving(id, ARROWS[key][0] ? [plot.x.value(across), y] : [x, plot.y.value(down)]));
    } else if (key === "n" || key === "p") {
      this.targets.focus(this.targets.neighbour(id, key === "n" ? 1 : -1));
    } else if ((key === "Delete" || key === "Backspace") && spec.editing === "all") {
      this.#delete(id);
    } else if (key === "a" && spec.editing === "all") {
      const [across, down] = plot.pixelsOf(this.targets.placeOf(id));
      this.store.set(adding(scene, [plot.x.value(across + REACH), plot.y.value(down - REACH)]));
    } else if ((key === "Enter" || key === " ") && spec.editing === "pick") {
      this.figure.onPick(id);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Ends a run of arrow keys, and never a gesture that began elsewhere. */
  #endSteps() {
    if (this.#stepping) this.store.end();
    this.#stepping = false;
  }

  /** Offers to delete a tapped point: a phone has no Delete key. @param {number | null} id */
  #select(id) {
    const place = this.chart.pixelsOfPoint(id);
    this.#selected = id;
    this.#remover.hidden = !place;
    if (!place) return;
    const { left, right, top } = this.chart.plot;
    put(this.#remover, [clamp(place[0], left + 55, right - 55), place[1] + (place[1] < top + 60 ? 38 : -38)]);
  }

  /** @param {number | null} id */
  #delete(id) {
    this.figure.mark(null);
    if (id !== null && !gone(this.store.scene, id)) this.store.set(deleting(this.store.scene, id));
  }
}

/** @param {HTMLElement} node @param {number[]} pixels */
function put(node, [across, down]) {
  node.style.transform = `translate(${across}px, ${down}px)`;
}
