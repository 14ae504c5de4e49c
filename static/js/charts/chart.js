/** One chart on the page: Plotly's axes, a canvas of marks over them, and things to grab over that. */

import { element, setText } from "../core/dom.js";
import { Axes } from "./axes.js";
import { Grips } from "./grips.js";
import { Legend } from "./legend.js";
import { at, paintMarks } from "./marks.js";
import { CanvasPen } from "./pen.js";
import { Plot } from "./plot.js";

export class Chart {
  axes = new Axes();
  legend = new Legend();
  title = element("h2");
  canvas = element("canvas", { role: "img" });
  ring = element("div", { class: "ring", hidden: "" });
  area = element("div", { class: "area" }, this.axes.root, this.canvas, this.ring);
  root = element("div", { class: "chart" }, element("header", {}, this.title, this.legend.root), this.area);
  /** @type {any} The server's description. */ spec = null;
  /** @type {Plot | null} */ plot = null;
  /** @type {DOMRectReadOnly | null} */ #size = null;
  /** @type {Grips | null} */ grips = null;

  /** @param {string} name @param {import("./figure.js").Figure} figure */
  constructor(name, figure) {
    this.figure = figure;
    this.root.dataset.testid = `${name}-chart`;
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.draw();
    });
    this.observer.observe(this.area);
  }

  /** @param {any} spec */
  show(spec) {
    this.spec = spec;
    setText(this.title, spec.title);
    this.canvas.setAttribute("aria-label", `${spec.title}. ${spec.summary}`);
    if (spec.editing || spec.handles.length) this.grips ??= new Grips(this);
    this.draw();
  }

  draw() {
    const { spec } = this;
    const { theme, lit } = this.figure;
    this.legend.show(spec.marks, theme);
    if (!this.#size || this.#size.width < 40 || this.#size.height < 40) return;
    const plot = new Plot(spec, Math.floor(this.#size.width), Math.floor(this.#size.height), theme.em);
    this.plot = plot;
    this.axes.show(plot, spec.surface, theme);
    Object.assign(this.canvas.style, { width: `${plot.width}px`, height: `${plot.height}px` });
    paintMarks(spec.marks, { pen: new CanvasPen(this.canvas, plot), plot, theme, skip: this.grips?.heldPoint }, lit);
    if (spec.coefficients) this.root.dataset.coefficients = JSON.stringify(spec.coefficients);
    else delete this.root.dataset.coefficients;
    this.grips?.show();
    this.showRing();
  }

  /** Where a point is drawn, in pixels. @param {number | null} id @returns {[number, number] | null} */
  placeOf(id) {
    const { plot } = this;
    if (id === null || !plot) return null;
    for (const { ids, x, y } of this.spec.marks) {
      const index = ids?.indexOf(id) ?? -1;
      if (index >= 0) return plot.inside(plot.x.pixel(at(x, index)), plot.y.pixel(at(y, index)));
    }
    return null;
  }

  /** The point drawn nearest to a pixel. @param {number} across @param {number} down @param {number} reach */
  pointNear(across, down, reach) {
    const { plot } = this;
    let [nearest, least] = [null, reach];
    for (const { ids, x, y } of plot ? this.spec.marks : []) {
      for (let i = 0; i < (ids?.length ?? 0); i++) {
        const [px, py] = plot.inside(plot.x.pixel(at(x, i)), plot.y.pixel(at(y, i)));
        const distance = Math.hypot(px - across, py - down);
        if (distance < least) [nearest, least] = [ids[i], distance];
      }
    }
    return nearest;
  }

  /** Marks the figure's current point. While it is held, the ring is the point, and needs no reply to move. */
  showRing() {
    const held = this.grips?.heldPoint != null;
    const place = held ? this.grips?.heldAt : this.placeOf(this.figure.marked);
    this.ring.hidden = !place;
    this.ring.classList.toggle("held", held);
    if (place) this.ring.style.transform = `translate(${place[0]}px, ${place[1]}px)`;
  }

  remove() {
    this.observer.disconnect();
    this.axes.remove();
    this.root.remove();
  }
}
