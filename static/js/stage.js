/** The loop that carries every page with a figure: control → scene → request → picture. */

import { Figure } from "./charts/figure.js";
import { bindControls, glide } from "./controls.js";
import { embedded, isTyping, one, setText } from "./dom.js";
import { keep, recall } from "./keep.js";
import { Loop } from "./loop.js";
import { go, pageAddress } from "./navigation.js";
import { valueAt } from "./paths.js";
import { bindReadouts } from "./readouts.js";
import { Away, post } from "./server.js";
import { Store } from "./store.js";

/** @import { Changes, Scene } from "./paths.js" */

const ANNOUNCE_AFTER_MS = 500;
const AWAY = "The server is not answering. Your scene is safe, and the charts will catch up when it is back.";
const LOST = "The server did not answer, so nothing was done. Try again.";

const linked = () => location.hash.startsWith("#scene=");

/** Opens a scene on the page that it belongs to. @param {Scene} scene @param {string} [query] */
export async function openElsewhere(scene, query = "") {
  const { fragment } = await post("links", { scene });
  if (!fragment) await keep(scene.page, { scene, opening: scene });
  await go(`${pageAddress(scene.page)}${query}${fragment ? `#${fragment}` : ""}`);
}

/** Fires `picture` after each one is drawn. */
export class Stage extends EventTarget {
  #actions = Promise.resolve();
  #pressed = 0;
  #announcement = 0;
  #warning = "";

  /**
   * @param {AbortSignal} signal Aborted when the page is left.
   * @param {(scene: Scene) => Scene} [trimmed] Leaves out of a request what the picture does not need.
   */
  constructor(signal, trimmed = (scene) => scene) {
    super();
    const { scene, picture } = embedded("opening");
    this.signal = signal;
    this.trimmed = trimmed;
    this.page = scene.page;
    this.blank = scene;
    this.picture = picture;
    this.store = new Store(scene);
    this.figure = new Figure(one(".figure"), this.store, signal);
    this.showControls = bindControls(this);
    this.showReadouts = bindReadouts();
    this.status = one(".status");
    this.loop = new Loop({
      ask: () => this.ask(`views/${this.page}`, { held: this.figure.frames(this.store.inGesture) }),
      show: (next) => this.#show(next),
      fail: (error) => this.#say(error instanceof Away ? AWAY : error.message, true),
      busy: (busy) => this.figure.showBusy(busy || this.#pressed > 0),
      signal,
    });
    this.#listen();
  }

  /** Shows the scene in the address, or else the one this tab last had here, or else the page's own. */
  async start() {
    const kept = await recall(this.page);
    if (this.signal.aborted || (linked() && (await this.#openLink(kept?.scene)))) return this;
    const warning = this.#warning;
    if (kept) this.load(kept.scene, kept.opening);
    else this.#show(this.picture);
    this.#warning = warning;
    return this;
  }

  /** Begins afresh from a scene. @param {Scene} scene @param {Scene} [opening] */
  load(scene, opening = scene) {
    /** @param {Scene} partial */
    const filled = (partial) => ({ ...partial, knobs: { ...this.blank.knobs, ...partial.knobs } });
    this.store.opening = filled(opening);
    this.store.replace(filled(scene));
    this.store.past = [];
    this.showControls();
  }

  /** Begins from a link or a file, with the work that it replaces one Undo away. @param {Scene} scene @param {Scene} [replaced] */
  open(scene, replaced) {
    this.load(scene);
    if (replaced && JSON.stringify(replaced) !== JSON.stringify(this.store.scene)) this.store.past.push(replaced);
    this.showControls();
  }

  reset() {
    this.store.replace(this.store.opening);
  }

  /** Posts the scene. @param {string} path @param {object} [more] */
  ask(path, more) {
    return post(path, { scene: this.trimmed(this.store.scene), ...more });
  }

  /** Presses a button whose effect the server computes. Presses take turns. @param {string} action */
  act(action, glides = false) {
    this.#pressed++;
    this.figure.showBusy(true);
    this.#actions = this.#actions
      .then(() => this.#effectOf(action))
      .then((changes) => (glides ? glide(this, changes, 700) : this.store.set(changes)))
      .catch((error) => this.warn(error))
      .finally(() => {
        this.#pressed--;
        this.figure.showBusy(this.#pressed > 0 || this.loop.busy);
      });
  }

  /** Shows what went wrong until the user next changes something. @param {Error} error */
  warn(error) {
    this.#warn(error instanceof Away ? LOST : error.message);
  }

  /** @param {string} message */
  #warn(message) {
    this.#warning = message;
    this.#say(message, true);
  }

  /** Asks again if the reply would overwrite what the user did while waiting. @param {string} action @returns {Promise<Changes>} */
  async #effectOf(action) {
    const asked = this.store.scene;
    const changes = await this.ask(`views/${this.page}/actions/${action}`);
    const stale = Object.keys(changes).some((path) => valueAt(asked, path) !== valueAt(this.store.scene, path));
    return stale ? this.#effectOf(action) : changes;
  }

  /** False if the link is refused. @param {Scene} [replaced] */
  async #openLink(replaced) {
    const address = location.href;
    const scene = await post("links/open", { fragment: location.hash.slice(1) }).catch((error) => error);
    if (this.signal.aborted) return true;
    if (scene instanceof Away) {
      this.#warn("The server is not answering. The link will open when it is back.");
      await new Promise((resolve) => setTimeout(resolve, scene.retryMs));
      return location.href !== address || this.#openLink(replaced);
    }
    if (scene instanceof Error) {
      this.#warn(`The link could not be opened: ${scene.message.replace(/^fragment: /, "")}`);
      return false;
    }
    if (scene.page === this.page) {
      this.open(scene, replaced);
      history.replaceState(null, "", address);
    } else {
      await go(`${pageAddress(scene.page)}${location.search}${location.hash}`, "replace");
    }
    return true;
  }

  #listen() {
    const { store, signal } = this;
    store.addEventListener("change", () => {
      this.#warning = "";
      this.loop.want();
      this.showControls();
    });
    store.addEventListener("settle", () => {
      // The axes were held during the gesture, and may now need to move.
      queueMicrotask(() => this.figure.wasHeld && this.loop.want());
      this.showControls();
      keep(this.page, { scene: store.scene, opening: store.opening });
      // The link no longer describes the screen, and a reload must not go back to it.
      if (location.hash && !signal.aborted) history.replaceState(null, "", location.pathname + location.search);
    });
    addEventListener("hashchange", () => linked() && this.#openLink(store.scene), { signal });
    addEventListener(
      "keydown",
      (event) => {
        const key = event.key?.toLowerCase();
        if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping(event.target)) return;
        if (one("dialog[open]")) return;
        event.preventDefault();
        if (key === "y" || event.shiftKey) store.redo();
        else store.undo();
      },
      { signal },
    );
  }

  /** @param {any} picture */
  #show(picture) {
    this.picture = picture;
    this.figure.show(picture);
    this.showReadouts(picture);
    this.showControls();
    this.#say(this.#warning || picture.notices.join(" "), Boolean(this.#warning));
    clearTimeout(this.#announcement);
    if (this.store.past.length) {
      const announce = () => this.signal.aborted || setText(one("#announcer"), picture.charts[0]?.summary ?? "");
      this.#announcement = setTimeout(announce, ANNOUNCE_AFTER_MS);
    }
    this.dispatchEvent(new Event("picture"));
  }

  /** @param {string} message @param {boolean} trouble */
  #say(message, trouble) {
    setText(this.status, message);
    this.status.classList.toggle("trouble", trouble);
  }
}
