/** A Plotly figure from the server as a file. Plotly draws it here, so the server needs no browser. */

import { loadNow, PLOTLY_ADDRESS, plotly } from "../charts/loading.js";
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

/** @param {PlotlyFigure} figure @param {"svg" | "png"} format @returns {Promise<Blob>} */
export async function imageOf(figure, format) {
  loadNow();
  const { width, height } = figure.layout;
  const options = { format, width, height, scale: format === "png" ? PNG_SCALE : 1, imageDataOnly: true };
  const image = await (await plotly).toImage(structuredClone(figure), options);
  if (format === "svg") return new Blob([image], { type: "image/svg+xml" });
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
