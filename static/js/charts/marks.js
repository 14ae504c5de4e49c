/** Paints the marks that app/charts/chart.py describes. */

import { clamp } from "../core/numbers.js";
import { textWidth } from "./pen.js";

/** @import { Mark, MarkOf } from "../types.js" */
/** @import { Paint, CanvasPen } from "./pen.js" */
/** @import { Pair, Plot } from "./plot.js" */
/** @import { Theme } from "./theme.js" */
/** @typedef {MarkOf<"points">["x"]} Coordinates */
/** @typedef {MarkOf<"line">["x"]} Curves One curve's coordinates, or a row of them for each of several. */
/** @typedef {{pen: CanvasPen, plot: Plot, theme: Theme, paint: Paint, crowd: number, skip?: number | null}} PaintContext */

/** Stroke width and fill opacity of each kind, where the mark gives none. */
const USUAL = {
  line: [2, 0],
  shape: [1.5, 0.13],
  band: [2, 0.13],
  segments: [1.5, 0],
  bars: [0, 0.55],
  squares: [0.75, 0.12],
  points: [0, 0.9],
  text: [0, 1],
};
const DASHES = { dash: [3.5, 3], dot: [0.1, 2.4], dashdot: [3.5, 2.4, 0.1, 2.4], longdash: [7, 3] };
const DIMMED = 0.18;
/** Wide enough to close the gaps between letters and words. */
const HALO_EMS = 0.45;
/** Browsers drop or crawl over paths with coordinates far beyond the screen. */
const FAR = 1e5;

/** Repeats corners evenly round a circle. @param {number} times @param {number} start In turns. @param {number[][]} corners */
const around = (times, start, ...corners) =>
  Array.from({ length: times + 1 }, (_, i) => 2 * Math.PI * (start + i / times)).flatMap((angle, i) =>
    corners
      .slice(0, i < times ? undefined : 1)
      .flatMap(([x, y]) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)]),
  );
const ARM = [
  [1.35, -0.36],
  [1.35, 0.36],
  [0.36, 0.36],
];
/** @type {Record<string, number[] | undefined>} The corners of each symbol that covers about as much as a dot of radius 1. */
const OUTLINES = {
  diamond: around(4, 0, [1.4, 0]),
  square: around(4, 1 / 8, [1.25, 0]),
  triangle: around(3, -1 / 4, [1.45, 0]),
  wedge: around(3, 1 / 4, [1.45, 0]),
  star: around(5, -1 / 4, [1.6, 0], [0.55, 0.4]),
  plus: around(4, 0, ...ARM),
  cross: around(4, 1 / 8, ...ARM),
};

/** A single number stands for itself at every index. @param {Coordinates} values @param {number} index */
const at = (values, index) => (Array.isArray(values) ? values[index] : values);

/** @param {...Coordinates} columns */
const lengthOf = (...columns) => columns.find(Array.isArray)?.length ?? 1;

/** The marks whose points can be found by id. @param {Mark[]} marks */
export const withIds = (marks) =>
  marks.flatMap((mark) => (mark.kind === "points" && mark.ids ? { ...mark, ids: mark.ids } : []));

/** One point of a mark, in data units. @param {MarkOf<"points">} mark @param {number} index @returns {Pair} */
export const pointAt = ({ x, y }, index) => [at(x, index) ?? Number.NaN, at(y, index) ?? Number.NaN];

/** @param {Curves} values @returns {values is (number | null)[][]} */
const hasRows = (values) => Array.isArray(values) && Array.isArray(values[0]);

/** Unbroken runs of corners, in pixels. @param {Plot} plot @param {Curves} x @param {Curves} y @returns {number[][]} */
function runs(plot, x, y) {
  if (hasRows(x)) return x.flatMap((row, i) => runs(plot, row, hasRows(y) ? y[i] : y));
  if (hasRows(y)) return y.flatMap((row) => runs(plot, x, row));
  /** @type {number[][]} */
  const found = [[]];
  for (let i = 0, count = lengthOf(x, y); i < count; i++) {
    const across = plot.x.pixel(at(x, i));
    const down = plot.y.pixel(at(y, i));
    if (Number.isNaN(across + down)) found.push([]);
    else found[found.length - 1].push(clamp(across, -FAR, FAR), clamp(down, -FAR, FAR));
  }
  return found.filter((run) => run.length > 2);
}

