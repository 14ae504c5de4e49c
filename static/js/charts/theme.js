/** The colours and weights that the style sheets give to charts. */

export class Theme {
  /** @type {Map<string, string>} */ #inks = new Map();

  /** @param {Element} root */
  constructor(root) {
    this.style = getComputedStyle(root);
    this.em = Number.parseFloat(this.style.fontSize);
    this.font = this.style.fontFamily;
    /** Multiplies every stroke and point: heavier on a projector. */
    this.weight = Number(this.style.getPropertyValue("--weight"));
  }

  /** @param {string} name @returns {string} As #rrggbb. */
  ink(name) {
    if (!this.#inks.has(name)) this.#inks.set(name, this.style.getPropertyValue(`--${name}`).trim());
    return /** @type {string} */ (this.#inks.get(name));
  }
}
