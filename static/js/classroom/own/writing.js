/** The dialog in which a teacher writes a question during a class. What is typed is kept until it is asked. */

import { element, newButton, setText } from "../../core/dom.js";
import { causeOf } from "../../core/server.js";
import { browserNotes } from "../../storage/notes.js";
import { askOwn } from "./asking.js";
import { QuestionForm } from "./form.js";

/** @import { Scene } from "../../types.js" */
/** @import { Room } from "../room.js" */

const DRAFT = "question-draft";

/** @param {Room} room @param {Scene | string | null} figure As for `askOwn`. */
function writeQuestion(room, figure) {
  const form = new QuestionForm(/** @type {import("./form.js").Draft | null} */ (browserNotes.get(DRAFT)));
  const withFigure = element("input", { type: "checkbox", checked: "" });
  const figureSwitch = element("label", { class: "switch" }, withFigure, "Show the figure with the question");
  figureSwitch.hidden = !figure;
  const status = element("p", { role: "alert" });
  const title = element("h2", { id: "writing-title" }, "Ask your own question");
  const send = newButton("Ask the class", "primary", ask);
  const dialog = element(
    "dialog",
    { class: "writing-question", "aria-labelledby": title.id },
    element("header", {}, title, newButton("Close", "quiet", close)),
    form.root,
    element("p", { class: "hint" }, "If the class can see this screen, do not enter the correct answer."),
    status,
    element("footer", {}, figureSwitch, send),
  );

  function close() {
    dialog.close();
  }

  async function ask() {
    const question = send.ariaDisabled !== "true" && form.read();
    if (!question) return;
    send.ariaDisabled = "true";
    setText(status, "");
    try {
      if (await askOwn(room, question, withFigure.checked ? figure : null)) {
        browserNotes.set(DRAFT, null);
        close();
      }
    } catch (error) {
      setText(status, causeOf(error));
    }
    send.ariaDisabled = "false";
  }

  form.root.addEventListener("input", () => browserNotes.set(DRAFT, form.draft));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  form.focus();
}

/** @param {Room} room @param {() => Scene | string | null} figure Gives the figure that is on screen. */
export const ownQuestionButton = (room, figure) =>
  newButton("Your own question", "own-question", () => writeQuestion(room, figure()));
