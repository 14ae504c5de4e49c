/** The mapping between a chart's data and its pixels. */

import { clamp } from "../core/numbers.js";

/** @import { Axis } from "../types.js" */

/** @typedef {[number, number]} Pair An x and a y, in data units or in pixels. */

export class Scale {
  /** @param {Axis} axis @param {number} from Pixel of the low end. @param {number} to Pixel of the high end. */
  constructor(axis, from, to) {
    this.axis = axis;
    this.from = from;
    this.log = axis.kind === "log";
    this.origin = this.transform(axis.low);
    this.pixelsPerUnit = (to - from) / (this.transform(axis.high) - this.origin);
  }

  /** @param {number} value */
  transform(value) {
    return this.log ? Math.log10(value) : value;
  }

  /** @param {number | null} value */
  pixel(value) {
    return value === null ? Number.NaN : this.from + (this.transform(value) - this.origin) * this.pixelsPerUnit;
  }

  /** Kept on the axis, and rounded to a fraction of a pixel so that links stay short. @param {number} pixel */
  value(pixel) {
    const transformed = this.origin + (pixel - this.from) / this.pixelsPerUnit;
    const decimals = Math.ceil(Math.log10(Math.abs(this.pixelsPerUnit))) + 1;
    const exact = this.log ? 10 ** transformed : transformed;
    const tidy = this.log || decimals < 0 || decimals > 100 ? exact : Number(exact.toFixed(decimals));
    return clamp(tidy, this.axis.low, this.axis.high);
  }
}

/** Roughly the longest tick label, in characters. @param {Axis} axis */
function tickLength({ low, high, kind, ticks }) {
  if (kind === "bare") return 0;
  if (ticks) return Math.max(...ticks.map(([, text]) => text.length));
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (kind === "log" || size >= 1e6 || size < 1e-3) return 7;
  const decimals = Math.max(0, Math.ceil(-Math.log10((high - low) / 5)));
  return Math.max(3, String(Math.floor(size)).length + (decimals ? decimals + 1 : 0));
}

/** The page sets the margins itself, which is what makes pointer positions exact. */
export class Plot {
  /**
   * @param {{x: Axis, y: Axis}} chart
   * @param {number} width
   * @param {number} height
   * @param {number} em Size of the labels; 0 for a chart without any.
   */
  constructor({ x, y }, width, height, em) {
    this.width = width;
    this.height = height;
    this.em = em;
    this.left = Math.round(em * ((y.title ? 1.6 : 0.2) + 0.55 * tickLength(y) + 0.5));
    this.right = width - Math.round(em * 0.8);
    this.top = Math.round(em * 0.5);
    this.bottom = height - Math.round(em * ((x.title ? 1.4 : 0.1) + (x.kind === "bare" ? 0.3 : 1.6)));
    this.x = new Scale(x, this.left, this.right);
    this.y = new Scale(y, this.bottom, this.top);
  }

  /** Where a place in data units is drawn. @param {number[]} place */
  pixelsOf([x, y]) {
    return this.inside(this.x.pixel(x), this.y.pixel(y));
  }

  /** The nearest place inside the axes. @param {number} x @param {number} y @returns {Pair} */
  inside(x, y) {
    return [clamp(x, this.left, this.right), clamp(y, this.top, this.bottom)];
  }
}
