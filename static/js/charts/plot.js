/** The mapping between a chart's data and its pixels. */

import { clamp } from "../core/numbers.js";
import { DIGIT_WIDTH, longestLabel, ticksOf } from "./ticks.js";

/** @import { Axis } from "../types.js" */

/** @typedef {[number, number]} Pair An x and a y, in data units or in pixels. */

/** In ems, on average. */
const LETTER_WIDTH = 0.46;

export class Scale {
  /** @type {import("./ticks.js").Tick[]} */ ticks = [];
  title = "";

  /** @param {Axis} axis @param {number} from Pixel of the low end. @param {number} to Pixel of the high end. */
  constructor(axis, from, to) {
    this.axis = axis;
    this.from = from;
    this.to = to;
    this.rulesZero = axis.kind === "linear" && !axis.ticks && axis.low < 0 && axis.high > 0;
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

  /** @param {number} pixel */
  exactValue(pixel) {
    const transformed = this.origin + (pixel - this.from) / this.pixelsPerUnit;
    return this.log ? 10 ** transformed : transformed;
  }

  /** Kept on the axis, and rounded to a fraction of a pixel so that links stay short. @param {number} pixel */
  value(pixel) {
    const decimals = Math.ceil(Math.log10(Math.abs(this.pixelsPerUnit))) + 1;
    const exact = this.exactValue(pixel);
    const tidy = this.log || decimals < 0 || decimals > 100 ? exact : Number(exact.toFixed(decimals));
    return clamp(tidy, this.axis.low, this.axis.high);
  }
}

/** Cut short to fit. @param {string} text @param {number} most In characters. */
export const shortened = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

/** The page sets the margins itself, which is what makes pointer positions exact. */
export class Plot {
  /**
   * @param {{x: Axis, y: Axis, zoomed?: boolean}} chart
   * @param {number} width
   * @param {number} height
   * @param {number} em Size of the labels; 0 for a chart without any.
   */
  constructor({ x, y, zoomed = false }, width, height, em) {
    this.width = width;
    this.height = height;
    this.em = em;
    this.zoomed = zoomed;
    this.right = width - Math.round(em * 0.8);
    this.top = Math.round(em * 0.5);
    this.bottom = height - Math.round(em * ((x.title ? 1.4 : 0.1) + (x.kind === "bare" ? 0.3 : 1.6)));
    this.y = new Scale(y, this.bottom, this.top);
    if (em) this.y.ticks = ticksOf(y, (this.bottom - this.top) / em, "y");
    // Room for three characters at least, so that most changes of scale leave the margin where it is.
    const characters = y.kind === "linear" && !y.ticks ? 3 : 0;
    this.left = Math.round(
      em * ((y.title ? 2.1 : 0.7) + DIGIT_WIDTH * Math.max(characters, longestLabel(this.y.ticks))),
    );
    this.x = new Scale(x, this.left, this.right);
    if (!em) return;
    this.x.ticks = ticksOf(x, (this.right - this.left) / em, "x").map(([value, label]) => {
      const room = Math.min(this.x.pixel(value), width - this.x.pixel(value));
      return [value, (label.length * LETTER_WIDTH * em) / 2 > room + 1 ? "" : label];
    });
    this.x.title = shortened(x.title, Math.floor((this.right - this.left) / (LETTER_WIDTH * em)));
    this.y.title = shortened(y.title, Math.floor(height / (LETTER_WIDTH * em)));
  }

  /** Whether something at a place in data units is drawn. A zoomed chart leaves out what is beyond its axes. @param {number[]} place */
  shows([x, y]) {
    return (
      !this.zoomed || (x >= this.x.axis.low && x <= this.x.axis.high && y >= this.y.axis.low && y <= this.y.axis.high)
    );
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
