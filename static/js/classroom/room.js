/** This tab's line to its class: one long poll, which mends itself after sleep, a lost network or a restart. */

import { Away, backOff, call, ROOT } from "../core/server.js";
import { chooseForThisTab, forget, save, seatOfThisTab, stored } from "../storage/seats.js";

/** @import { Role, Seat } from "../storage/seats.js" */

export const EYE_FIT = "eye-fit";
export const BOARD = new URL("class", ROOT).href;
/** The server answers a poll within 20 s, so a longer silence is a dead connection. */
const SILENCE_MS = 30_000;
const BRIEFLY_MS = 10_000;
/** The parts of a seat that must be the same in every tab. */
const SHARED_BY_TABS = ["answer", "refused", "leader", "sharedColumns"];

/** @type {Room | null} */
let entered = null;

export const onBoard = () => document.body.dataset.script === "class";

/** By the server's own words, since a proxy can answer 404 in passing. @param {any} error */
export const isGone = (error) => /^No class has that code/.test(error.message);

/** @param {Seat} seat */
export function enter(seat) {
  entered?.leave();
  const current = { ...seat, left: false, used: Date.now() };
  save(current);
  chooseForThisTab(current);
  entered = new Room(current);
  return entered;
}

/** @param {Role[]} [roles] Those that a new tab may take up. */
export function currentRoom(roles) {
  const seat = entered ? null : seatOfThisTab(roles);
  return seat ? enter(seat) : entered;
}

/** Fires `news` when anything that it holds has changed, and `leave` when this tab is no longer in the class. */
export class Room extends EventTarget {
  /** @type {any} What the server last said; null until it has. */ news = null;
  joined = 0;
  answered = 0;
  /** Why there is no connection to the class; empty while there is one. */
  away = "";
  ended = false;
  /** What last went wrong, for whoever is looking. */
  trouble = "";
  #troubleTimer = 0;
  #poll = new AbortController();
  #left = new AbortController();

  /** @param {Seat} seat */
  constructor(seat) {
    super();
    this.seat = seat;
    this.teaching = seat.role === "teacher";
    addEventListener("storage", () => this.#hearOtherTabs(), { signal: this.signal });
    this.#listen();
  }

  /** Aborted when this tab leaves the class. */
  get signal() {
    return this.#left.signal;
  }

  get open() {
    return !this.#left.signal.aborted;
  }

  /** Names the round that is before the class. */
  get asked() {
    return `${this.news.question.name} ${this.news.question.round}`;
  }

  /** Calls `show` now, if there is news, and again at each change. @param {() => void} show @param {AbortSignal} signal */
  watch(show, signal) {
    const shown = () => this.news && this.open && !signal.aborted && show();
    this.addEventListener("news", shown, { signal });
    shown();
  }

  /** @param {Record<string, any>} changes */
  remember(changes) {
    if (!this.open || Object.entries(changes).every(([name, value]) => this.seat[name] === value)) return;
    this.seat = { ...this.seat, ...changes };
    if (stored(this.seat)) save({ ...stored(this.seat), ...changes });
    queueMicrotask(() => this.#tell());
  }

  /** @param {string} trouble @param {boolean} [briefly] For an event, which needs no later call to take it down. */
  report(trouble, briefly) {
    this.trouble = trouble;
    clearTimeout(this.#troubleTimer);
    if (briefly) this.#troubleTimer = setTimeout(() => this.report(""), BRIEFLY_MS);
    this.#tell();
  }

  get headers() {
    return { Authorization: `Bearer ${this.seat.token}`, "Content-Type": "application/json" };
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @param {RequestInit} [options] */
  request(method, path, body, options) {
    return call(`rooms/${this.seat.code}${path}`, {
      method,
      headers: this.headers,
      body: JSON.stringify(body),
      ...options,
    });
  }

  /** A request whose failure is only reported. @param {string} method @param {string} path @param {unknown} [body] */
  async attempt(method, path, body) {
    try {
      await this.request(method, path, body);
      this.report("");
      return true;
    } catch (error) {
      this.report(/** @type {Error} */ (error).message, true);
      return false;
    }
  }

  leave() {
    if (!this.open) return;
    this.remember({ left: true });
    this.#left.abort();
    this.#poll.abort();
    entered = null;
    chooseForThisTab(null);
    this.dispatchEvent(new Event("leave"));
  }

  /** A teacher's key stays, in case the server has only been started on another database. */
  end() {
    if (!this.teaching) forget(this.seat);
    this.ended = true;
    this.leave();
  }

  #hearOtherTabs() {
    const seat = stored(this.seat);
    // Without a seat, the next poll tells whether the class has ended or only its key was removed.
    if (!seat) return this.#poll.abort();
    this.seat = { ...this.seat, ...Object.fromEntries(SHARED_BY_TABS.map((name) => [name, seat[name]])) };
    this.#tell();
  }

  #tell() {
    this.dispatchEvent(new Event("news"));
  }

  async #listen() {
    const afresh = () => this.#poll.abort();
    document.addEventListener("visibilitychange", afresh, { signal: this.#left.signal });
    addEventListener("online", afresh, { signal: this.#left.signal });
    let after = 0;
    while (this.open) {
      // A browser has six connections to a host, and hidden tabs must not hold them.
      if (document.hidden && this.news) {
        await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
        continue;
      }
      this.#poll = new AbortController();
      const silence = setTimeout(afresh, SILENCE_MS);
      try {
        after = await this.#hear(after);
      } catch (error) {
        after = 0;
        if (this.#poll.signal.aborted) continue;
        if (isGone(error)) return this.end();
        this.away = /** @type {Away} */ (error).detail ?? "Reconnecting to the class…";
        this.#tell();
        await backOff(error instanceof Away ? error : new Away());
      } finally {
        clearTimeout(silence);
      }
    }
  }

  /** @param {number} after @returns {Promise<number>} What to wait after next. */
  async #hear(after) {
    const path = `${this.teaching ? "/progress" : ""}?after=${after}`;
    const heard = await this.request("GET", path, undefined, { signal: this.#poll.signal });
    const { joined = 0, answered = 0, news = heard } = heard;
    if (!stored(this.seat)) this.leave();
    Object.assign(this, { joined, answered, news, away: "" });
    this.remember({ expires: news.expires });
    this.#tell();
    return heard.activity ?? heard.revision;
  }
}
