/** A teacher's preview of one task. It shows a practice question, which no bank can hold. */

import { one, setText } from "../core/dom.js";
import { causeOf, post } from "../core/server.js";
import { fill, newVariant, showQuestion } from "./questions.js";

/** @param {(message: string) => void} say For a failure while the dialog is still closed. @param {AbortSignal} signal */
export function bindPreview(say, signal) {
  const dialog = one("dialog#preview");
  const trouble = one("[role=alert]", dialog);
  let latest = newVariant("");

  /** @param {string} task @param {string} title */
  async function show(task, title) {
    const asked = newVariant(task);
    latest = asked;
    try {
      const [question, solved] = await Promise.all([
        post("practice/question", asked),
        post("practice/solution", asked),
      ]);
      if (latest !== asked || signal.aborted) return;
      setText(one("h2", dialog), title);
      setText(trouble, "");
      showQuestion(dialog, question, { target: "_blank" });
      fill(dialog, "solution", solved.html);
      fill(dialog, "slips", solved.slips_html);
      if (dialog.open) return;
      dialog.showModal();
      dialog.scrollTop = 0;
    } catch (error) {
      if (dialog.open) setText(trouble, causeOf(error));
      else say(causeOf(error));
    }
  }

  one("button[type=button]", dialog).addEventListener("click", () =>
    show(latest.task, one("h2", dialog).textContent ?? ""),
  );
  // An example that is still on its way must not open the dialog again.
  dialog.addEventListener("close", () => {
    latest = { ...latest };
  });
  return show;
}
