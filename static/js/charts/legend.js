/** A chart's legend, with each swatch painted as its mark is. */

import { element } from "../core/dom.js";
import { paintMarks } from "./marks.js";
import { CanvasPen } from "./pen.js";
import { Plot, shortened } from "./plot.js";

/** @import { Axis, Mark, MarkOf } from "../types.js" */

const SWATCH = { width: 22, height: 14 };
/** A group's label is the user's own text, of any length. */
const LONGEST_LABEL = 50;

/** @type {Axis} */
const UNIT = { title: "", low: 0, high: 1, kind: "bare", ticks: null };
const swatchPlot = new Plot({ x: UNIT, y: UNIT }, SWATCH.width, SWATCH.height, 0);

/** @type {{[Kind in Mark["kind"]]?: Partial<MarkOf<Kind>>}} */
const SAMPLES = {
  line: { x: [0.05, 0.95], y: 0.5 },
  segments: { x: 0.5, y: 0.1, x2: 0.5, y2: 0.9, arrows: false },
  shape: { x: [0.05, 0.25, 0.4, 0.5, 0.6, 0.75, 0.95], y: [0.1, 0.25, 0.8, 0.92, 0.8, 0.25, 0.1] },
  band: { x: [0.1, 0.9], y: 0.85, y2: 0.1 },
  bars: { x: 0.2, y: 0.1, x2: 0.8, y2: 0.9 },
  squares: { x: 0.25, y: 0.1, y2: 0.9 },
  points: { x: 0.5, y: 0.5, ids: null, size: 4 },
};

/** A small stand-in for each labelled mark. @param {Mark[]} marks @returns {Mark[]} */
const samplesOf = (marks) =>
  marks.filter((mark) => mark.label && mark.kind in SAMPLES).map((mark) => Object.assign({}, mark, SAMPLES[mark.kind]));

export class Legend {
  root = element("ul", { class: "legend" });
  #drawn = "";

  /** @param {Mark[]} marks @param {import("./theme.js").Theme} theme */
  show(marks, theme) {
    const samples = samplesOf(marks);
    const wanted = JSON.stringify([samples, theme.ink("paper"), theme.weight]);
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    const entries = samples.map((sample) => {
      const canvas = element("canvas", { "aria-hidden": "true" });
      paintMarks([sample], { pen: new CanvasPen(canvas, swatchPlot), plot: swatchPlot, theme });
      return element("li", { "data-term": sample.ink ?? "data" }, canvas, shortened(sample.label ?? "", LONGEST_LABEL));
    });
    this.root.replaceChildren(...entries);
  }
}
