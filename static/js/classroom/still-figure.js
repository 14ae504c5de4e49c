/** A figure that is only to look at, and that takes no space while it has no picture. */

import { Figure } from "../charts/figure.js";
import { element } from "../core/dom.js";
import { Store } from "../core/store.js";

/** @import { Picture, Scene } from "../types.js" */

export class StillFigure {
  /** @type {Figure | null} */ #figure = null;

  /** @param {string} style Its class. @param {string} label @param {AbortSignal} signal */
  constructor(style, label, signal) {
    this.root = element("div", { class: style, role: "group", "aria-label": label, hidden: "" });
    this.signal = signal;
  }

  /** @param {Pick<Picture, "layout" | "charts"> | null} [picture] */
  show(picture) {
    this.root.hidden = !picture;
    this.root.classList.toggle("figure", Boolean(picture));
    if (!picture) return this.#figure?.clear();
    // Nothing in it can be dragged, so it needs no scene.
    this.#figure ??= new Figure(this.root, new Store(/** @type {Scene} */ ({})), this.signal);
    this.#figure.show(picture);
  }
}
