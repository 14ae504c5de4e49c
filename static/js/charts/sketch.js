/** Plain SVG axes. They stand in for Plotly's, pixel for pixel, until it has arrived and while the axes move. */

/** @import { Plot } from "./plot.js" */
/** @import { Theme } from "./theme.js" */

/** Pixels between an axis and its labels. */
export const STANDOFF = 3;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {Plot} plot @param {Theme} theme @param {...Node} parts */
function sheet({ width, height, em }, theme, ...parts) {
  const style = `font: ${em}px ${theme.font}; fill: ${theme.ink("soft")}; text-anchor: middle; white-space: pre`;
  return drawn("svg", { width, height, style }, ...parts);
}

/** The class names are Plotly's, so that one selector finds a label in either. @param {Plot} plot @param {Theme} theme */
export function sketch(plot, theme) {
  const { x, y, left, right, top, bottom, em } = plot;
  /** @param {string[]} lines @param {string} ink */
  const ruled = (lines, ink) =>
    drawn("path", { d: lines.join(""), stroke: theme.ink(ink), "shape-rendering": "crispEdges" });
  /** @param {number} value */
  const upright = (value) => `M${x.pixel(value)} ${top}V${bottom}`;
  /** @param {number} value */
  const level = (value) => `M${left} ${y.pixel(value)}H${right}`;
  /** @param {string} kind @param {string} label @param {Record<string, string | number>} place */
  const tick = (kind, label, place) => drawn("g", { class: kind }, drawn("text", place, label));
  const gap = 1 + STANDOFF + 0.2 * em;
  return sheet(
    plot,
    theme,
    ruled([...x.ticks.map(([value]) => upright(value)), ...y.ticks.map(([value]) => level(value))], "grid"),
    ruled([x.rulesZero ? upright(0) : "", y.rulesZero ? level(0) : ""], "rule"),
    ruled([`M${left - 0.5} ${top}V${bottom}M${left - 1} ${bottom + 0.5}H${right}`], "rule"),
    ...x.ticks.map(([value, label]) => tick("xtick", label, { x: x.pixel(value), y: bottom + gap + em })),
    ...y.ticks.map(([value, label]) =>
      tick("ytick", label, { x: left - gap, y: y.pixel(value) + 0.35 * em, "text-anchor": "end" }),
    ),
  );
}

/** Always drawn here, because Plotly's own titles move with the tick labels. @param {Plot} plot @param {Theme} theme */
export function titles(plot, theme) {
  const { x, y, height, left, right, top, bottom, em } = plot;
  const places = [
    [x.title, `translate(${(left + right) / 2} ${height - 0.4 * em})`],
    [y.title, `translate(${em} ${(top + bottom) / 2}) rotate(-90)`],
  ].filter(([title]) => title);
  return sheet(
    plot,
    theme,
    ...places.map(([title, transform]) => drawn("text", { class: "axis-title", transform }, title)),
  );
}
