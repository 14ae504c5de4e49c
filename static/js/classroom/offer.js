/** A lecture's question: what is shown before it is asked, and what the clicker does at each stage. */

import { element, find, newButton, one, setText } from "../core/dom.js";
import { causeOf, post, withRetries } from "../core/server.js";
import { askOwn, finish } from "./own/asking.js";
import { questionPanel } from "./own/panel.js";
import { onClassScreen, taughtRoom } from "./room.js";
import { ask, showAnswers } from "./teacher/asking.js";
import { leaderOf } from "./teacher/leading.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { OwnQuestion } from "./own/form.js" */
/** @import { Room } from "./room.js" */

/** @typedef {{label: string, run: () => unknown}} Action */
/** @typedef {() => Action | null} Offer Gives the clicker's next action, or null once the question needs none. */

/** @param {Room} room @returns {Action} */
const revealing = (room) => ({ label: "Next: show the answers", run: () => showAnswers(room) });

/** The clicker must still move on when the class cannot be reached. @param {Room} room */
const isReachable = (room) => room.open && !room.outage;

/**
 * A teacher's own question covers the item on screen, even one that was typed in the middle of the lecture.
 * @param {boolean} isPlanned Whether the item is itself a question, which ends when the lecture moves on.
 * @returns {Action | null}
 */
export function ownQuestionAction(isPlanned) {
  const room = taughtRoom();
  if (!room?.hasOwnQuestion || !isReachable(room)) return null;
  const { name, state } = room.news.question;
  if (state !== "revealed") return revealing(room);
  return isPlanned ? null : { label: "Next: close the question", run: () => finish(room, name) };
}

/** @param {Room} room @param {() => string | undefined} name @param {() => unknown} askIt @param {AbortSignal} signal @returns {Offer} */
function askThenReveal(room, name, askIt, signal) {
  /** It stays true while the teacher asks another question, so that the clicker does not return to this one. */
  let isRevealed = false;
  room.watch(() => {
    if (room.news.question.name === name()) isRevealed = room.news.question.state === "revealed";
  }, signal);
  return () => {
    const { question, answered_questions } = room.news;
    if (isRevealed || !isReachable(room)) return null;
    if (question.name === name() && !question.finished) return revealing(room);
    const label = answered_questions.includes(name() ?? "") ? "Next: return to the vote" : "Next: ask the class";
    return { label, run: () => room.hasNews && askIt() };
  };
}

/** @param {Room} room @param {string} name @param {AbortSignal} signal @returns {Offer} */
function offerByName(room, name, signal) {
  function askIt() {
    if (!onClassScreen()) leaderOf(room).leadFromThisTab();
    ask(room, name);
  }
  return askThenReveal(room, () => name, askIt, signal);
}

/** A lesson's question without a class. @param {string} name @returns {Offer} */
const answerInLesson = (name) => () => {
  const right = find(`[data-question="${name}"] [data-right]:not([aria-pressed=true])`);
  return right ? { label: "Next: show the answer", run: () => right.click() } : null;
};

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
  const button = newButton("Show the answer", "primary", showAnswer);
  button.hidden = (question.right ?? null) === null;
  const how = question.kind === "choice" ? "Raise your hand for your answer." : "Write down your answer.";
  const { reveal } = showQuestion(question, [element("p", { class: "answer-status" }, how), button], signal);
  function showAnswer() {
    if (document.activeElement === button) one("main").focus({ preventScroll: true });
    button.hidden = true;
    reveal();
  }
  return () => (button.hidden ? null : { label: "Next: show the answer", run: showAnswer });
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
  const nextAction = askThenReveal(room, name, askIt, signal);
  return () => (hasFailed && !room.hasOwnQuestion ? null : nextAction());
}

/**
 * Shows a question until `signal` is aborted. Without a class, it is for a show of hands.
 * @param {OwnQuestion | string} question A lesson's question is given by its name, and its step shows it.
 * @param {Stage | null} stage Its figure goes to the phones. @param {AbortSignal} signal
 * @param {string} [key] Tells apart two questions that have the same words.
 * @returns {Offer}
 */
export function offer(question, stage, signal, key = "") {
  const room = taughtRoom();
  if (typeof question === "string") return room ? offerByName(room, question, signal) : answerInLesson(question);
  return room ? offerToClass(room, question, stage, signal, key) : offerForHands(question, signal);
}
