/** A Plotly figure from the server as a file. Plotly draws it here, so the server needs no browser. */

import { PLOTLY_ADDRESS, plotly } from "../charts/loading.js";
import { element } from "../core/dom.js";
import { Unavailable } from "../core/server.js";

/** @import { Reply } from "../types.js" */
/** @typedef {Reply<"POST", `views/${string}/figure`>} PlotlyFigure */

/** A wide figure then has 300 dots per inch when it is printed 26 cm across. */
const PNG_SCALE = 3;
const SAVED_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";
const SAVED_CONFIG = {
  showSendToCloud: false,
  displaylogo: false,
  doubleClick: "reset",
  modeBarButtons: [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
};

/**
 * Plotly shifts exponents and the later lines of a text with `dy`, which LibreOffice misreads: it prints the lines on
 * top of each other. So exponents become superscript characters, and each line becomes a text of its own.
 * @param {string} svg
 */
function withPlainTexts(svg) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml");
  for (const text of drawing.querySelectorAll("text:has(> tspan:not(.line))")) {
    const [base, exponent] = [...text.childNodes].map(({ textContent }) => textContent?.replace("\u200b", ""));
    text.textContent = base + (exponent ?? "").replace(/./g, (sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["−0123456789".indexOf(sign)]);
  }
  for (const text of drawing.querySelectorAll("text:has(> .line)")) {
    const em = Number(text.getAttribute("style")?.match(/font-size: ([\d.]+)px/)?.[1]);
    const lines = [...text.children].map((line) => {
      const copy = /** @type {Element} */ (text.cloneNode());
      const y = Number(line.getAttribute("y")) + em * Number.parseFloat(line.getAttribute("dy") ?? "0");
      copy.setAttribute("y", y.toFixed(2));
      copy.textContent = line.textContent;
      return copy;
    });
    text.replaceWith(...lines);
  }
  return new XMLSerializer().serializeToString(drawing);
}

/** Waits for Plotly, which the caller must load. @param {PlotlyFigure} figure @param {"svg" | "png"} format @returns {Promise<Blob>} */
export async function imageOf(figure, format) {
  const { width, height } = figure.layout;
  const options = { format, width, height, scale: format === "png" ? PNG_SCALE : 1, imageDataOnly: true };
  const image = await (await plotly).toImage(structuredClone(figure), options);
  if (format === "svg") return new Blob([withPlainTexts(image)], { type: "image/svg+xml" });
  return new Blob([Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0))], { type: "image/png" });
}

/** One file with Plotly inside it, whose policy forbids it any request. @param {PlotlyFigure} figure @param {string} title */
export async function pageOf(figure, title) {
  const reply = await fetch(PLOTLY_ADDRESS).catch(() => null);
  if (!reply?.ok) throw new Unavailable();
  const { width, paper_bgcolor: paper } = figure.layout;
  const plot = JSON.stringify({ ...figure, config: SAVED_CONFIG }).replaceAll("<", "\\u003c");
  const parts = [
    `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${SAVED_POLICY}">
<meta name="viewport" content="width=${width}">
${element("title", {}, title).outerHTML}
<body style="margin: 0; background: ${paper}">
<main id="figure" style="width: ${width}px; margin: auto"></main>
<script>`,
    await reply.blob(),
    `</script>
<script>Plotly.newPlot("figure", ${plot});</script>
`,
  ];
  return new Blob(parts, { type: "text/html" });
}
