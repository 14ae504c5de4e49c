/** A question with options or a number to type, on any page. The server writes its HTML. */

import { all, element, find, onFontLoad, setText, shrinkToFit, targetOf } from "../core/dom.js";
import { StillFigure } from "./still-figure.js";
import { answerStatus, ownAnswer, ownAnswerIn, send, shownNumber } from "./student/answering.js";
import { NumberField } from "./student/number-field.js";

/** @import { ChartSpec, Mark } from "../types.js" */
/** @import { Room } from "./room.js" */

/** The name of the lesson's question that is on screen. It is empty if there is none. */
export const questionOnScreen = () =>
  all(".question[data-question]").find((own) => !own.parentElement?.closest("[hidden]"))?.dataset.question ?? "";

const PROMPTS = {
  choice: "Choose one answer. Nobody can see who chose it.",
  number: "Type a number. Nobody can see who sent it.",
};

/** A long question gives up some size rather than scroll. @param {HTMLElement} ballot @param {AbortSignal} signal */
export function keepFitted(ballot, signal) {
  const fit = () => shrinkToFit(ballot, [1, 0.9, 0.8, 0.7, 0.6, 0.55]);
  ballot.addEventListener("reply", fit);
  new ResizeObserver(fit).observe(ballot);
  onFontLoad(fit, signal);
}

/** The place of the option that was clicked, or -1. @param {Element} question @param {Event} event */
const clickedOption = (question, event) =>
  all(".option", question).findIndex((option) => option.contains(targetOf(event)));

/** @param {ChartSpec} chart A dot plot. @param {Room} room @returns {ChartSpec} */
function withOwn(chart, room) {
  const x = ownAnswerIn(room, chart)?.number;
  if (x === undefined) return chart;
  /** @type {Mark} */
  const own = {
    kind: "points",
    ids: null,
    x: [x],
    y: [1],
    symbol: "diamond",
    size: 7,
    ink: "outlier",
    fill: 1,
    label: `You: ${shownNumber(x)}`,
  };
  return { ...chart, marks: [...chart.marks, own] };
}

export class Vote {
  #options = element("div", { class: "question", role: "group", "aria-labelledby": "vote-text" });
  #status = element("p", { class: "answer-status", role: "status" });
  #drawn = "";
  #html = "";
  #asked = "";

  /** @param {Room} room @param {AbortSignal} signal */
  constructor(room, signal) {
    this.room = room;
    this.number = new NumberField(room);
    this.dots = new StillFigure("dots", "The answers", signal);
    this.root = element("div", { class: "vote" }, this.#options, this.number.root, this.dots.root, this.#status);
    this.#options.addEventListener("click", (event) => {
      const choice = clickedOption(this.root, event);
      const { state } = room.news.question;
      if (choice >= 0 && state === "revealed") this.#explain(choice);
      else if (choice >= 0 && state === "open" && !room.teaching) {
        send(room, { choice });
        this.#status.scrollIntoView({ block: "nearest" });
      }
    });
  }

  show() {
    const { room } = this;
    const { state, kind, picture } = room.news.question;
    const dots = picture && { ...picture, charts: picture.charts.map((chart) => withOwn(chart, room)) };
    if (JSON.stringify(dots) !== this.#drawn) this.dots.show(dots);
    this.#drawn = JSON.stringify(dots);
    this.number.show();
    const html = room.news.question.html ?? "";
    const own = room.teaching ? undefined : ownAnswer(room)?.choice;
    if (html !== this.#html) {
      this.#html = this.#options.innerHTML = html;
      this.#explain(own ?? all(".option", this.root).findIndex((option) => option.matches("[data-right]")));
    }
    all(".option", this.root).forEach((option, index) => {
      option.ariaPressed = String(index === own);
      option.ariaDisabled = String(state === "closed" || (state === "open" && room.teaching));
    });
    const onPhones = kind === "number" && state === "open" ? "Type a number on your phone." : "";
    setText(this.#status, room.teaching ? onPhones : answerStatus(room, PROMPTS[kind === "number" ? kind : "choice"]));
    // On a phone the options, or the dots, may be below the fold. If not all fit, the later parts win.
    const asked = `${room.asked} ${state === "revealed"}`;
    if (!room.teaching && this.#asked !== asked) {
      const parts = [this.root, find(".reply:not([hidden])", this.root), find("[data-right]", this.root)];
      for (const part of parts) part?.scrollIntoView({ block: "nearest" });
    }
    this.#asked = asked;
  }

  /** @param {number} choice */
  #explain(choice) {
    all(".reply", this.root).forEach((reply, index) => {
      reply.hidden = index !== choice;
    });
    // Projector mode listens for this, to keep the step on one screen.
    this.root.dispatchEvent(new Event("reply", { bubbles: true }));
  }
}

/** While the class's question is one of this lesson's, the vote stands in for it. @param {Room} room @param {AbortSignal} signal */
export function voteInLesson(room, signal) {
  const vote = new Vote(room, signal);
  /** @type {HTMLElement | null} */
  let replaced = null;
  /** @param {HTMLElement | null} own */
  function replace(own) {
    if (own === replaced) return;
    if (replaced) replaced.hidden = false;
    replaced = own;
    if (!own) return vote.root.remove();
    own.hidden = true;
    own.after(vote.root);
  }
  /** @type {Map<Element, number>} Students who follow the teacher often choose before the voting opens. */
  const early = new Map();
  for (const question of all(".question[data-question]")) {
    question.addEventListener("click", (event) => {
      const choice = clickedOption(question, event);
      if (choice >= 0 && !room.teaching && room.news.follow_me) early.set(question, choice);
    });
  }
  room.watch(() => {
    replace(find(`.question[data-question="${room.news.question.name}"]`));
    if (!replaced) return;
    const choice = early.get(replaced);
    if (choice !== undefined && room.news.question.state === "open") send(room, { choice });
    early.delete(replaced);
    vote.show();
  }, signal);
  room.addEventListener("leave", () => replace(null), { signal });
}
