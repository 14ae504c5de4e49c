/** The teacher's hold on the question: how many have answered, and Close, Reveal and Ask again. */

import { element, setText } from "../dom.js";

/** @import { Room } from "./room.js" */

/** Each button's text, the states in which it shows, and what it asks for. */
const MOVES = [
  ["Close", ["open"], { state: "closed" }],
  ["Reopen", ["closed"], { state: "open" }],
  ["Ask again", ["closed", "revealed"], { state: "open", again: true }],
  ["Reveal", ["open", "closed"], { state: "revealed" }],
];

/** @param {Room} room @param {string} name */
export const ask = (room, name) => room.attempt("PUT", "/question", { name, again: true });

/** @param {Room} room @param {AbortSignal} signal */
export function questionControls(room, signal) {
  const count = element("b");
  const tally = element("p", { class: "tally", tabindex: "-1" }, count, " answered");
  const buttons = MOVES.map(([text, , move]) => {
    const button = element("button", { type: "button", class: text === "Reveal" ? "primary" : "" }, text);
    button.addEventListener("click", () =>
      room.attempt("PUT", "/question", { name: room.news.question.name, ...move }),
    );
    return button;
  });
  room.watch(() => {
    setText(count, String(room.answered));
    buttons.forEach((button, index) => {
      const hidden = !MOVES[index][1].includes(room.news.question.state);
      if (hidden && button === document.activeElement) tally.focus();
      button.hidden = hidden;
    });
  }, signal);
  return element("div", { class: "asking", role: "group", "aria-label": "The question" }, tally, ...buttons);
}