/**
 * @param {{x: Coordinates, y: Coordinates, x2?: Coordinates, y2: Coordinates}} mark @param {Plot} plot
 * @param {(x: number, y: number, x2: number, y2: number) => void} draw
 */
function eachPair({ x, y, x2 = x, y2 }, plot, draw) {
  for (let i = 0, count = lengthOf(x, y, x2, y2); i < count; i++) {
    const ends = [plot.x.pixel(at(x, i)), plot.y.pixel(at(y, i)), plot.x.pixel(at(x2, i)), plot.y.pixel(at(y2, i))];
    const [a, b, c, d] = ends.map((end) => clamp(end, -FAR, FAR));
    if (!Number.isNaN(a + b + c + d)) draw(a, b, c, d);
  }
}

/** Three corners, with the tip at (x, y). @param {number} x @param {number} y @param {number} angle @param {number} size */
function arrowhead(x, y, angle, size) {
  /** @param {number} turn */
  const barb = (turn) => [x - size * Math.cos(angle + turn), y - size * Math.sin(angle + turn)];
  return [...barb(0.5), x, y, ...barb(-0.5)];
}

/** @param {{x: Curves, y: Curves}} mark @param {PaintContext} context */
function curves({ x, y }, { pen, plot }) {
  for (const run of runs(plot, x, y)) pen.path(run);
}

/** @param {MarkOf<"points">} mark @param {PaintContext} context */
function points({ x, y, ids, size, symbol }, { pen, plot, theme, paint, crowd, skip }) {
  const count = lengthOf(x, y);
  const outline = OUTLINES[symbol];
  // The rows of one table have one size, however they are split into groups. A point of the user's own stands out.
  const isRow = ids && ids[0] >= 0;
  const among = isRow ? crowd : count;
  const usual = symbol === "diamond" && !isRow ? 5 : clamp(10 / among ** 0.24, outline ? 2 : 1.6, 5);
  const crowded = among > 300;
  const fill = paint.fill * (crowded ? 0.6 : 1);
  const ring = { ...paint, fill: 0, width: paint.width || 2 * theme.weight };
  pen.use(symbol === "ring" ? ring : { ...paint, fill });
  // Among many points, one that lands on a pixel already drawn is skipped, to save time.
  const taken = crowded ? new Set() : null;
  for (let i = 0; i < count; i++) {
    const trueX = plot.x.pixel(at(x, i));
    const trueY = plot.y.pixel(at(y, i));
    if (Number.isNaN(trueX + trueY) || (ids && ids[i] === skip)) continue;
    const across = clamp(trueX, plot.left, plot.right);
    const down = clamp(trueY, plot.top, plot.bottom);
    const isBeyond = Math.abs(across - trueX) + Math.abs(down - trueY) > 0.5;
    if (isBeyond && plot.zoomed) continue;
    if (taken?.size === taken?.add((across << 13) | down).size && taken) continue;
    const r = (at(size, i) ?? usual) * theme.weight;
    if (isBeyond) {
      pen.path(arrowhead(across, down, Math.atan2(trueY - down, trueX - across), 2.6 * Math.max(r, 3)));
    } else if (symbol === "tick") {
      pen.box(across - 0.75 * theme.weight, down - 6, 1.5 * theme.weight, 12);
    } else if (outline) {
      pen.path(outline.map((offset, axis) => (axis % 2 ? down : across) + r * offset));
    } else if (r < 2) {
      pen.box(across - 0.85 * r, down - 0.85 * r, 1.7 * r, 1.7 * r);
    } else {
      pen.dot(across, down, r);
    }
  }
}

