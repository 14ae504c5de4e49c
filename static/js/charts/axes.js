/** On the page, Plotly draws what stands still: axes, grids and contours. */

import { element } from "../core/dom.js";
import { loadNow, loadWhenStill, plotly } from "./loading.js";
import { STANDOFF, sketch, titles } from "./sketch.js";

/** @import { Contours } from "../types.js" */
/** @import { Plot, Scale } from "./plot.js" */
/** @import { Theme } from "./theme.js" */

const CONFIG = { staticPlot: true, showSendToCloud: false };
/** Plotly takes longer than a frame to draw, so it waits until the axes have been still for this long. */
const STILL_MS = 300;
const AWAITING_CONTOURS = "The contour lines are loading…";

/** Plotly reads its labels as HTML. @param {string} text */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {Scale} scale @param {Theme} theme */
function axisLayout({ axis: { low, high }, log, ticks, rulesZero }, theme) {
  return {
    type: log ? "log" : "linear",
    range: log ? [Math.log10(low), Math.log10(high)] : [low, high],
    fixedrange: true,
    zeroline: rulesZero,
    gridcolor: theme.ink("grid"),
    zerolinecolor: theme.ink("rule"),
    showline: true,
    linecolor: theme.ink("rule"),
    ticks: "",
    ticklabelstandoff: STANDOFF,
    ticklabeloverflow: "allow",
    tickangle: 0,
    tickmode: "array",
    tickvals: ticks.map(([value]) => value),
    ticktext: ticks.map(([, label]) => escaped(label)),
  };
}

/** @param {Plot} plot @param {Theme} theme */
function layoutOf({ x, y, width, height, left, right, top, bottom, em }, theme) {
  return {
    width,
    height,
    margin: { l: left, r: width - right, t: top, b: height - bottom, pad: 0, autoexpand: false },
    font: { family: theme.font, size: em, color: theme.ink("soft") },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    xaxis: axisLayout(x, theme),
    yaxis: axisLayout(y, theme),
  };
}

/** @param {Contours} surface @param {Theme} theme */
function contours({ x, y, z, ink }, theme) {
  const colorscale = [ink, "paper"].map((name, end) => [end, theme.ink(name)]);
  const line = { color: theme.ink(ink), width: 1 };
  return { type: "contour", x, y, z, colorscale, line, opacity: 0.4, ncontours: 12, showscale: false };
}

export class Axes {
  root = element("div", { class: "axes", "aria-hidden": "true" });
  /** What Plotly draws in. It is on the page only while it is up to date. */
  #graph = element("div");
  #wanted = "";
  #timer = 0;

  /** @param {Plot} plot @param {Contours | null} surface @param {Theme} theme */
  show(plot, surface, theme) {
    const { x, y, width, height, em } = plot;
    const wanted = JSON.stringify([x.axis, y.axis, width, height, em, theme.ink("paper"), surface]);
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    const standIns = [sketch(plot, theme), ...(surface ? [element("p", {}, AWAITING_CONTOURS)] : [])];
    this.root.replaceChildren(titles(plot, theme), ...standIns);
    const takeOver = async () => {
      const library = await plotly;
      if (wanted !== this.#wanted) return;
      this.root.append(this.#graph);
      // Without a revision, Plotly fails to redraw the same contours at a new size.
      const layout = { ...layoutOf(plot, theme), datarevision: wanted };
      await library.react(this.#graph, surface ? [contours(surface, theme)] : [], layout, CONFIG);
      for (const standIn of standIns) standIn.remove();
    };
    clearTimeout(this.#timer);
    if (surface) {
      loadNow();
      takeOver();
    } else {
      loadWhenStill();
      this.#timer = setTimeout(takeOver, STILL_MS);
    }
  }

  remove() {
    this.#wanted = "";
    window.Plotly?.purge(this.#graph);
  }
}
