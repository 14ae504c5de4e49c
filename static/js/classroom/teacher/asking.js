/** The teacher's controls for the question: how many have answered, and the buttons that change its state. */

import { element, newButton, setText } from "../../core/dom.js";
import { pause } from "../../core/server.js";

/** @import { QuestionRequest } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** @type {[string, string[], Partial<QuestionRequest>][]} A button's text, the states that show it, and its request. */
const COMMANDS = [
  ["Stop voting", ["open"], { state: "closed" }],
  ["Reopen", ["closed"], { state: "open" }],
  ["Ask again", ["closed", "revealed"], { state: "open", again: true }],
  ["Show answers", ["open", "closed"], { state: "revealed" }],
];
/** One button takes another's place, so they are all disabled for as long as a double click can last. */
const COOLDOWN_MS = 500;

/** @type {Set<HTMLElement>} */
const buttons = new Set();
let coolingDown = false;

/** @param {Room} room @param {string} name @param {Partial<QuestionRequest>} request */
async function putQuestion(room, name, request) {
  if (coolingDown) return false;
  /** @param {boolean} now */
  function setCoolingDown(now) {
    coolingDown = now;
    for (const button of buttons) button.ariaDisabled = String(now);
  }
  setCoolingDown(true);
  pause(COOLDOWN_MS).then(() => setCoolingDown(false));
  return room.attempt("PUT", "/question", { name, ...request });
}

/** A question that has answers comes back closed, with those answers, rather than as a new round. @param {Room} room @param {string} name */
export const ask = async (room, name) =>
  (name === room.news.question.name && !room.news.question.finished) ||
  putQuestion(room, name, { state: room.news.answered_questions.includes(name) ? "closed" : "open" });

/** @param {Room} room */
export const showAnswers = (room) => putQuestion(room, room.news.question.name, { state: "revealed" });

/** Disables a button for a moment after each command. @param {HTMLButtonElement} button @param {AbortSignal} signal */
export function withCooldown(button, signal) {
  buttons.add(button);
  button.ariaDisabled = String(coolingDown);
  signal.addEventListener("abort", () => buttons.delete(button));
  return button;
}

/** @param {Room} room @param {AbortSignal} signal */
export function questionControls(room, signal) {
  const count = element("b");
  const tally = element("p", { class: "tally", tabindex: "-1" }, count, " answered");
  const commands = COMMANDS.map(([text, , request]) => {
    const press = () => putQuestion(room, room.news.question.name, request);
    return withCooldown(newButton(text, text === "Show answers" ? "primary" : "", press), signal);
  });
  room.watch(() => {
    setText(count, String(room.answered));
    commands.forEach((button, index) => {
      const hidden = !COMMANDS[index][1].includes(room.news.question.state);
      if (hidden && button === document.activeElement) tally.focus();
      button.hidden = hidden;
    });
  }, signal);
  return element("div", { class: "asking", role: "group", "aria-label": "The question" }, tally, ...commands);
}
