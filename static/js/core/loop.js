/** Keeps the picture up with the scene: several requests in flight while replies are quick, fewer as they slow. */

import { clamp } from "./numbers.js";
import { Unavailable } from "./server.js";

/** @import { Picture } from "../types.js" */

const SLOW_MS = 120;
/** One more request may be in flight for each such span by which replies are quicker than slow. */
const SPARE_MS = 12;
const MAX_IN_FLIGHT = 5;
const MAX_PAUSE_MS = 300;
const OVERDUE_MS = 8000;
const OVERDUE = Object.assign(new Unavailable(), { state: "The server is taking a long time." });

/**
 * Runs work at once if none has run since the last frame. Otherwise only the latest waits, for the next.
 * @returns {(work: () => void) => void}
 */
function onceAFrame() {
  let spent = false;
  /** @type {(() => void) | null} */
  let waiting = null;
  function renew() {
    const work = waiting;
    spent = false;
    waiting = null;
    if (work) run(work);
  }
  /** @param {() => void} work */
  function run(work) {
    waiting = spent ? work : null;
    if (spent) return;
    spent = true;
    // Just after the frame, so that what waited belongs to the next one.
    requestAnimationFrame(() => setTimeout(renew));
    work();
  }
  return run;
}

export class Loop {
  #sent = 0;
  #received = 0;
  #shown = 0;
  #inFlight = 0;
  #wanted = false;
  #paused = false;
  /** A picture at rest can take far longer than a frame, and must not slow the start of the next drag. */
  #roundTrips = { dragging: 60, resting: 60 };
  #sending = onceAFrame();
  #showing = onceAFrame();

  /**
   * @param {object} parts
   * @param {() => Promise<Picture>} parts.ask Requests the picture of the scene as it now is.
   * @param {() => boolean} parts.isDragging
   * @param {(picture: Picture) => void} parts.show
   * @param {(error: Error) => void} parts.fail
   * @param {(busy: boolean) => void} parts.busy
   * @param {AbortSignal} parts.signal
   */
  constructor(parts) {
    this.parts = parts;
  }

  get busy() {
    return this.#wanted || this.#shown < this.#sent;
  }

  want() {
    this.#wanted = true;
    this.#pump();
  }

  /** @returns {"dragging" | "resting"} */
  get #state() {
    return this.parts.isDragging() ? "dragging" : "resting";
  }

  get #maySend() {
    const spare = SLOW_MS - this.#roundTrips[this.#state];
    const limit = spare > 0 ? clamp(Math.round(spare / SPARE_MS), 2, MAX_IN_FLIGHT) : 1;
    return this.#wanted && !this.#paused && this.#inFlight < limit && !this.parts.signal.aborted;
  }

  #pump() {
    if (this.#maySend) this.#sending(() => this.#maySend && this.#send());
    this.parts.busy(this.busy);
  }

  async #send() {
    const number = ++this.#sent;
    const [began, state] = [performance.now(), this.#state];
    this.#wanted = false;
    this.#inFlight++;
    const isAwaited = () => number > this.#received && !this.parts.signal.aborted;
    const overdue = setTimeout(() => isAwaited() && this.parts.fail(OVERDUE), OVERDUE_MS);
    const outcome = await this.parts.ask().catch((/** @type {Error} */ error) => error);
    clearTimeout(overdue);
    this.#inFlight--;

    if (outcome instanceof Unavailable) {
      this.#wanted = true;
      // Scattered, so that a class does not come back all at once.
      this.#pause(outcome.retryMs * (0.75 + Math.random() / 2));
    } else {
      // Capped, so that one long job does not slow the drag that follows it.
      const took = Math.min(performance.now() - began, SLOW_MS + MAX_PAUSE_MS);
      this.#roundTrips[state] += (took - this.#roundTrips[state]) / 4;
      if (this.#roundTrips[state] > SLOW_MS) this.#pause(this.#roundTrips[state] - SLOW_MS);
    }
    this.#pump();
    if (number < this.#received) return;
    this.#received = number;
    this.#showing(() => this.#show(number, outcome));
  }

  /** @param {number} number @param {Picture | Error} outcome */
  #show(number, outcome) {
    if (this.parts.signal.aborted) return;
    this.#shown = number;
    this.parts.busy(this.busy);
    if (outcome instanceof Error) this.parts.fail(outcome);
    else this.parts.show(outcome);
  }

  /** @param {number} ms */
  #pause(ms) {
    if (this.#paused) return;
    this.#paused = true;
    setTimeout(() => {
      this.#paused = false;
      this.#pump();
    }, ms);
  }
}
