/** What a lecture needs of the class: to put a question before it, and to make it follow. */

import { element, newButton, one, setText } from "../core/dom.js";
import { causeOf, post, withRetries } from "../core/server.js";
import { askOwn, finish } from "./own/asking.js";
import { questionPanel } from "./own/panel.js";
import { currentRoom, onClassScreen } from "./room.js";
import { ask, showAnswers } from "./teacher/asking.js";
import { leaderOf } from "./teacher/leading.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { OwnQuestion } from "./own/form.js" */
/** @import { Room } from "./room.js" */

/**
 * @typedef {object} Offer
 * @property {() => unknown} ask Asks the class now.
 * @property {() => boolean} advance Asks, or else shows the answers. It gives false if both have been done.
 */

function taughtRoom() {
  const room = currentRoom();
  return room?.teaching ? room : null;
}

/** Does nothing unless this tab teaches a class. */
export function startFollowMe() {
  const room = taughtRoom();
  const once = new AbortController();
  room?.watch(() => {
    once.abort();
    if (room.news.follow_me) leaderOf(room).leadFromThisTab();
    else leaderOf(room).toggle();
  }, once.signal);
}

/** @param {Room} room @param {string | undefined} name @param {() => unknown} askIt */
function advanceInClass(room, name, askIt) {
  const { question } = room.news;
  // The clicker must still work when the class cannot be reached.
  if (!room.open || room.outage) return false;
  if (!room.hasNews) return true;
  if (question.name === name && question.state === "revealed") return false;
  if (question.name === name && !question.finished) showAnswers(room);
  else askIt();
  return true;
}

/** @param {string} name @returns {Offer} */
function offerByName(name) {
  const room = taughtRoom();
  function askIt() {
    if (!room) return;
    if (!onClassScreen()) leaderOf(room).leadFromThisTab();
    ask(room, name);
  }
  return { ask: askIt, advance: () => Boolean(room && advanceInClass(room, name, askIt)) };
}

/** The question before the class is asked, or for a show of hands. @param {OwnQuestion} question @param {Node[]} controls @param {AbortSignal} signal */
function showQuestion(question, controls, signal) {
  const shown = element("div", { class: "question" }, element("p", {}, question.text));
  const panel = questionPanel(element("div", { class: "vote offered" }, shown), controls, signal);
  panel.hidden = false;
  const typeset = withRetries(
    () => post("questions/preview", { question }),
    () => !signal.aborted,
  );
  /** @param {"html" | "revealed_html"} form */
  async function show(form) {
    const preview = await typeset;
    if (!preview) return;
    shown.innerHTML = preview[form].replace(' id="vote-text"', "");
    for (const option of shown.querySelectorAll("button")) option.ariaDisabled = "true";
    shown.dispatchEvent(new Event("reply", { bubbles: true }));
  }
  show("html");
  return { panel, reveal: () => show("revealed_html") };
}

/** @param {OwnQuestion} question @param {AbortSignal} signal @returns {Offer} */
function offerForHands(question, signal) {
  const button = newButton("Show the answer", "primary", advance);
  button.hidden = (question.right ?? null) === null;
  const how = question.kind === "choice" ? "Raise your hand for your answer." : "Write down your answer.";
  const { reveal } = showQuestion(question, [element("p", { class: "answer-status" }, how), button], signal);
  function advance() {
    if (button.hidden) return false;
    if (document.activeElement === button) one("main").focus({ preventScroll: true });
    button.hidden = true;
    reveal();
    return true;
  }
  return { ask() {}, advance };
}

/** @param {Room} room @param {OwnQuestion} question @param {Stage | null} stage @param {AbortSignal} signal @param {string} key @returns {Offer} */
function offerToClass(room, question, stage, signal, key) {
  const identity = JSON.stringify([key, question]);
  const name = () => room.membership.offered?.[identity];
  const button = newButton("Ask the class", "primary", askIt);
  const { panel } = showQuestion(question, [button], signal);
  let [isAsking, hasFailed] = [false, false];
  /** @type {string | null} Its name, from when it is stored until the news of that arrives. */
  let awaited = null;

  async function askIt() {
    const known = name();
    if (isAsking || awaited) return;
    // One that nobody answered is asked afresh, because its figure may have changed since.
    if (known && room.news.answered_questions.includes(known)) return ask(room, known);
    isAsking = true;
    try {
      const asked = await askOwn(room, question, stage?.store.scene ?? null);
      awaited = asked === room.news.question.name ? null : asked;
      if (asked) room.remember({ offered: { ...room.membership.offered, [identity]: asked } });
      if (asked && signal.aborted) finish(room, asked);
      hasFailed = !asked;
    } catch (error) {
      hasFailed = true;
      room.report(causeOf(error), true);
    }
    isAsking = false;
  }

  room.watch(() => {
    if (awaited === room.news.question.name) awaited = null;
    panel.hidden = room.hasOwnQuestion;
    const hasAnswers = room.news.answered_questions.includes(name() ?? "");
    setText(button, hasAnswers ? "Back to this question’s answers" : "Ask the class");
  }, signal);
  // By the end of this task the next page has arrived. The class screen goes on showing the question.
  signal.addEventListener("abort", () =>
    queueMicrotask(() => {
      const asked = name();
      if (asked && room.open && !onClassScreen()) finish(room, asked);
    }),
  );
  return { ask: askIt, advance: () => !(hasFailed && !room.hasOwnQuestion) && advanceInClass(room, name(), askIt) };
}

/**
 * Shows a question until `signal` is aborted. Without a class, it is for a show of hands.
 * @param {OwnQuestion | string} question A lesson's question is given by its name, and its step shows it.
 * @param {Stage | null} stage Its figure goes to the phones. @param {AbortSignal} signal
 * @param {string} [key] Tells apart two questions that have the same words.
 * @returns {Offer}
 */
export function offer(question, stage, signal, key = "") {
  if (typeof question === "string") return offerByName(question);
  const room = taughtRoom();
  return room ? offerToClass(room, question, stage, signal, key) : offerForHands(question, signal);
}
