import { all, one, setText } from "../core/dom.js";
import { withRetries } from "../core/server.js";
import { catalogue } from "../lectures/catalogue.js";
import { bindAddDialogs } from "../lectures/editor/dialogs.js";
import { Editor } from "../lectures/editor/editor.js";
import { bindSaving } from "../lectures/editor/saving.js";
import { readLecture } from "../lectures/storage.js";

/** @param {AbortSignal} signal */
export async function mount(signal) {
  const trouble = one(".page-trouble");
  const known = await withRetries(
    catalogue,
    () => !signal.aborted,
    (message) => setText(trouble, message),
  );
  const lecture = known && (await readLecture(location.pathname.split("/").at(-1) ?? ""));
  if (!known || signal.aborted) return;
  setText(trouble, "");
  if (!lecture) {
    [one(".missing").hidden, one(".tools").hidden] = [false, true];
    return;
  }
  for (const dialog of all("dialog.composing")) {
    dialog.addEventListener("submit", (event) => event.preventDefault());
    one("[data-closes]", dialog).addEventListener("click", () => dialog.close());
  }
  const editor = new Editor(lecture, known, signal);
  bindAddDialogs(editor);
  bindSaving(editor);
}
