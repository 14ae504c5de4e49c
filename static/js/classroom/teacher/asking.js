/** The teacher's hold on the question: how many have answered, and Close, Reveal and Ask again. */

import { element, newButton, setText } from "../../core/dom.js";
import { pause } from "../../core/server.js";

/** @import { Room } from "../room.js" */

/** Each button's text, the states in which it shows, and what it asks for. */
const MOVES = [
  ["Close", ["open"], { state: "closed" }],
  ["Reopen", ["closed"], { state: "open" }],
  ["Ask again", ["closed", "revealed"], { state: "open", again: true }],
  ["Reveal", ["open", "closed"], { state: "revealed" }],
];
/** One button takes another's place, so they all rest for as long as a double click can last. */
const REST_MS = 500;

/** @type {Set<HTMLElement>} */
const buttons = new Set();
let resting = false;

/** @param {Room} room @param {object} request */
async function move(room, request) {
  if (resting) return false;
  /** @param {boolean} now */
  function rest(now) {
    resting = now;
    for (const button of buttons) button.ariaDisabled = String(now);
  }
  rest(true);
  pause(REST_MS).then(() => rest(false));
  return room.attempt("PUT", "/question", request);
}

/** A question that has answers comes back closed, with those answers, rather than as a new round. @param {Room} room @param {string} name */
export const ask = async (room, name) =>
  name === room.news.question.name ||
  move(room, { name, state: room.news.answered_questions.includes(name) ? "closed" : "open" });

/** @param {HTMLElement} button @param {AbortSignal} signal */
export function restsAfterMoves(button, signal) {
  buttons.add(button);
  button.ariaDisabled = String(resting);
  signal.addEventListener("abort", () => buttons.delete(button));
  return button;
}

/** @param {Room} room @param {AbortSignal} signal */
export function questionControls(room, signal) {
  const count = element("b");
  const tally = element("p", { class: "tally", tabindex: "-1" }, count, " answered");
  const moves = MOVES.map(([text, , request]) => {
    const press = () => move(room, { name: room.news.question.name, ...request });
    return restsAfterMoves(newButton(text, text === "Reveal" ? "primary" : "", press), signal);
  });
  room.watch(() => {
    setText(count, String(room.answered));
    moves.forEach((button, index) => {
      const hidden = !MOVES[index][1].includes(room.news.question.state);
      if (hidden && button === document.activeElement) tally.focus();
      button.hidden = hidden;
    });
  }, signal);
  return element("div", { class: "asking", role: "group", "aria-label": "The question" }, tally, ...moves);
}
