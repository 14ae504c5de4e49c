/**
 * Follow me: sends the teacher's scene whenever it stops changing.
 *
 * The server knows whether Follow me is on, so every tab shows the same. The class follows the tab in which the
 * teacher last changed something.
 */

import { withoutSpareColumns } from "../../core/scene-table.js";
import { backOff, causeOf, pause, Unavailable } from "../../core/server.js";
import { LOAD_ID, tabNotes } from "../../storage/notes.js";
import { mayShare } from "./consent.js";

/** @import { Scene } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** Each scene is sent on to every phone, so changes are sent no more often than this. */
const SPACING_MS = 350;
const MOST_BYTES = 1024 * 1024 - 100;
const TOO_LARGE = "Its data are over 1 MB. Share them as a file instead.";

/** @type {WeakMap<Room, Leader>} */
const leaders = new WeakMap();

/** @param {Room} room @returns {Leader} */
export const leaderOf = (room) => leaders.get(room) ?? new Leader(room);

class Leader {
  /** @type {Scene | null} What this tab shows. On a page without a figure, the class waits. */ #scene = null;
  /** @type {Scene | null | undefined} What this tab last sent. */ #sent;
  /** @type {WeakSet<Scene>} */ #refused = new WeakSet();
  #lastRevision = 0;
  #sending = false;
  #trouble = "";

  /** @param {Room} room */
  constructor(room) {
    const { signal } = room;
    this.room = room;
    leaders.set(room, this);
    // A tab that was leading goes on leading after a reload.
    if (room.membership.leader === tabNotes.get("leader") && room.membership.leader) this.leadFromThisTab();
    room.watch(() => this.#sendChanges(), signal);
    addEventListener("pagehide", () => this.#stopLeading(), { signal });
    document.addEventListener("visibilitychange", () => this.#sendChanges(), { signal });
  }

  get isThisTab() {
    return this.room.membership.leader === LOAD_ID;
  }

  /** @param {Scene | null} scene */
  show(scene) {
    this.#scene = scene;
    this.#sendChanges();
  }

  leadFromThisTab() {
    if (this.isThisTab) return;
    this.#sent = undefined;
    tabNotes.set("leader", LOAD_ID);
    this.room.remember({ leader: LOAD_ID });
  }

  async toggle() {
    const { room } = this;
    if (room.news.follow_me) return room.attempt("DELETE", "/scene");
    this.leadFromThisTab();
    await room.attempt("PUT", "/scene", { scene: null });
  }

  /** Makes the class wait, whichever tab it was following. */
  async pause() {
    this.leadFromThisTab();
    await this.room.attempt("PUT", "/scene", { scene: null, start: false });
  }

  #stopLeading() {
    if (!this.isThisTab) return;
    this.room.remember({ leader: null });
    if (!this.room.news.follow_me) return;
    // The page is closing, so there is nobody left to tell of a failure.
    this.room.request("PUT", "/scene", { scene: null, start: false }, { keepalive: true }).catch(() => {});
  }

  /** @returns {Scene | null} */
  get #showable() {
    const scene = this.#scene;
    return scene && !this.#refused.has(scene) && mayShare(this.room, scene) ? scene : null;
  }

  async #sendChanges() {
    const { room } = this;
    if (!room.news.follow_me) {
      this.#sent = undefined;
      return this.#report("");
    }
    // A closing page's request to make the class wait can overtake the next page's scene.
    if (room.news.revision !== this.#lastRevision && !room.news.lead && this.#sent) this.#sent = undefined;
    this.#lastRevision = room.news.revision;
    if (!room.membership.leader && this.#scene && !document.hidden) this.leadFromThisTab();
    if (this.#sending) return;
    this.#sending = true;
    while (room.open && room.news.follow_me && this.isThisTab && this.#showable !== this.#sent) {
      await this.#send(this.#showable);
    }
    this.#sending = false;
  }

  /** @param {Scene | null} whole */
  async #send(whole) {
    const scene = whole && withoutSpareColumns(whole);
    this.#sent = whole;
    try {
      if (new Blob([JSON.stringify(scene)]).size > MOST_BYTES) throw new Error(TOO_LARGE);
      // Without `start`, a scene that was on its way could turn Follow me back on.
      await this.room.request("PUT", "/scene", { scene, start: false });
      if (!this.#scene || !this.#refused.has(this.#scene)) this.#report("");
      await pause(SPACING_MS);
    } catch (error) {
      this.#sent = undefined;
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
  function changed() {
    leader.leadFromThisTab();
    leader.show(stage?.store.scene ?? null);
  }
  stage?.store.addEventListener("settle", changed, { signal });
}
