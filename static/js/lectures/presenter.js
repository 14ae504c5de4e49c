/** Takes a teacher through a lecture, with a clicker or with the bar at the foot of the page. */

import { offer, ownQuestionAction } from "../classroom/offer.js";
import { EYE_FIT, taughtRoom } from "../classroom/room.js";
import { element, find, newButton, one, publishHeight, setText } from "../core/dom.js";
import { goOrExplain } from "../core/navigation.js";
import { withRetries } from "../core/server.js";
import { bindClicker } from "../lessons/clicker.js";
import { stepsOf } from "../lessons/steps.js";
import { browserNotes } from "../storage/notes.js";
import { finishOwnQuestion, leadClass, openEyeFit, stopLeading } from "./audience.js";
import { catalogue, titleOf } from "./catalogue.js";
import { showOutline } from "./outline.js";
import { isPresenting, updatePresentation } from "./place.js";
import { addressAt, currentPlace, END, endPresentation, figureAt, lectureAddress, ON_SCREEN } from "./presentation.js";
import { showFigure } from "./showing.js";
import { readLecture, watchLectures } from "./storage.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { Catalogue } from "./catalogue.js" */
/** @import { StoredLecture } from "./storage.js" */

const QUESTION_ON_SCREEN = ".step:not([hidden]) [data-question]";

/** @param {Node[]} parts @param {AbortSignal} signal */
function showBar(parts, signal) {
  const bar = element("nav", { class: "lecture-bar", "aria-label": "Lecture" }, ...parts);
  document.body.append(bar);
  publishHeight(bar, "--lecture-bar", signal);
  return bar;
}

class Presenter {
  #back = newButton("Back", "", () => this.back());
  #next = newButton("Next", "primary", () => this.next());
  #place = element("b");
  #outline = newButton(this.#place, "quiet", () => this.#showOutline());
  #isMoving = false;
  #leavingItem = new AbortController();
  /** @type {ReturnType<typeof offer> | null} */ #offered = null;

