/**
 * Follow me: sends the teacher's scene whenever it stops changing.
 *
 * The server knows whether Follow me is on and which tab is leading, so every tab and browser shows the same. The
 * class follows the tab in which the teacher last changed something.
 */

import { withoutSpareColumns } from "../../core/scene-table.js";
import { backOff, causeOf, pause, Unavailable } from "../../core/server.js";
import { LOAD_ID, tabNotes } from "../../storage/notes.js";
import { isTooLarge, mayShare } from "./consent.js";

/** @import { Scene } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** Each scene is sent on to every phone, so changes are sent no more often than this. */
const SPACING_MS = 350;
const TOO_LARGE = "Its data are over 1 MB. Share them as a file instead.";

/** @type {WeakMap<Room, Leader>} */
const leaders = new WeakMap();

/** @param {Room} room @returns {Leader} */
export const leaderOf = (room) => leaders.get(room) ?? new Leader(room);

class Leader {
  /** @type {Scene | null} What this tab shows. On a page without a figure, the class waits. */ #scene = null;
  /** @type {Scene | null | undefined} What this tab last sent. */ #sent;
  /** @type {WeakSet<Scene>} */ #refused = new WeakSet();
  /** Whether the next scene should replace that of any other tab. */
  #takingOver = false;
  #closing = false;
  #sending = false;
  #trouble = "";

  /** @param {Room} room */
  constructor(room) {
    const { signal } = room;
    this.room = room;
    leaders.set(room, this);
    room.watch(() => this.#sendChanges(), signal);
    // These two events bracket a page's stay in the browser's back-forward cache.
    for (const type of ["pagehide", "pageshow"]) {
      addEventListener(type, () => this.#setClosing(type === "pagehide"), { signal });
    }
    room.addEventListener("leave", () => this.#setClosing(true));
  }

  get isThisTab() {
    return this.#takingOver || this.#sending || this.room.news.leading_tab === LOAD_ID;
  }

  /** @param {Scene | null} scene @param {boolean} [takeOver] */
  show(scene, takeOver = false) {
    this.#scene = scene;
    this.#takingOver ||= takeOver;
    this.#sendChanges();
  }

  leadFromThisTab() {
    this.show(this.#scene, true);
  }

  toggle() {
    const { room } = this;
    if (room.news.follow_me) return room.attempt("DELETE", "/scene");
    tabNotes.set("leader", LOAD_ID);
    this.#sent = undefined;
    return room.attempt("PUT", "/scene", { scene: null, tab: LOAD_ID });
  }

  /** Makes the class wait, whichever tab it was following. */
  pause() {
    tabNotes.set("leader", LOAD_ID);
    return this.room.attempt("PUT", "/scene", { scene: null, tab: LOAD_ID, start: false });
  }

  /** @param {boolean} closing */
  #setClosing(closing) {
    this.#closing = closing;
    this.#sent = undefined;
    if (!closing || this.room.ended || !this.room.news.follow_me) return;
    const waiting = { scene: null, tab: LOAD_ID, take_over: false };
    // The page is closing, so there is nobody left to tell of a failure.
    this.room.request("PUT", "/scene", waiting, { keepalive: true }).catch(() => {});
  }

  /** @returns {Scene | null} */
  get #showable() {
    const scene = this.#scene;
    return scene && !this.#refused.has(scene) && mayShare(this.room, scene) ? scene : null;
  }

  async #sendChanges() {
    const { room } = this;
    if (!room.news.follow_me) {
      [this.#sent, this.#takingOver] = [undefined, false];
      return this.#report("");
    }
    // A tab that was leading goes on leading after a reload.
    const earlier = tabNotes.get("leader");
    this.#takingOver ||= earlier !== LOAD_ID && earlier === room.news.leading_tab;
    if (this.#sending || this.#closing || !this.isThisTab) return;
    this.#sending = true;
    const hasMore = () => this.#takingOver || this.#showable !== this.#sent;
    while (!this.#closing && room.news.follow_me && hasMore()) {
      await this.#send(this.#showable);
    }
    this.#sending = false;
    // Another tab may have taken over meanwhile, which the bar must show.
    if (room.news.leading_tab !== LOAD_ID) room.notify();
  }

  /** @param {Scene | null} whole */
  async #send(whole) {
    const scene = whole && withoutSpareColumns(whole);
    const takeOver = this.#takingOver;
    [this.#sent, this.#takingOver] = [whole, false];
    tabNotes.set("leader", LOAD_ID);
    try {
      if (isTooLarge(scene)) throw new Error(TOO_LARGE);
      // Without `start`, a scene that was on its way could turn Follow me back on.
      await this.room.request("PUT", "/scene", { scene, tab: LOAD_ID, start: false, take_over: takeOver });
      if (!this.#scene || !this.#refused.has(this.#scene)) this.#report("");
      await pause(SPACING_MS);
    } catch (error) {
      this.#sent = undefined;
      this.#takingOver ||= takeOver;
      if (error instanceof Unavailable || !whole) return backOff(error);
      this.#refused.add(whole);
      this.#report(`The class cannot follow this scene. ${causeOf(error)}`);
    }
  }

  /** @param {string} trouble */
  #report(trouble) {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    this.room.report(trouble);
  }
}

/** @param {Room} room @param {import("../../core/stage.js").Stage | null} stage @param {AbortSignal} signal */
export function lead(room, stage, signal) {
  const leader = leaderOf(room);
  leader.show(stage?.store.scene ?? null);
  stage?.store.addEventListener("settle", () => leader.show(stage.store.scene, true), { signal });
}
