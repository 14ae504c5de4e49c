/** The list of a lecture's items, from which a presenter can jump to any of them. The class can see it, so it has no notes. */

import { element, newButton } from "../core/dom.js";
import { showTypeset } from "../sharing/typeset.js";
import { describe, titleOf } from "./catalogue.js";
import { lectureAddress } from "./presentation.js";

/**
 * @param {import("./storage.js").StoredLecture} lecture @param {number} current @param {import("./catalogue.js").Catalogue} known
 * @param {{goTo: (index: number) => unknown, finish: () => unknown}} actions
 */
export function showOutline(lecture, current, known, { goTo, finish }) {
  const rows = lecture.entries.map(({ item }, index) => {
    const title = element("span");
    showTypeset(title, describe(known, item).title);
    const jump = newButton(title, "quiet", () => {
      dialog.close();
      if (index !== current) goTo(index);
    });
    Object.assign(jump, { ariaCurrent: index === current ? "step" : null, autofocus: index === current });
    return element("li", {}, jump);
  });
  /** @type {HTMLDialogElement} */
  const dialog = element(
    "dialog",
    { class: "outline", "aria-labelledby": "outline-title" },
    element(
      "header",
      {},
      element("h2", { id: "outline-title" }, titleOf(lecture)),
      newButton("Close", "quiet", () => dialog.close()),
    ),
    element("ol", {}, ...rows),
    element(
      "div",
      { class: "buttons" },
      element(
        "a",
        { class: "button", href: lectureAddress(lecture.id), target: "_blank" },
        "Open the notes in a new tab",
      ),
      newButton("End the lecture", "", finish),
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
