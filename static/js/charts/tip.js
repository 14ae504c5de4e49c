/** The tip that says which row a point is, and its values. */

import { element } from "../core/dom.js";
import { clamp, rounded, written } from "../core/numbers.js";
import { pointAt } from "./marks.js";

/** @import { Axis, ChartSpec, MarkOf } from "../types.js" */

/** Pixels from the centre of the point. */
const GAP = 14;
const TAP_AGAIN = "Tap it again to exclude or include it.";

/** A value that someone could have typed is given whole, and a computed one to a few digits. @param {number} value @param {Axis} axis */
function valueOn(value, { low, high }) {
  const size = Math.abs(value);
  const isShort = rounded(value, 11) === rounded(value, 15);
  const digits = isShort ? 11 : clamp(Math.ceil(Math.log10(size / (high - low))) + 4, 4, 15);
  return written(rounded(value, digits), size >= 1e-4 && size < 1e12);
}

/** The lines of a point's tip. @param {ChartSpec} spec @param {MarkOf<"points">} mark @param {number} index */
export function description(spec, mark, index) {
  const id = mark.ids?.[index] ?? 0;
  const values = pointAt(mark, index).map((value, side) => {
    const axis = side ? spec.y : spec.x;
    return axis.title && Number.isFinite(value) && `${axis.title}: ${valueOn(value, axis)}`;
  });
  return [id < 0 ? "Added point" : `Row ${id + 1}`, mark.label, ...values].flatMap((line) => line || []);
}

export class Tip {
  root = element("div", { class: "point-tip", role: "tooltip", hidden: "" });
  /** Whether the last press was by a finger, which must tap a point a second time to pick it. */
  byTouch = false;
  /** @type {number | null} The point whose tip is on screen. */ id = null;

  /** @param {import("./chart.js").Chart} chart @param {number | null} id */
  show(chart, id) {
    const [found, place] = [chart.pointWithId(id), chart.pixelsOfPoint(id)];
    this.id = place && id;
    this.root.hidden = !place;
    if (!found || !place) return;
    const { spec, plot } = chart;
    /** @type {HTMLElement[]} */
    const lines = description(spec, ...found).map((line) => element("div", {}, line));
    if (this.byTouch && spec.editing === "pick") lines.push(element("small", {}, TAP_AGAIN));
    this.root.replaceChildren(...lines);
    const { offsetWidth: width, offsetHeight: height } = this.root;
    const left = clamp(place[0] - width / 2, 0, plot.width - width);
    const isAbove = place[1] - GAP - height >= 0 || place[1] > plot.height / 2;
    this.root.style.translate = `${Math.round(left)}px ${Math.round(place[1] + (isAbove ? -GAP - height : GAP))}px`;
  }
}
