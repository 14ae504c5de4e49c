/** The fit by eye: a student's own attempt while the question is open, and otherwise the class's picture. */

import { Figure } from "../charts/figure.js";
import { element, embedded, setText } from "../core/dom.js";
import { Loop } from "../core/loop.js";

import { Store } from "../core/store.js";
import { answerStatus, ownAnswer, ownAnswerIn, pictureOfLine, send } from "./student/answering.js";

/** @import { ChartSpec, Picture } from "../types.js" */
/** @import { Room } from "./room.js" */

const OUTDATED = "The server is not answering, so the line cannot be redrawn. The two circles show where it is.";

/** Adds the student's own line of each round. @param {Picture} picture @param {Room} room */
function withOwn(picture, room) {
  /** @param {ChartSpec} chart @returns {ChartSpec} */
  function marked(chart) {
    const line = chart.name !== "scores" && ownAnswerIn(room, chart)?.line;
    return line ? { ...chart, marks: [...chart.marks, { ...line, ink: "outlier", width: 3, dash: "dot" }] } : chart;
  }
  return { ...picture, charts: picture.charts.map(marked) };
}

export class EyeFit {
  #button = element("button", { type: "button", class: "primary" }, "Send my line");
  #status = element("p", { class: "answer-status", role: "status" });
  controls = element("div", { class: "sending" }, this.#button, this.#status);
  #shown = "";
  #outdated = false;

  /** @param {Room} room @param {HTMLElement} root @param {AbortSignal} signal */
  constructor(room, root, signal) {
    const { scene, picture } = embedded("attempt");
    const last = room.membership.line;
    this.room = room;
    this.attempt = picture;
    this.store = new Store({ ...scene, knobs: last ?? scene.knobs });
    this.figure = new Figure(root, this.store, signal);
    const loop = new Loop({
      isDragging: () => this.store.inGesture,
      ask: () => pictureOfLine(this.store.scene.knobs),
      show: (next) => {
        this.attempt = next;
        this.#outdated = false;
        if (!this.#drawing) return;
        this.figure.show(next);
        this.show();
      },
      fail: () => {
        this.#outdated = true;
        if (this.#drawing) this.show();
      },
      busy: (busy) => this.figure.showBusy(busy),
      signal,
    });
    this.store.addEventListener("change", () => {
      loop.want();
      this.show();
    });
    this.store.addEventListener("settle", () => room.remember({ line: this.store.scene.knobs }));
    this.#button.addEventListener("click", () => send(room, { knobs: this.store.scene.knobs }));
    if (last) loop.want();
  }

  get #drawing() {
    const { question } = this.room.news;
    return !this.room.teaching && question.state === "open" && question.kind === "line";
  }

  show() {
    const { room } = this;
    const { state, picture } = room.news.question;
    const own = room.teaching ? undefined : ownAnswer(room);
    const wanted = `${room.asked} ${state} ${JSON.stringify([own?.line, picture?.charts.map(({ title }) => title)])}`;
    if (picture && wanted !== this.#shown) this.figure.show(this.#drawing ? this.attempt : withOwn(picture, room));
    this.#shown = wanted;
    this.#button.hidden = !this.#drawing;
    const moved = this.#drawing && own && JSON.stringify(own.knobs) !== JSON.stringify(this.store.scene.knobs);
    const unsent = "You have moved your line. Send it again to change your answer.";
    const isOutdated = this.#drawing && this.#outdated;
    if (isOutdated) this.figure.showOutdated();
    const status = moved ? unsent : answerStatus(room, isOutdated ? "" : "Nobody can see who drew which line.");
    setText(this.#status, isOutdated ? `${status} ${OUTDATED}` : status);
  }
}
