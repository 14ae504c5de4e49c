/** The loop that carries every page with a figure: control → scene → request → picture. */

import { Figure } from "../charts/figure.js";
import { openLinks } from "../sharing/links.js";
import { membershipOfThisTab } from "../storage/memberships.js";
import { keep, recall } from "../storage/work.js";
import { bindControls, glide } from "./controls.js";
import { embedded, one, setText } from "./dom.js";
import { Frames } from "./frames.js";
import { Loop } from "./loop.js";
import { changed, valueAt } from "./paths.js";
import { bindReadouts } from "./readouts.js";
import { postScene } from "./scene-requests.js";
import { causeOf, Unavailable } from "./server.js";
import { Store } from "./store.js";

/** @import { Changes, Picture, Scene, Sent } from "../types.js" */

const ANNOUNCE_AFTER_MS = 500;
const NOT_KEPT = "This browser could not store your work, so a reload will lose it. Use Share to save it.";

/** The warning is given once, because repeating it at every change would hide the figure's own notices. */
let saidNotKept = false;

/** Fires `picture` after each one is drawn. */
export class Stage extends EventTarget {
  #actions = Promise.resolve();
  #frames = new Frames();
  #pressed = 0;
  #announcement = 0;
  /** @type {{message: string, isTrouble: boolean} | null} Shown until the user next changes something. */
  #notice = null;
  /** @type {Scene | null} The store's opening scene when the picture on screen was drawn. */
  #drawnFrom = null;
  /** @type {() => Promise<Picture | null>} */
  #borrowedPicture = async () => null;

