/** One chart on the page: Plotly's axes, a canvas of marks over them, and things to grab over that. */

import { element, setText } from "../core/dom.js";
import { Axes } from "./axes.js";
import { Dragging } from "./dragging.js";
import { Legend } from "./legend.js";
import { paintMarks, pointAt, withIds } from "./marks.js";
import { CanvasPen } from "./pen.js";
import { Plot } from "./plot.js";
import { Tip } from "./tip.js";
import { Zooming } from "./zooming.js";

/** @import { ChartSpec, MarkOf } from "../types.js" */

export class Chart {
  axes = new Axes();
  legend = new Legend();
  tip = new Tip();
  title = element("h2");
  canvas = element("canvas", { role: "img" });
  ring = element("div", { class: "ring", hidden: "" });
  area = element("div", { class: "area" }, this.axes.root, this.canvas, this.ring, this.tip.root);
  root = element("div", { class: "chart" }, element("header", {}, this.title, this.legend.root), this.area);
  /** False until the chart has had room to be drawn. Until then `plot` means nothing. */
  isDrawn = false;
  /** @type {DOMRectReadOnly | null} */ #size = null;
  /** @type {Dragging | null} */ dragging = null;
  /** @type {Zooming | null} */ zooming = null;

  /** @param {ChartSpec} spec @param {import("./figure.js").Figure} figure */
  constructor(spec, figure) {
    this.spec = spec;
    this.plot = new Plot(spec, 0, 0, 0);
    this.figure = figure;
    this.root.dataset.testid = `${spec.name}-chart`;
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.draw();
    });
    this.observer.observe(this.area);
  }

  /** @param {ChartSpec} spec */
  show(spec) {
    this.spec = spec;
    setText(this.title, spec.title);
    this.canvas.setAttribute("aria-label", `${spec.title}. ${spec.summary}`);
    if (spec.editing || spec.inspectable || spec.handles.length) this.dragging ??= new Dragging(this);
    if (spec.zoomable) this.zooming ??= new Zooming(this);
    this.draw();
  }

  draw() {
    const { spec } = this;
    const { theme, highlighted } = this.figure;
    this.legend.show(this.#legendMarks(), theme);
    if (!this.#size || this.#size.width < 40 || this.#size.height < 40) return;
    const view = this.zooming?.currentView() ?? spec;
    const plot = new Plot(view, Math.floor(this.#size.width), Math.floor(this.#size.height), theme.em);
    this.plot = plot;
    this.isDrawn = true;
    this.axes.show(plot, spec.surface, theme);
    Object.assign(this.canvas.style, { width: `${plot.width}px`, height: `${plot.height}px` });
    paintMarks(
      spec.marks,
      { pen: new CanvasPen(this.canvas, plot), plot, theme, skip: this.dragging?.heldPoint },
      highlighted,
    );
    if (spec.coefficients) this.root.dataset.coefficients = JSON.stringify(spec.coefficients);
    else delete this.root.dataset.coefficients;
    this.dragging?.show();
    this.zooming?.show();
    this.showRing();
  }

  /** Groups of rows are named only in the first chart that has them, to leave room for the others. */
  #legendMarks() {
    const { marks, inspectable } = this.spec;
    if (!inspectable) return marks;
    const charts = [...this.figure.charts.values()];
    const named = charts.slice(0, charts.indexOf(this)).flatMap(({ spec }) => withIds(spec.marks));
    return marks.filter((mark) => !named.some(({ label, ink }) => label === mark.label && ink === mark.ink));
  }

  /** @param {MouseEvent} pointer @returns {[number, number]} */
  pixelsOfPointer({ clientX, clientY }) {
    const { left, top } = this.area.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** A point's mark, and its index there. @param {number | null} id @returns {[MarkOf<"points">, number] | null} */
  pointWithId(id) {
    if (id === null || !this.isDrawn) return null;
    for (const mark of withIds(this.spec.marks)) {
      const index = mark.ids.indexOf(id);
      if (index >= 0) return [mark, index];
    }
    return null;
  }

  /** Where a point is drawn, in pixels. @param {number | null} id */
  pixelsOfPoint(id) {
    const found = this.pointWithId(id);
    const place = found && pointAt(...found);
    return place && this.plot.shows(place) ? this.plot.pixelsOf(place) : null;
  }

  /** The point drawn nearest to a pixel. @param {number} across @param {number} down @param {number} reach */
  pointNear(across, down, reach) {
    let nearest = null;
    let least = reach;
    for (const mark of withIds(this.isDrawn ? this.spec.marks : [])) {
      for (let i = 0; i < mark.ids.length; i++) {
        const place = pointAt(mark, i);
        const [px, py] = this.plot.pixelsOf(place);
        const distance = Math.hypot(px - across, py - down);
        if (distance < least && this.plot.shows(place)) [nearest, least] = [mark.ids[i], distance];
      }
    }
    return nearest;
  }

  /** Marks the figure's current point. While it is held, the ring is the point, and needs no reply to move. */
  showRing() {
    const held = this.dragging?.heldPoint != null;
    const place = held ? this.dragging?.heldAt : this.pixelsOfPoint(this.figure.marked);
    this.ring.hidden = !place;
    this.ring.classList.toggle("held", held);
    if (place) this.ring.style.transform = `translate(${place[0]}px, ${place[1]}px)`;
    const isInspected = this.spec.inspectable && this.figure.pointedIn === this && !held;
    this.tip.show(this, isInspected ? this.figure.marked : null);
  }

  remove() {
    this.observer.disconnect();
    this.axes.remove();
    this.root.remove();
  }
}