  /** @param {StoredLecture} lecture @param {number} index @param {Catalogue} known @param {Stage | null} stage @param {AbortSignal} signal */
  constructor(lecture, index, known, stage, signal) {
    this.lecture = lecture;
    this.index = index;
    this.known = known;
    this.stage = stage;
    this.signal = signal;
    this.steps = stage && stepsOf(stage);
    this.#outline.append(element("span", {}, "Show all items"));
    this.#outline.title = "Show all items (Esc)";
    showBar([this.#back, this.#outline, this.#next], signal);
    bindClicker({ next: () => this.next(), back: () => this.back(), leave: () => this.#showOutline() }, signal);
    this.steps?.addEventListener("show", () => this.#showPlace());
    document.addEventListener("reply", () => this.#showPlace(), { signal });
    signal.addEventListener("abort", () => this.#leavingItem.abort());
    watchLectures(() => this.#reread(), signal);
    const ending = find(".lecture-end");
    if (ending) {
      setText(one("h1", ending), titleOf(lecture));
      one("button", ending).addEventListener("click", () => this.#finish());
    }
    this.#arrive();
  }

  /** Undefined at the end. */
  get #item() {
    return this.lecture.entries.at(this.index)?.item;
  }

  /** An own question covers the lesson's prose, so the lines of a derivation do not count there. */
  get #derivation() {
    return this.#item?.kind === "question" ? null : this.steps;
  }

  /** @returns {import("../classroom/offer.js").Action} */
  get #nextAction() {
    const more = this.#derivation?.hasMore ? { label: "Show more", run: () => this.#derivation?.next() } : null;
    const onward = { label: "Next", run: () => this.#goTo(this.index + 1) };
    return ownQuestionAction(this.#item?.kind === "question") ?? more ?? this.#offered?.() ?? onward;
  }

  next() {
    if (this.#isMoving || !this.#item) return;
    this.#nextAction.run();
    this.#showPlace();
  }

  back() {
    if (this.#isMoving) return;
    if (this.#derivation?.hasLess) this.#derivation.back();
    else if (this.index > 0) this.#goTo(this.index - 1);
  }

  /** @param {number} index */
  async #goTo(index) {
    const { stage } = this;
    const { entries } = this.lecture;
    const address = addressAt(entries, index);
    const [from, to] = [figureAt(entries, this.index), figureAt(entries, index)];
    this.#isMoving = true;
    finishOwnQuestion();
    if (stage && address.pathname === location.pathname) {
      this.#leavingItem.abort();
      if (to && to.key !== from?.key) await showFigure(stage, to, from?.item.kind === "step");
      if (this.signal.aborted) return;
      history.replaceState(null, "", address);
      this.index = index;
      this.#arrive();
      scrollTo(0, 0);
    } else await goOrExplain(address.href, "replace");
    this.#isMoving = false;
  }

  #arrive() {
    const { index, stage } = this;
    const key = this.lecture.entries.at(index)?.key ?? END;
    updatePresentation({ key, index });
    browserNotes.set(ON_SCREEN, { lecture: this.lecture.id, key, at: Date.now() });
    this.#leavingItem = new AbortController();
    const question = this.#question;
    this.#offered = question ? offer(question, stage, this.#leavingItem.signal, key) : null;
    if (question === EYE_FIT) openEyeFit(this.#leavingItem.signal);
    taughtRoom()?.watch(() => this.#showPlace(), this.#leavingItem.signal);
    this.#showPlace();
  }

  get #question() {
    const item = this.#item;
    if (item?.kind === "question") return item.question;
    if (item?.kind === "eye-fit") return this.stage ? undefined : EYE_FIT;
    return find(QUESTION_ON_SCREEN)?.dataset.question;
  }

  #showPlace() {
    const { entries } = this.lecture;
    const isEnd = !this.#item;
    setText(this.#place, isEnd ? "The end" : `${this.index + 1} of ${entries.length}`);
    setText(this.#next, this.#nextAction.label);
    this.#back.disabled = this.index === 0 && !this.#derivation?.hasLess;
    this.#next.disabled = isEnd;
  }

  /** The lecture may be changed in another window, or added to from this page. */
  async #reread() {
    const lecture = await readLecture(this.lecture.id);
    const key = this.lecture.entries.at(this.index)?.key;
    const index = key ? lecture?.entries.findIndex((entry) => entry.key === key) : lecture?.entries.length;
    // An item that is removed while it is on screen stays until the teacher moves to another page.
    if (!lecture || index === undefined || index < 0 || this.#isMoving || this.signal.aborted) return;
    [this.lecture, this.index] = [lecture, index];
    this.#showPlace();
  }

  #showOutline() {
    const actions = { goTo: (/** @type {number} */ index) => this.#goTo(index), finish: () => this.#finish() };
    showOutline(this.lecture, this.index, this.known, actions);
  }

  #finish() {
    stopLeading();
    endPresentation();
    goOrExplain(lectureAddress(this.lecture.id), "replace");
  }
}

/** On a page that is not part of the lecture. @param {StoredLecture} lecture @param {number} index @param {AbortSignal} signal */
function offerWayBack(lecture, index, signal) {
  const { length } = lecture.entries;
  const place = index < length ? `item ${index + 1} of ${length}` : "the end";
  const resume = newButton("Back to the lecture", "primary", async () => {
    const now = await currentPlace();
    if (now) goOrExplain(addressAt(now.lecture.entries, now.index).href);
  });
  const end = newButton("End the lecture", "quiet", () => {
    stopLeading();
    endPresentation();
    bar.remove();
  });
  const bar = showBar([element("p", {}, `Paused at ${place}.`), end, resume], signal);
}

/** @param {Stage | null} stage @param {AbortSignal} signal */
export async function present(stage, signal) {
  const found = await withRetries(
    () => Promise.all([currentPlace(), catalogue()]),
    () => !signal.aborted,
  );
  if (!found) return;
  const [place, known] = found;
  if (!place) return endPresentation();
  const { lecture, index } = place;
  if (!isPresenting()) return offerWayBack(lecture, index, signal);
  const address = addressAt(lecture.entries, index);
  // The lecture or the class has changed since this address was made.
  if (address.pathname !== location.pathname) return goOrExplain(address.href, "replace");
  leadClass();
  new Presenter(lecture, index, known, stage, signal);
}