  /**
   * @param {AbortSignal} signal Aborted when the page is left.
   * @param {object} [options]
   * @param {() => Scene} [options.resetTo] The scene that Reset gives, if it is not the opening one.
   * @param {(id: number) => void} [options.onPick] What picking a point does, where a chart allows only that.
   */
  constructor(signal, { resetTo, onPick } = {}) {
    super();
    const { scene, picture } = embedded("opening");
    this.signal = signal;
    this.page = scene.page;
    this.defaultScene = scene;
    this.picture = picture;
    this.store = new Store(scene);
    this.resetTo = resetTo ?? (() => this.store.present.opening);
    this.figure = new Figure(one(".figure"), this.store, signal, onPick);
    this.showControls = bindControls(this);
    this.showReadouts = bindReadouts();
    this.status = one(".status");
    this.loop = new Loop({
      ask: () => this.#askForPicture(),
      isDragging: () => this.store.inGesture,
      show: (next) => this.#show(next),
      fail: (error) => this.#showFailure(error),
      busy: (busy) => this.figure.showBusy(busy || this.#pressed > 0),
      signal,
    });
    this.store.addEventListener("change", () => {
      this.#notice = null;
      this.loop.want();
      this.showControls();
    });
    this.store.addEventListener("settle", () => {
      // The axes were held during the gesture, and may now need to move.
      queueMicrotask(() => this.figure.wasHeld && this.loop.want());
      this.showControls();
      this.keep();
    });
  }

  /** Shows the scene of a link, or else the user's earlier work here, or else the page's own scene. */
  async start() {
    const kept = await recall(this.page, this.defaultScene);
    if (this.signal.aborted) return this;
    if (kept) this.store.restore({ ...kept, present: { ...kept.present, scene: this.#filled(kept.present.scene) } });
    // The class may have ended while the student was on another page.
    if (!membershipOfThisTab()?.led) this.returnToOwnWork();
    await openLinks(this);
    this.#showDefaultIfUntouched();
    return this;
  }

  /** @param {Scene} scene From a link or a file. */
  open(scene) {
    this.store.open(this.#filled(scene));
  }

  /** @param {Scene} scene The teacher's. @param {() => Promise<Picture | null>} picture Gives null if the stage must ask for it. */
  borrow(scene, picture) {
    this.#borrowedPicture = picture;
    this.store.borrow(this.#filled(scene));
  }

  returnToOwnWork() {
    if (!this.store.present.own) return;
    this.store.returnToOwn();
    this.tell("This is your own work again. Press Undo to see what the teacher showed.");
  }

  reset() {
    this.store.replace(this.resetTo());
  }

  /** Posts the scene. @template {string} Path @param {Path} path @param {Sent<"POST", Path>} [more] */
  ask(path, more) {
    return postScene(path, this.store.scene, more);
  }

  /** Presses a button whose effect the server computes. Presses are queued. @param {string} action */
  act(action, glides = false) {
    this.#pressed++;
    this.figure.showBusy(true);
    this.#actions = this.#actions
      .then(() => this.#effectOf(action))
      .then((changes) => (glides ? glide(this, changes, { ms: 700 }) : this.store.set(changes)))
      .catch((error) => this.warn(error))
      .finally(() => {
        this.#pressed--;
        this.figure.showBusy(this.#pressed > 0 || this.loop.busy);
      });
  }

  /** Shows what went wrong until the user next changes something. @param {Error | string} trouble */
  warn(trouble) {
    this.#showDefaultIfUntouched();
    this.tell(trouble instanceof Error ? causeOf(trouble) : trouble, true);
  }

  /** Shows a message until the user next changes something. @param {string} message */
  tell(message, isTrouble = false) {
    this.#notice = { message, isTrouble };
    this.#say(this.#notice);
  }

  /** A stored scene may be older than some of the page's knobs. @param {Scene} scene */
  #filled(scene) {
    return { ...scene, knobs: { ...this.defaultScene.knobs, ...scene.knobs } };
  }

  /** Stores the work as it will be once any animation has ended. */
  keep() {
    const { past, present, future, destination } = this.store;
    const scene = changed(present.scene, destination?.changes ?? {});
    keep(this.page, { past, present: { ...present, scene }, future }).catch(() => {
      if (!saidNotKept) this.warn(NOT_KEPT);
      saidNotKept = true;
    });
  }

  async #askForPicture() {
    const held = this.figure.heldAxes(this.store.inGesture);
    const borrowed = this.store.isBorrowed && (await this.#borrowedPicture());
    return borrowed || this.#frames.ask(this.page, this.store.scene, held);
  }

  /** Asks again if the reply would overwrite what the user did while waiting. @param {string} action @returns {Promise<Changes>} */
  async #effectOf(action) {
    const asked = this.store.scene;
    const changes = await this.ask(`views/${this.page}/actions/${action}`);
    const { scene } = this.store;
    // The button belonged to a step or a page that the user has since left.
    if (this.signal.aborted || scene.step !== asked.step) return {};
    const stale = ["data", ...Object.keys(changes)].some((path) => valueAt(asked, path) !== valueAt(scene, path));
    return stale ? this.#effectOf(action) : changes;
  }

  /** The page arrives with the picture of its default scene, so that scene needs no request. */
  #showDefaultIfUntouched() {
    if (!this.#drawnFrom && this.store.scene === this.defaultScene && !this.signal.aborted) this.#show(this.picture);
  }

  /** @param {Picture} picture */
  #show(picture) {
    this.#drawnFrom = this.store.present.opening;
    this.figure.show(picture);
    this.#showNumbers(picture);
    this.#say(this.#notice ?? { message: picture.notices.join(" "), isTrouble: false });
    clearTimeout(this.#announcement);
    if (this.store.past.length) {
      const announce = () => this.signal.aborted || setText(one("#announcer"), picture.charts[0]?.summary ?? "");
      this.#announcement = setTimeout(announce, ANNOUNCE_AFTER_MS);
    }
  }

  /** What is on screen describes an earlier scene, so it fades; if it is of other data altogether, it goes. @param {Error} error */
  #showFailure(error) {
    const isUnrelated = this.#drawnFrom !== this.store.present.opening;
    if (isUnrelated) this.figure.clear();
    if (isUnrelated || !(error instanceof Unavailable)) {
      const values = Object.fromEntries(Object.keys(this.picture.values).map((name) => [name, "–"]));
      this.#showNumbers({ ...this.picture, values, tables: {} });
    }
    this.figure.showOutdated();
    const message =
      error instanceof Unavailable
        ? `${error.state} Your changes are kept, and the charts will update when the server answers.`
        : `This scene cannot be drawn. ${causeOf(error)}`;
    this.#say({ message, isTrouble: true });
  }

  /** @param {Picture} picture */
  #showNumbers(picture) {
    this.picture = picture;
    this.showReadouts(picture);
    this.showControls();
    this.dispatchEvent(new Event("picture"));
  }

  /** @param {{message: string, isTrouble: boolean}} notice */
  #say({ message, isTrouble }) {
    setText(this.status, message);
    this.status.classList.toggle("trouble", isTrouble);
  }
}
