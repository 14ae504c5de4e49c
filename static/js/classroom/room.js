/** This tab's connection to its class: one long poll, which reconnects after sleep, a lost network or a restart. */

import { backOff, call, causeOf, isRefusal, ROOT, Unavailable } from "../core/server.js";
import { chooseForThisTab, forget, membershipOfThisTab, save, stored } from "../storage/memberships.js";

/** @import { Method, News, Sent } from "../types.js" */
/** @import { Role, Membership } from "../storage/memberships.js" */

export const EYE_FIT = "eye-fit";
export const CLASS_SCREEN = new URL("class", ROOT).href;
/** The server answers a poll within 20 s, so a longer silence is a dead connection. */
const SILENCE_MS = 30_000;
const BRIEFLY_MS = 10_000;

/** @type {News} Stands in until the server has answered. */
const NO_NEWS = {
  revision: 0,
  expires: 0,
  question: {
    name: "",
    round: 0,
    state: "closed",
    kind: "choice",
    finished: false,
    has_figure: false,
    html: null,
    counts: null,
    picture: null,
  },
  answered_questions: [],
  follow_me: false,
  leading_tab: "",
  lead: null,
};

/** @type {Room | null} */
let entered = null;

export const onClassScreen = () => document.body.dataset.script === "class";

/** By the code, since a proxy can answer 404 in passing. @param {unknown} error */
export const isGone = (error) => isRefusal(error, "no_room");

/** @param {Membership} membership */
export function enter(membership) {
  entered?.leave();
  const current = { ...membership, left: false, used: Date.now() };
  save(current);
  chooseForThisTab(current);
  entered = new Room(current);
  return entered;
}

export async function startClass() {
  const { code, teacher_token } = await call("POST", "rooms");
  return enter({ role: "teacher", code, token: teacher_token });
}

/** @param {Role[]} [roles] Those that a new tab may take up. */
export function currentRoom(roles) {
  const membership = entered ? null : membershipOfThisTab(roles);
  return membership ? enter(membership) : entered;
}

/** The class that this tab teaches, if there is one. */
export function taughtRoom() {
  const room = currentRoom();
  return room?.teaching ? room : null;
}

/** Deletes a student and their answers, as after a teacher's rehearsal. @param {Membership} student */
export async function removeStudent(student) {
  const headers = { Authorization: `Bearer ${student.token}` };
  await call("DELETE", `rooms/${student.code}/participants/me`, { headers }).catch((error) => {
    if (!isRefusal(error, "not_allowed", "no_room")) throw error;
  });
  forget(student);
}

/** Fires `news` when anything that it holds has changed, and `leave` when this tab is no longer in the class. */
export class Room extends EventTarget {
  /** What the server last said. */ news = NO_NEWS;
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

  get hasNews() {
    return this.news !== NO_NEWS;
  }

  /** Identifies the current question and round. */
  get asked() {
    return `${this.news.question.name} ${this.news.question.round}`;
  }

  /** Whether the class is on a question that the teacher wrote. Phones then show it instead of following. */
  get hasOwnQuestion() {
    return this.news.question.name.startsWith("own-") && !this.news.question.finished;
  }

  /** Calls `show` now, if there is news, and again at each change. @param {() => void} show @param {AbortSignal} signal */
  watch(show, signal) {
    const shown = () => this.hasNews && this.open && !signal.aborted && show();
    this.addEventListener("news", shown, { signal });
    shown();
  }

  /** @param {Partial<Membership>} changes */
  remember(changes) {
    const names = /** @type {(keyof Membership)[]} */ (Object.keys(changes));
    if (!this.open || names.every((name) => this.membership[name] === changes[name])) return;
    this.membership = { ...this.membership, ...changes };
    const saved = stored(this.membership);
    if (saved) save({ ...saved, ...changes });
    queueMicrotask(() => this.notify());
  }

  /** @param {string} trouble @param {boolean} [briefly] For an event, which needs no later call to take it down. */
  report(trouble, briefly) {
    this.trouble = trouble;
    clearTimeout(this.#troubleTimer);
    if (briefly) this.#troubleTimer = setTimeout(() => this.report(""), BRIEFLY_MS);
    this.notify();
  }

  get headers() {
    return { Authorization: `Bearer ${this.membership.token}`, "Content-Type": "application/json" };
  }

  /**
   * @template {Method} M @template {string} Path
   * @param {M} method @param {Path} path @param {Sent<M, `rooms/${string}${Path}`>} [body]
   * @param {import("../core/server.js").CallOptions} [options]
   */
  request(method, path, body, options) {
    const sent = { headers: this.headers, body: JSON.stringify(body), ...options };
    return call(method, `rooms/${this.membership.code}${path}`, sent);
  }

  /**
   * A request whose failure is only reported.
   * @template {Method} M @template {string} Path
   * @param {M} method @param {Path} path @param {Sent<M, `rooms/${string}${Path}`>} [body]
   */
  async attempt(method, path, body) {
    try {
      await this.request(method, path, body);
      this.report("");
      return true;
    } catch (error) {
      this.report(causeOf(error), true);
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
    // These parts must be the same in every tab.
    const { answers, refused, sharedColumns, offered } = membership;
    this.membership = { ...this.membership, answers, refused, sharedColumns, offered };
    this.notify();
  }

  /** Has every watcher look again. */
  notify() {
    this.dispatchEvent(new Event("news"));
  }

  async #keepPolling() {
    const restartPoll = () => this.#poll.abort();
    document.addEventListener("visibilitychange", restartPoll, { signal: this.#left.signal });
    addEventListener("online", restartPoll, { signal: this.#left.signal });
    let after = 0;
    while (this.open) {
      // A browser has six connections to a host, and hidden tabs must not hold them.
      if (document.hidden && this.hasNews) {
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
        this.outage = (error instanceof Unavailable && error.reason) || "Reconnecting to the class…";
        this.notify();
        await backOff(error);
      } finally {
        clearTimeout(silence);
      }
    }
  }

  /** @param {number} after @returns {Promise<number>} What to wait after next. */
  async #pollOnce(after) {
    const options = { query: { after: String(after) }, signal: this.#poll.signal };
    const progress = this.teaching ? await this.request("GET", "/progress", undefined, options) : null;
    const news = progress?.news ?? (await this.request("GET", "", undefined, options));
    if (!stored(this.membership)) this.leave();
    this.joined = progress?.joined ?? 0;
    this.answered = progress?.answered ?? 0;
    this.news = news;
    this.outage = "";
    this.remember({ expires: news.expires });
    this.notify();
    return progress?.activity ?? news.revision;
  }
}
