/** The one module that touches Plotly, which draws what stands still: axes, grids and contours. */

import { element } from "../core/dom.js";
import { ROOT } from "../core/server.js";

/** @import { Axis, Contours, Plotly } from "../types.js" */
/** @import { Plot } from "./plot.js" */
/** @import { Theme } from "./theme.js" */

const CONFIG = { staticPlot: true, showSendToCloud: false };

/** @type {Promise<Plotly> | undefined} */
let loading;

/** Plotly is large, so it is fetched only after the text and the marks are on screen. */
function plotly() {
  loading ??= new Promise((resolve) => {
    function load() {
      const script = element("script", { src: new URL(document.body.dataset.plotly ?? "", ROOT).href });
      script.onload = () => resolve(window.Plotly);
      script.onerror = () => setTimeout(load, 2000);
      document.head.append(script);
    }
    requestAnimationFrame(() => setTimeout(load));
  });
  return loading;
}

/** Plotly reads its labels as HTML. @param {string} text */
export const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {Axis} axis @param {number} pixels @param {number} spacing Between ticks, in ems. @param {Theme} theme */
function axisLayout({ low, high, kind, ticks }, pixels, spacing, theme) {
  const bare = kind === "bare";
  return {
    type: kind === "log" ? "log" : "linear",
    range: kind === "log" ? [Math.log10(low), Math.log10(high)] : [low, high],
    fixedrange: true,
    showticklabels: !bare,
    showgrid: !bare,
    zeroline: !bare && !ticks,
    gridcolor: theme.ink("grid"),
    zerolinecolor: theme.ink("rule"),
    showline: true,
    linecolor: theme.ink("rule"),
    ticks: "",
    ticklabelstandoff: 3,
    tickangle: 0,
    exponentformat: "power",
    minexponent: 5,
    minorloglabels: "complete",
    nticks: Math.min(9, Math.max(5, Math.round(pixels / (spacing * theme.em)) + 1)),
    ...(ticks && { tickvals: ticks.map(([value]) => value), ticktext: ticks.map(([, text]) => escaped(text)) }),
  };
}

/** Titles are placed by hand, because Plotly's own move with the tick labels. @param {Plot} plot */
function titles({ x, y, left, right, top, bottom, height, em }) {
  /** @param {string} text @param {number} pixels */
  const fitted = (text, pixels) => {
    const room = Math.floor(pixels / (0.46 * em));
    return escaped(text.length > room ? `${text.slice(0, room - 1)}…` : text);
  };
  const common = { showarrow: false, xref: "paper", yref: "paper", borderpad: 0 };
  return [
    { ...common, text: fitted(x.axis.title, right - left), x: 0.5, y: 0, yanchor: "bottom", yshift: bottom - height },
    { ...common, text: fitted(y.axis.title, height), x: 0, y: 0.5, xanchor: "left", xshift: -left, textangle: -90 },
  ].filter(({ text }) => text && bottom > top);
}

/** @param {Contours} surface @param {Theme} theme */
function contours({ x, y, z, ink }, theme) {
  const colorscale = [ink, "paper"].map((name, end) => [end, theme.ink(name)]);
  const line = { color: theme.ink(ink), width: 1 };
  return { type: "contour", x, y, z, colorscale, line, opacity: 0.4, ncontours: 12, showscale: false };
}

export class Axes {
  root = element("div", { class: "axes", "aria-hidden": "true" });
  #drawn = "";
  #removed = false;
  /** @type {Promise<unknown>} Settles once what was last asked for is on screen. */
  ready = Promise.resolve();

  /** @param {Plot} plot @param {Contours | null} surface @param {Theme} theme */
  show(plot, surface, theme) {
    const { x, y, width, height, left, right, top, bottom, em } = plot;
    const wanted = JSON.stringify([x.axis, y.axis, width, height, em, theme.ink("paper"), surface]);
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    const layout = {
      width,
      height,
      margin: { l: left, r: width - right, t: top, b: height - bottom, pad: 0, autoexpand: false },
      font: { family: theme.font, size: em, color: theme.ink("soft") },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      xaxis: axisLayout(x.axis, right - left, 6, theme),
      yaxis: axisLayout(y.axis, bottom - top, 3.5, theme),
      annotations: titles(plot),
      // Without this, Plotly fails to redraw the same contours at a new size.
      datarevision: wanted,
    };
    this.ready = plotly().then((library) => {
      if (wanted !== this.#drawn || this.#removed) return;
      return library.react(this.root, surface ? [contours(surface, theme)] : [], layout, CONFIG);
    });
  }

  /** @returns {Promise<string>} */
  async svg() {
    await this.ready;
    const address = await (await plotly()).toImage(this.root, { format: "svg", width: null, height: null });
    return decodeURIComponent(address.slice(address.indexOf(",") + 1));
  }

  remove() {
    this.#removed = true;
    loading?.then((library) => library.purge(this.root));
  }
}
