/** Holds the scene and its history. */

import { changed } from "./paths.js";

/** @import { Changes, Scene } from "./paths.js" */

const MAX_UNDO = 200;

/** Fires `change` at every new scene, and `settle` once the user lets go. */
export class Store extends EventTarget {
  /** @type {Scene[]} */ past = [];
  /** @type {Scene[]} */ future = [];
  /** @type {Scene | null} */ #beforeGesture = null;

  /** @param {Scene} scene */
  constructor(scene) {
    super();
    this.scene = scene;
    /** What Reset returns to. */
    this.opening = scene;
  }

  get inGesture() {
    return this.#beforeGesture !== null;
  }

  /** Everything from here to `end` is one step of undo. */
  begin() {
    this.#beforeGesture ??= this.scene;
  }

  end() {
    const before = this.#beforeGesture;
    this.#beforeGesture = null;
    if (!before || before === this.scene) return;
    this.past = [...this.past.slice(-MAX_UNDO), before];
    this.future = [];
    this.dispatchEvent(new Event("settle"));
  }

  /** @param {Changes} changes */
  set(changes) {
    this.replace(changed(this.scene, changes));
  }

  /** @param {Scene} scene */
  replace(scene) {
    if (scene === this.scene) return;
    const alone = !this.inGesture;
    this.begin();
    this.scene = scene;
    if (alone) this.end();
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    this.end();
    this.#travel(this.past, this.future);
  }

  redo() {
    this.end();
    this.#travel(this.future, this.past);
  }

  /** @param {Scene[]} from @param {Scene[]} to */
  #travel(from, to) {
    if (!from.length) return;
    to.push(this.scene);
    this.scene = /** @type {Scene} */ (from.pop());
    this.dispatchEvent(new Event("settle"));
    this.dispatchEvent(new Event("change"));
  }
}
