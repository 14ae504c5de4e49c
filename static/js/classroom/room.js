/** This tab's connection to its class: one long poll, which reconnects after sleep, a lost network or a restart. */

import { backOff, call, ROOT, Unavailable } from "../core/server.js";
import { chooseForThisTab, forget, membershipOfThisTab, save, stored } from "../storage/memberships.js";

/** @import { Role, Membership } from "../storage/memberships.js" */

export const EYE_FIT = "eye-fit";
export const CLASS_SCREEN = new URL("class", ROOT).href;
/** The server answers a poll within 20 s, so a longer silence is a dead connection. */
const SILENCE_MS = 30_000;
const BRIEFLY_MS = 10_000;
/** The parts of a membership that must be the same in every tab. */
const SHARED_BY_TABS = ["answer", "refused", "leader", "sharedColumns"];

/** @type {Room | null} */
let entered = null;

export const onClassScreen = () => document.body.dataset.script === "class";

/** By the server's own words, since a proxy can answer 404 in passing. @param {any} error */
export const isGone = (error) => /^No class has that code/.test(error.message);

/** @param {Membership} membership */
export function enter(membership) {
  entered?.leave();
  const current = { ...membership, left: false, used: Date.now() };
  save(current);
  chooseForThisTab(current);
  entered = new Room(current);
  return entered;
}

/** @param {Role[]} [roles] Those that a new tab may take up. */
export function currentRoom(roles) {
  const membership = entered ? null : membershipOfThisTab(roles);
  return membership ? enter(membership) : entered;
}

/** Fires `news` when anything that it holds has changed, and `leave` when this tab is no longer in the class. */
export class Room extends EventTarget {
  /** @type {any} What the server last said; null until it has. */ news = null;
  joined = 0;
  answered = 0;
  /** Why there is no connection to the class; empty while there is one. */
  outage = "";
  ended = false;
  /** What last went wrong, for whoever is looking. */
  trouble = "";
  #troubleTimer = 0;
  #poll = new AbortController();
  #left = new AbortController();

  /** @param {Membership} membership */
  constructor(membership) {
    super();
    this.membership = membership;
    this.teaching = membership.role === "teacher";
    addEventListener("storage", () => this.#syncWithOtherTabs(), { signal: this.signal });
    this.#keepPolling();
  }

  /** Aborted when this tab leaves the class. */
  get signal() {
    return this.#left.signal;
  }

  get open() {
    return !this.#left.signal.aborted;
  }

  /** Identifies the current question and round. */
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
    if (!this.open || Object.entries(changes).every(([name, value]) => this.membership[name] === value)) return;
    this.membership = { ...this.membership, ...changes };
    if (stored(this.membership)) save({ ...stored(this.membership), ...changes });
    queueMicrotask(() => this.#notify());
  }

  /** @param {string} trouble @param {boolean} [briefly] For an event, which needs no later call to take it down. */
  report(trouble, briefly) {
    this.trouble = trouble;
    clearTimeout(this.#troubleTimer);
    if (briefly) this.#troubleTimer = setTimeout(() => this.report(""), BRIEFLY_MS);
    this.#notify();
  }

  get headers() {
    return { Authorization: `Bearer ${this.membership.token}`, "Content-Type": "application/json" };
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @param {RequestInit} [options] */
  request(method, path, body, options) {
    return call(`rooms/${this.membership.code}${path}`, {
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
    if (!this.teaching) forget(this.membership);
    this.ended = true;
    this.leave();
  }

  #syncWithOtherTabs() {
    const membership = stored(this.membership);
    // Without a membership, the next poll tells whether the class has ended or only its key was removed.
    if (!membership) return this.#poll.abort();
    this.membership = {
      ...this.membership,
      ...Object.fromEntries(SHARED_BY_TABS.map((name) => [name, membership[name]])),
    };
    this.#notify();
  }

  #notify() {
    this.dispatchEvent(new Event("news"));
  }

  async #keepPolling() {
    const restartPoll = () => this.#poll.abort();
    document.addEventListener("visibilitychange", restartPoll, { signal: this.#left.signal });
    addEventListener("online", restartPoll, { signal: this.#left.signal });
    let after = 0;
    while (this.open) {
      // A browser has six connections to a host, and hidden tabs must not hold them.
      if (document.hidden && this.news) {
        await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
        continue;
      }
      this.#poll = new AbortController();
      const silence = setTimeout(restartPoll, SILENCE_MS);
      try {
        after = await this.#pollOnce(after);
      } catch (error) {
        after = 0;
        if (this.#poll.signal.aborted) continue;
        if (isGone(error)) return this.end();
        this.outage = /** @type {Unavailable} */ (error).detail ?? "Reconnecting to the class…";
        this.#notify();
        await backOff(error instanceof Unavailable ? error : new Unavailable());
      } finally {
        clearTimeout(silence);
      }
    }
  }

  /** @param {number} after @returns {Promise<number>} What to wait after next. */
  async #pollOnce(after) {
    const path = `${this.teaching ? "/progress" : ""}?after=${after}`;
    const reply = await this.request("GET", path, undefined, { signal: this.#poll.signal });
    const { joined = 0, answered = 0, news = reply } = reply;
    if (!stored(this.membership)) this.leave();
    Object.assign(this, { joined, answered, news, outage: "" });
    this.remember({ expires: news.expires });
    this.#notify();
    return reply.activity ?? reply.revision;
  }
}
