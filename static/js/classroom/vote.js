/** A vote, on the class's screen or in the place of a lesson's own question. The server writes its HTML. */

import { all, element, find, setText, targetOf } from "../core/dom.js";
import { answerStatus, ownAnswer, send } from "./student/answering.js";

/** @import { Room } from "./room.js" */

/** The name of the lesson's question that is on screen. It is empty if there is none. */
export const questionOnScreen = () =>
  all(".question[data-question]").find((own) => !own.parentElement?.closest("[hidden]"))?.dataset.question ?? "";

export class Vote {
  #options = element("div", { class: "question", role: "group", "aria-labelledby": "vote-text" });
  #status = element("p", { class: "answer-status", role: "status" });
  root = element("div", { class: "vote" }, this.#options, this.#status);
  #html = "";
  #asked = "";

  /** @param {Room} room */
  constructor(room) {
    this.room = room;
    this.#options.addEventListener("click", (event) => {
      const choice = all(".option", this.root).findIndex((option) => option.contains(targetOf(event)));
      const { state } = room.news.question;
      if (choice >= 0 && state === "revealed") this.#explain(choice);
      else if (choice >= 0 && state === "open" && !room.teaching) send(room, { choice });
    });
  }

  show() {
    const { room } = this;
    const { state } = room.news.question;
    const html = room.news.question.html ?? "";
    const own = room.teaching ? undefined : ownAnswer(room)?.choice;
    if (html !== this.#html) {
      this.#html = this.#options.innerHTML = html;
      this.#explain(own);
    }
    all(".option", this.root).forEach((option, index) => {
      option.ariaPressed = String(index === own);
      option.ariaDisabled = String(state === "closed" || (state === "open" && room.teaching));
    });
    setText(this.#status, room.teaching ? "" : answerStatus(room, "Choose one answer. Nobody can see who chose it."));
    // On a phone the options may be below the fold.
    if (!room.teaching && this.#asked !== room.asked) this.root.scrollIntoView({ block: "nearest" });
    this.#asked = room.asked;
  }

  /** @param {number | undefined} choice */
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
  const vote = new Vote(room);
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
  room.watch(() => {
    replace(find(`.question[data-question="${room.news.question.name}"]`));
    if (replaced) vote.show();
  }, signal);
  room.addEventListener("leave", () => replace(null), { signal });
}
