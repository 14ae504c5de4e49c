/** A lesson's questions and its challenge. */

import { all, element, one } from "../core/dom.js";
import { withRetries } from "../core/server.js";
import { progressOf, record } from "./progress.js";

/** @import { Stage } from "../core/stage.js" */

/** @param {HTMLElement} reply */
function reveal(reply) {
  reply.hidden = false;
  reply.dispatchEvent(new Event("reply", { bubbles: true }));
  reply.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} question @param {number | undefined} chosen */
function showAnswer(question, chosen) {
  const replies = all(".reply", question);
  all(".option", question).forEach((option, index) => {
    option.ariaPressed = String(index === chosen);
    replies[index].hidden = index !== chosen;
  });
  return replies[chosen ?? -1];
}

/** @param {Record<string, number>} answers */
export function showAnswers(answers) {
  for (const question of all("[data-question]")) showAnswer(question, answers[question.dataset.question ?? ""]);
}

/** @param {string} slug */
export function bindQuestions(slug) {
  for (const question of all("[data-question]")) {
    all(".option", question).forEach((option, chosen) => {
      option.addEventListener("click", () => {
        record(slug, { answers: { ...progressOf(slug).answers, [question.dataset.question ?? ""]: chosen } });
        reveal(showAnswer(question, chosen));
      });
    });
  }
}

/** A verdict is about one scene, so it shows only beside that scene. @param {Stage} stage */
export function bindChallenge(stage) {
  const { store, page, signal } = stage;
  const reply = one(".challenge .reply");
  /** @param {string} style @param {...(Node | string)} content */
  function say(style, ...content) {
    reply.className = `reply ${style}`;
    reply.replaceChildren(...content);
    reveal(reply);
  }
  store.addEventListener("change", () => reply.toggleAttribute("hidden", true));
  one(".challenge button").addEventListener("click", async () => {
    const { scene } = store;
    const verdict = await withRetries(
      () => stage.ask(`lessons/${page}/challenge`),
      () => store.scene === scene && !signal.aborted,
      (message) => say("waiting", message),
    ).catch((error) => {
      reply.hidden = true;
      stage.warn(error);
    });
    if (!verdict) return;
    const { met, message } = verdict;
    say(met ? "right" : "wrong", element("strong", {}, met ? "Solved." : "Not solved yet."), ` ${message}`);
    if (met && !store.isBorrowed) record(page, { challenge: true });
  });
}
