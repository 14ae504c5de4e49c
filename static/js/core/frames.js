/** Asks for pictures. During a drag they come as frames, which app/charts/frame.py describes. */

import { postScene } from "./scene-requests.js";

/** @import { Frame, Picture, Scene, Sent } from "../types.js" */

const MOST_KNOWN = 200;
const ARRAY_FIELDS = ["x", "y", "z", "x2", "y2", "ids", "size"];

/** The arrays that a frame brings, by key. @param {Frame} frame */
function arraysIn({ rounded, moves, exact }) {
  const arrays = new Map(Object.entries(exact));
  let [index, count] = [0, 0];
  for (const [key, [power, log], [length, rowLength]] of rounded) {
    const step = 2 ** power;
    const next = () => {
      count += moves[index++];
      return log ? 2 ** (count * step) : count * step;
    };
    /** @type {() => number | number[]} */
    const item = rowLength ? () => Array.from({ length: rowLength }, next) : next;
    arrays.set(key, Array.from({ length }, item));
  }
  return arrays;
}

export class Frames {
  /** @type {Map<string, unknown>} The arrays of the latest frame, by key. */
  #arrays = new Map();

  /** @param {string} page @param {Scene} scene @param {Sent<"POST", `views/${string}`>["held"]} held @returns {Promise<Picture>} */
  async ask(page, scene, held) {
    const earlier = this.#arrays;
    const known = held ? [...earlier.keys()].slice(0, MOST_KNOWN) : undefined;
    const reply = await postScene(`views/${page}`, scene, { held, known });
    return "moves" in reply ? this.#pictureIn(reply, earlier) : reply;
  }

  /** @param {Frame} frame @param {Map<string, unknown>} earlier */
  #pictureIn(frame, earlier) {
    const picture = /** @type {Picture} */ (frame.picture);
    /** @type {Record<string, unknown>[]} */
    const parts = picture.charts.flatMap(({ marks, surface }) => (surface ? [...marks, surface] : marks));
    const arrays = arraysIn(frame);
    this.#arrays = new Map();
    for (const part of parts) {
      for (const field of ARRAY_FIELDS) {
        const key = part[field];
        if (typeof key !== "string") continue;
        part[field] = earlier.get(key) ?? arrays.get(key);
        this.#arrays.set(key, part[field]);
      }
    }
    return picture;
  }
}
