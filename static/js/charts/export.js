/** The figure as a file: Plotly's axes with the marks written over them as SVG. */

import { all, one } from "../core/dom.js";
import { escaped } from "./axes.js";
import { SWATCH, swatchPlot } from "./legend.js";
import { paintMarks } from "./marks.js";

/** @import { Mark } from "../types.js" */
/** @import { Figure } from "./figure.js" */
/** @import { Halo, Paint, Pen } from "./pen.js" */
/** @import { Plot } from "./plot.js" */

const MARGIN = 16;
const PNG_ZOOM = 2;

/** @param {number} pixels */
const short = (pixels) => Number(pixels.toFixed(2));

/** @implements {Pen} */
class SvgPen {
  /** @type {string[]} */ parts = [];
  #paint = "";

  /** @param {Paint} paint */
  use({ colour, fill, stroke, width, dash }) {
    this.#paint = `fill="${colour}" fill-opacity="${short(fill)}" stroke="${colour}" stroke-opacity="${short(stroke)}"`;
    this.#paint += ` stroke-width="${width}" stroke-dasharray="${dash.join(" ") || "none"}"`;
  }

  /** @param {number[]} corners */
  path(corners) {
    this.parts.push(`<polyline points="${corners.map(short).join(" ")}" ${this.#paint}/>`);
  }

  /** @param {number} x @param {number} y @param {number} radius */
  dot(x, y, radius) {
    this.parts.push(`<circle cx="${short(x)}" cy="${short(y)}" r="${short(radius)}" ${this.#paint}/>`);
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  box(x, y, width, height) {
    this.parts.push(
      `<path d="M${short(x)} ${short(y)}h${short(width)}v${short(height)}h${short(-width)}z" ${this.#paint}/>`,
    );
  }

  /** @param {number} x @param {number} y @param {string} text @param {string} font @param {Halo} [halo] */
  text(x, y, text, font, halo) {
    let style = `font:${font.replaceAll('"', "'")};dominant-baseline:central`;
    if (halo) style += `;paint-order:stroke;stroke:${halo.colour};stroke-width:${short(halo.width)}px`;
    this.parts.push(`<text x="${short(x)}" y="${short(y)}" style="${style}" ${this.#paint}>${escaped(text)}</text>`);
  }
}

/** @param {Mark[]} marks @param {Plot} plot @param {Figure} figure */
function marksAsSvg(marks, plot, { theme }) {
  const pen = new SvgPen();
  paintMarks(marks, { pen, plot, theme });
  const [x, y, width, height] = [plot.left, plot.top, plot.right - plot.left, plot.bottom - plot.top];
  const frame = `x="${x}" y="${y}" width="${width}" height="${height}" viewBox="${x} ${y} ${width} ${height}"`;
  return `<svg ${frame} stroke-linecap="round" stroke-linejoin="round">${pen.parts.join("")}</svg>`;
}

/** Everything goes where the page has put it. @param {Figure} figure */
async function figureAsSvg(figure) {
  const { theme } = figure;
  const whole = figure.root.getBoundingClientRect();
  /** @param {Element} part @param {string} content */
  const placed = (part, content) => {
    const { left, top } = part.getBoundingClientRect();
    return `<g transform="translate(${short(left - whole.left + MARGIN)} ${short(top - whole.top + MARGIN)})">${content}</g>`;
  };
  /** @param {HTMLElement} part @param {number} indent */
  const label = (part, indent) => {
    const { fontSize, fontWeight } = getComputedStyle(part);
    const pen = new SvgPen();
    pen.use({ colour: theme.ink("text"), fill: 1, stroke: 0, width: 0, dash: [] });
    pen.text(indent, part.offsetHeight / 2, part.textContent ?? "", `${fontWeight} ${fontSize} ${theme.font}`);
    // The reader's font may be wider than ours.
    return placed(
      part,
      pen.parts[0].replace("<text", `<text textLength="${widthOfText(part)}" lengthAdjust="spacingAndGlyphs"`),
    );
  };

  const parts = [];
  for (const { spec, plot, isDrawn, axes, area, title, legend } of figure.charts.values()) {
    if (!isDrawn) continue;
    parts.push(placed(area, (await axes.svg(plot, theme)) + marksAsSvg(spec.marks, plot, figure)), label(title, 0));
    legend.samples.forEach((sample, index) => {
      const entry = all("li", legend.root)[index];
      parts.push(
        placed(one("canvas", entry), marksAsSvg([sample], swatchPlot, figure)),
        label(entry, SWATCH.width + 4),
      );
    });
  }
  const size = `width="${Math.ceil(whole.width) + 2 * MARGIN}" height="${Math.ceil(whole.height) + 2 * MARGIN}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect ${size} fill="${theme.ink("paper")}"/>${parts.join("")}</svg>`;
}

/** @param {Element} part */
function widthOfText({ lastChild }) {
  const range = document.createRange();
  if (lastChild) range.selectNode(lastChild);
  return short(range.getBoundingClientRect().width);
}

/** @param {Figure} figure @param {string} format "svg" or "png". @returns {Promise<Blob>} */
export async function pictureFile(figure, format) {
  const svg = new Blob([await figureAsSvg(figure)], { type: "image/svg+xml" });
  if (format === "svg") return svg;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_ZOOM, image.height * PNG_ZOOM);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
