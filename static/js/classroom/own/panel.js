/** A teacher's own question, beside the figure of whatever page the teacher is on. */

import { element, newButton, one } from "../../core/dom.js";
import { questionControls } from "../teacher/asking.js";
import { keepFitted, Vote } from "../vote.js";
import { finish } from "./asking.js";

/** @import { Stage } from "../../core/stage.js" */
/** @import { Room } from "../room.js" */

/** @param {HTMLElement} question @param {Node[]} controls @param {AbortSignal} signal */
export function questionPanel(question, controls, signal) {
  const ballot = element("div", { class: "ballot" }, question);
  const attributes = { class: "question-panel", "aria-label": "Question for the class", hidden: "" };
  const panel = element("section", attributes, ballot, element("footer", {}, ...controls));
  keepFitted(ballot, signal);
  one("main").before(panel);
  signal.addEventListener("abort", () => panel.remove());
  return panel;
}

/** Shows the class's question for as long as it is one of the teacher's own. @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
export function showOwnQuestions(room, stage, signal) {
  const vote = new Vote(room, signal);
  const done = () => room.hasOwnQuestion && finish(room, room.news.question.name);
  const panel = questionPanel(vote.root, [questionControls(room, signal), newButton("Done", "", done)], signal);
  room.watch(() => {
    const arrives = panel.hidden && room.hasOwnQuestion;
    panel.hidden = !room.hasOwnQuestion;
    if (room.hasOwnQuestion) vote.show();
    if (arrives) panel.scrollIntoView({ block: "nearest" });
  }, signal);
  room.addEventListener("leave", () => panel.remove(), { signal });
  // The panel covers a lesson's text, so going to another step ends the question.
  let step = stage?.store.scene.step;
  stage?.store.addEventListener("change", () => {
    if (step !== stage.store.scene.step) done();
    step = stage.store.scene.step;
  });
}
