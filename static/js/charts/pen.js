/** Paints on a canvas. */

/**
 * @typedef {object} Paint
 * @property {string} colour
 * @property {number} fill Opacity of the inside.
 * @property {number} stroke Opacity of the outline.
 * @property {number} width
 * @property {number[]} dash
 */

/** @typedef {{colour: string, width: number}} Halo An outline that hides whatever would cross a text. */

/** @param {string} colour As #rrggbb. @param {number} opacity */
const tinted = (colour, opacity) => colour + `0${Math.round(255 * opacity).toString(16)}`.slice(-2);

export class CanvasPen {
  /** Clears the canvas and clips to the axes. @param {HTMLCanvasElement} canvas @param {import("./plot.js").Plot} plot */
  constructor(canvas, { width, height, left, right, top, bottom }) {
    const ratio = Math.min(2, devicePixelRatio);
    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    // Restoring drops the last picture's clip and scale. `reset` would too, but Safari lacks it before 17.2.
    context.restore();
    context.save();
    context.clearRect(0, 0, size.width, size.height);
    context.beginPath();
    context.scale(ratio, ratio);
    context.lineJoin = context.lineCap = "round";
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    this.context = context;
    this.fills = false;
    this.strokes = false;
    this.strokeOpacity = 1;
  }

  /** @param {Paint} paint */
  use({ colour, fill, stroke, width, dash }) {
    this.strokeOpacity = stroke;
    this.fills = fill > 0;
    this.strokes = stroke > 0 && width > 0;
    Object.assign(this.context, {
      fillStyle: tinted(colour, fill),
      strokeStyle: tinted(colour, stroke),
      lineWidth: width,
    });
    this.context.setLineDash(dash);
  }

  #finish() {
    if (this.fills) this.context.fill();
    if (this.strokes) this.context.stroke();
  }

  /** @param {number[]} corners x, y, x, y, … */
  path(corners) {
    this.context.beginPath();
    for (let i = 0; i < corners.length; i += 2) this.context.lineTo(corners[i], corners[i + 1]);
    this.#finish();
  }

  /** @param {number} x @param {number} y @param {number} radius */
  dot(x, y, radius) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#finish();
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  box(x, y, width, height) {
    if (this.fills) this.context.fillRect(x, y, width, height);
    if (this.strokes) this.context.strokeRect(x, y, width, height);
  }

  /** Starts at x, centred on y. @param {number} x @param {number} y @param {string} text @param {string} font @param {Halo} halo */
  text(x, y, text, font, halo) {
    const strokeStyle = tinted(halo.colour, this.strokeOpacity);
    Object.assign(this.context, { font, textBaseline: "middle", strokeStyle, lineWidth: halo.width });
    this.context.strokeText(text, x, y);
    this.context.fillText(text, x, y);
  }
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} text @param {string} font */
export function textWidth(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}
