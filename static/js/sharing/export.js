/** The dialog that saves the scene's charts as a figure. Its preview is the SVG file itself. */

import { loadNow } from "../charts/loading.js";
import { all, download, element, find, one, setText } from "../core/dom.js";
import { postScene } from "../core/scene-requests.js";
import { causeOf, withRetries } from "../core/server.js";
import { imageOf, pageOf } from "./figure-files.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { Sent } from "../types.js" */
/** @import { PlotlyFigure } from "./figure-files.js" */

/** @param {PlotlyFigure} figure */
async function previewOf(figure) {
  const svg = await (await imageOf(figure, "svg")).text();
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const image = element("img", { src, alt: "The figure as it will be saved" });
  await image.decode();
  return image;
}

export class Export {
  #latest = 0;
  /** @type {PlotlyFigure | null} The one in the preview. */ #figure = null;

  /** @param {Stage} stage */
  constructor(stage) {
    document.body.append(one("#share template").content);
    this.stage = stage;
    this.dialog = one("dialog#export");
    this.charts = one("select", this.dialog);
    this.status = one("[role=status]", this.dialog);
    this.buttons = all("button[data-format]", this.dialog);
    this.dialog.addEventListener("change", () => this.#preview());
    this.dialog.addEventListener("close", () => this.#setImage(null));
    for (const button of this.buttons) {
      // The second click of a double click would save a second copy.
      button.addEventListener("click", ({ detail }) => detail < 2 && this.#save(button.dataset.format ?? ""));
    }
  }

  open() {
    const chosen = this.charts.value;
    const specs = [...this.stage.figure.charts.values()].map(({ spec }) => spec);
    const each = specs.length > 1 ? specs.map(({ name, title }) => element("option", { value: name }, title)) : [];
    this.charts.replaceChildren(element("option", { value: "" }, "All the charts"), ...each);
    if (each.some(({ value }) => value === chosen)) this.charts.value = chosen;
    one("label:has(select)", this.dialog).hidden = !each.length;
    this.dialog.showModal();
    loadNow();
    this.#preview();
  }

  async #preview() {
    const mine = ++this.#latest;
    const isWanted = () => mine === this.#latest && this.dialog.open && this.dialog.isConnected;
    const { page, store } = this.stage;
    const form = new FormData(one("form", this.dialog));
    const options = /** @type {Sent<"POST", `views/${string}/figure`>} */ ({
      ...Object.fromEntries(form),
      chart: this.charts.value || null,
      caption: form.has("caption"),
    });
    this.#setFigure(null, "Drawing the figure…");
    try {
      const figure = await withRetries(
        () => postScene(`views/${page}/figure`, store.scene, options),
        isWanted,
        (message) => this.#setFigure(null, message),
      );
      if (!figure) return;
      const image = await previewOf(figure);
      if (!isWanted()) return;
      this.#setImage(image);
      this.#setFigure(figure, "");
    } catch (error) {
      if (!isWanted()) return;
      this.#setImage(null);
      this.#setFigure(null, `The figure could not be drawn. ${causeOf(error)}`);
    }
  }

  /** @param {PlotlyFigure | null} figure @param {string} message */
  #setFigure(figure, message) {
    this.#figure = figure;
    setText(this.status, message);
    for (const button of this.buttons) button.disabled = !figure;
  }

  /** @param {HTMLImageElement | null} image */
  #setImage(image) {
    find("img", this.dialog)?.remove();
    if (image) this.status.before(image);
  }

  /** @param {string} format */
  async #save(format) {
    const figure = this.#figure;
    if (!figure) return;
    const { page, store } = this.stage;
    const name = [page, store.scene.step, this.charts.value].filter(Boolean).join("-");
    try {
      const file = format === "png" || format === "svg" ? imageOf(figure, format) : pageOf(figure, document.title);
      download(await file, `${name}.${format}`);
      if (figure === this.#figure) setText(this.status, "");
    } catch (error) {
      setText(this.status, `The figure was not saved. ${causeOf(error)}`);
    }
  }
}