/** @type {{[Kind in Mark["kind"]]: (mark: MarkOf<Kind>, context: PaintContext) => void}} */
const PAINTERS = {
  line: curves,
  shape: curves,
  points,

  band({ x, y, y2 }, context) {
    const { pen, plot, paint } = context;
    /** @param {Coordinates} values */
    const spread = (values) => x.map((_, i) => at(values, i));
    pen.use({ ...paint, width: 0 });
    pen.path(runs(plot, [...x, ...[...x].reverse()], [...spread(y), ...spread(y2).reverse()]).flat());
    pen.use({ ...paint, fill: 0 });
    curves({ x, y }, context);
  },

  segments(mark, { pen, plot, theme }) {
    eachPair(mark, plot, (x, y, x2, y2) => {
      pen.path([x, y, x2, y2]);
      const size = Math.min(8 * theme.weight, Math.hypot(x2 - x, y2 - y));
      if (mark.arrows) pen.path(arrowhead(x2, y2, Math.atan2(y2 - y, x2 - x), size));
    });
  },

  bars(mark, { pen, plot }) {
    eachPair(mark, plot, (x, y, x2, y2) => {
      const gap = Math.abs(x2 - x) > 4 ? 0.5 : 0;
      pen.box(Math.min(x, x2) + gap, Math.min(y, y2), Math.abs(x2 - x) - 2 * gap, Math.abs(y2 - y));
    });
  },

  squares(mark, { pen, plot }) {
    eachPair(mark, plot, (x, y, _, y2) => {
      const side = Math.abs(y2 - y);
      // Away from a rising line, unless that would cut the square off.
      const leftwards = y < y2 ? x - side >= plot.left : x + side > plot.right;
      pen.box(leftwards ? x - side : x, Math.min(y, y2), side, side);
    });
  },

  text({ x, y, text, anchor, offset }, { pen, plot, theme }) {
    const { em } = plot;
    if (!em || x === null || y === null || !plot.shows([x, y])) return;
    const fullWidth = textWidth(text, `600 ${em}px ${theme.font}`);
    const width = Math.min(fullWidth, plot.right - plot.left - 6);
    const font = `600 ${width < fullWidth ? (em * width) / fullWidth : em}px ${theme.font}`;
    const start = plot.x.pixel(x) + offset[0] * em - { start: 0, middle: width / 2, end: width }[anchor];
    const middle = clamp(plot.y.pixel(y) - offset[1] * em, plot.top + 0.7 * em, plot.bottom - 0.7 * em);
    pen.text(clamp(start, plot.left + 3, plot.right - width - 3), middle, text, font, {
      colour: theme.ink("paper"),
      width: HALO_EMS * em,
    });
  },
};

/** @template {Mark["kind"]} Kind @param {Kind} kind @param {MarkOf<Kind>} mark @param {PaintContext} context */
const paintMark = (kind, mark, context) => PAINTERS[kind](mark, context);

/** @param {Mark} mark @param {Theme} theme @param {number} [strength] @returns {Paint} */
function paintOf(mark, theme, strength = 1) {
  const [usualWidth, usualFill] = USUAL[mark.kind];
  const opacity = (mark.opacity ?? 1) * strength;
  const width = (mark.width ?? usualWidth) * theme.weight;
  return {
    colour: theme.ink(mark.ink ?? "data"),
    fill: (mark.fill ?? usualFill) * opacity,
    stroke: mark.kind === "squares" ? 0.7 * opacity : opacity,
    width,
    dash: (mark.dash ? DASHES[mark.dash] : []).map((length) => length * Math.max(width, 1.5)),
  };
}

/**
 * @param {Mark[]} marks
 * @param {Omit<PaintContext, "paint" | "crowd">} context
 * @param {string | null} [highlighted] An ink to bring forward.
 */
export function paintMarks(marks, context, highlighted) {
  const crowd = withIds(marks).reduce((sum, { ids }) => sum + ids.length, 0);
  for (const mark of marks.toSorted((a, b) => Number(a.kind === "text") - Number(b.kind === "text"))) {
    const paint = paintOf(mark, context.theme, highlighted && mark.ink !== highlighted ? DIMMED : 1);
    context.pen.use(paint);
    paintMark(mark.kind, mark, { ...context, paint, crowd });
  }
}
