/** Holds the scene and its undo history. */

import { changed } from "./paths.js";

/** @import { Changes, Scene } from "../types.js" */

/**
 * What one Undo brings back.
 * @typedef {object} State
 * @property {Scene} scene
 * @property {Scene} opening What Reset returns to.
 * @property {Record<string, Scene>} [steps] In a lesson, each step that the user changed, as they left it.
 * @property {State} [own] The user's own work, if this scene came from their teacher.
 */
/** @typedef {{past: State[], present: State, future: State[]}} SceneHistory */

const MAX_UNDO = 200;

/** Fires `change` at every new scene, and `settle` once the user lets go. */
export class Store extends EventTarget {
  /** @type {State[]} */ past = [];
  /** @type {State[]} */ future = [];
  /** @type {State | null} */ #beforeGesture = null;
  /** @type {State | null} The user's state, for as long as the teacher's scene is shown in its place. */
  #displaced = null;
  #untouched;
  /** @type {{changes: Changes, scripted?: boolean} | null} Where an animation that is under way will end. */
  destination = null;
  /** @type {Changes} What else changes when the user moves, adds or deletes a point. */
  withEveryEdit = {};

  /** @param {Scene} scene */
  constructor(scene) {
    super();
    /** @type {State} */
    this.present = this.#untouched = { scene, opening: scene };
  }

  get scene() {
    return this.present.scene;
  }

  get inGesture() {
    return this.#beforeGesture !== null;
  }

  /** Whether the scene is the teacher's, and the user has not changed it. */
  get isBorrowed() {
    return this.#displaced !== null;
  }

  /** Everything from here to `end` is one step of undo. */
  begin() {
    this.#beforeGesture ??= this.present;
  }

  end() {
    const before = this.#beforeGesture;
    this.#beforeGesture = this.destination = null;
    if (!before || before === this.present) return;
    this.#remember(before);
    this.#fire("settle");
  }

  /** Ends a gesture, and jumps to the end of any animation. */
  finish() {
    if (this.destination) this.set(this.destination.changes, this.destination.scripted);
    this.end();
  }

  /** @param {Changes} changes @param {boolean} [scripted] True if a lesson makes the change, not the user. */
  set(changes, scripted) {
    const isEdit = !scripted && Object.keys(changes).some((path) => path.startsWith("edits."));
    this.replace(changed(this.scene, isEdit ? { ...this.withEveryEdit, ...changes } : changes), scripted);
  }

  /** @param {Scene} scene @param {boolean} [scripted] */
  replace(scene, scripted) {
    if (scene === this.scene) return;
    const { opening, steps, own } = this.present;
    // A table that a student brings during a class is their own work from then on.
    const isNewTable = scene.data.source === "table" && scene.data !== this.scene.data;
    this.become({
      scene,
      opening,
      steps: scripted ? steps : withStep(steps, scene),
      own: isNewTable ? undefined : own,
    });
  }

  /** Goes back to a scene that was put aside, within the present exercise. @param {Scene} scene @param {boolean} [scripted] */
  resume(scene, scripted) {
    this.replace({ ...scene, exercise: this.scene.exercise }, scripted);
  }

  /** @param {State} state */
  become(state) {
    const alone = !this.inGesture;
    this.begin();
    // The first change makes a borrowed scene the user's own, with the work that it displaced one Undo away.
    if (this.#displaced && this.#displaced !== this.#untouched) this.#beforeGesture = this.#displaced;
    this.#displaced = null;
    this.present = state;
    if (alone) this.end();
    this.#fire("change");
  }

  /** Begins from a link or a file. Any work that it replaces is one Undo away. @param {Scene} scene */
  open(scene) {
    this.end();
    const replaced = this.#displaced ?? this.present;
    const isSame = JSON.stringify(replaced.scene) === JSON.stringify(scene);
    if (replaced !== this.#untouched && !isSame) this.#remember(replaced);
    this.#arrive({ scene, opening: scene, steps: withStep(replaced.steps, scene) });
  }

  /** Continues from an earlier visit. @param {SceneHistory} history */
  restore({ past, present, future }) {
    this.past = [...past];
    this.present = present;
    this.future = [...future];
    this.#fire("change");
  }

  /** Shows the teacher's scene. It does not settle, so it is not stored over the user's work. @param {Scene} scene */
  borrow(scene) {
    this.end();
    this.#displaced ??= this.present;
    const own = this.#displaced.own ?? this.#displaced;
    this.present = { scene, opening: scene, steps: own.steps, own: own === this.#untouched ? undefined : own };
    this.#fire("change");
  }

  /** Goes back to the work that the teacher's scene displaced. What is on screen is then one Undo away. */
  returnToOwn() {
    this.end();
    const { own, ...shown } = this.present;
    if (!own) return;
    if (this.#displaced && this.#displaced !== own) this.#remember(this.#displaced);
    this.#remember(shown);
    // A scene from the class that Undo brings back is one that the user wants to keep.
    this.past = this.past.map((state) => ({ ...state, own: undefined }));
    this.#arrive(own);
  }

  undo() {
    this.#step("past", "future");
  }

  redo() {
    this.#step("future", "past");
  }

  /** @param {"past" | "future"} from @param {"past" | "future"} to */
  #step(from, to) {
    this.end();
    if (this.#displaced && this.#displaced !== this.#untouched) return this.#arrive(this.#displaced);
    if (!this[from].length) return;
    this[to].push(this.present);
    this.#arrive(/** @type {State} */ (this[from].pop()));
  }

  /** @param {State} state */
  #remember(state) {
    this.past = [...this.past.slice(-MAX_UNDO), state];
    this.future = [];
  }

  /** @param {State} state */
  #arrive(state) {
    this.#displaced = null;
    this.present = state;
    this.#fire("settle");
    this.#fire("change");
  }

  /** @param {string} type */
  #fire(type) {
    this.dispatchEvent(new Event(type));
  }
}

/** @param {State["steps"]} steps @param {Scene} scene */
const withStep = (steps, scene) => (scene.step ? { ...steps, [scene.step]: scene } : steps);
