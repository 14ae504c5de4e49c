/** This tab's line to its class: one long poll, which mends itself after sleep, a lost network or a restart. */

import { Away, call, ROOT } from "../server.js";
import { forget, save, seatOfThisTab, sit, stand } from "./seat.js";

/** @import { Seat } from "./seat.js" */

export const EYE_FIT = "eye-fit";
export const BOARD = new URL("class", ROOT).href;
/** The server answers a poll within 20 s, so a longer silence is a dead connection. */
const SILENCE_MS = 30_000;
/** The server's own words. A status would not do: a proxy's passing 404 must not cost a teacher their key. */
const GONE = /^No class has that code/;

/** @type {Room | null} */
let entered = null;

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Scattered, so that a class does not come back all at once. @param {Away} away */
export const recover = (away) => pause(away.retryMs * (0.5 + Math.random()));

/** @param {any} error */
export const reasonOf = (error) => error.detail ?? error.message;

/** @param {Seat} seat */
export function enter(seat) {
  entered?.leave();
  sit(seat);
  entered = new Room(seat);
  return entered;
}

export function currentRoom() {
  const seat = entered ? null : seatOfThisTab();
  return seat ? enter(seat) : entered;
}

/** Fires `news` when anything that it holds has changed, and `end` when the class is over. */
export class Room extends EventTarget {
  /** @type {any} What the server last said; null until it has. */ news = null;
  joined = 0;
  answered = 0;
  away = false;
  /** What last went wrong, for whoever is looking. */
  trouble = "";
  #poll = new AbortController();
  #left = new AbortController();

  /** @param {Seat} seat */
  constructor(seat) {
    super();
    this.seat = seat;
    this.teaching = seat.role === "teacher";
    this.#listen();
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
    save(this.seat);
    queueMicrotask(() => this.#tell());
  }

  /** @param {string} trouble */
  report(trouble) {
    this.trouble = trouble;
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
      this.report(reasonOf(error));
      return false;
    }
  }

  leave() {
    if (!this.open) return;
    this.#left.abort();
    this.#poll.abort();
    entered = null;
    stand();
  }

  end() {
    if (!this.open) return;
    forget(this.seat);
    this.leave();
    this.dispatchEvent(new Event("end"));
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
        if (GONE.test(/** @type {Error} */ (error).message)) return this.end();
        this.away = true;
        this.#tell();
        await recover(error instanceof Away ? error : new Away());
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
    Object.assign(this, { joined, answered, news, away: false });
    this.#tell();
    return heard.activity ?? heard.revision;
  }
}
