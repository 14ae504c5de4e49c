/** The ways that a user's data arrive: chosen, dropped or pasted. */

import { find, isTyping, one } from "../../core/dom.js";
import { causeOf } from "../../core/server.js";
import { openSceneFile } from "../../sharing/links.js";
import { browserNotes } from "../../storage/notes.js";
import { button, onPress } from "../common.js";
import { Preview } from "./preview.js";

const PASTED = "Pasted cells";

/** @param {import("../../core/stage.js").Stage} stage */
export function bindImporting(stage) {
  const { signal } = stage;
  const dialog = one("dialog#bring");
  const [file, cells] = [one("input[name=file]", dialog), one("textarea[name=cells]", dialog)];
  const preview = new Preview(stage);
  /** Other dialogs have their own use for what is pasted, and must not have the table changed behind them. */
  const isAllowed = () =>
    !button("bring").classList.contains("withheld") && !find("dialog[open]:not(#bring, #preview)");

  /** @param {File} chosen */
  function open(chosen) {
    if (!chosen.name.toLowerCase().endsWith(".json")) return preview.open(chosen, chosen.name);
    dialog.close();
    return openSceneFile(stage, chosen, (message) => stage.warn(message)).catch((error) =>
      stage.warn(`The file could not be opened. ${causeOf(error)}`),
    );
  }

  onPress("bring", () => {
    dialog.showModal();
    button("choose").focus();
  });
  cells.value = browserNotes.get("cells") ?? "";
  cells.addEventListener("input", () => browserNotes.set("cells", cells.value || null));
  onPress("choose", () => file.click());
  onPress("read", () => (cells.value.trim() ? preview.open(cells.value, PASTED) : cells.focus()));
  file.addEventListener("change", () => {
    if (file.files?.length) open(file.files[0]);
    file.value = "";
  });

  /** @param {DragEvent} event */
  function drag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("lab-dropping", event.type === "dragover" && isAllowed());
    if (event.type === "drop" && isAllowed() && event.dataTransfer.files.length) open(event.dataTransfer.files[0]);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    document.addEventListener(type, drag, { signal });

  /** @param {ClipboardEvent} event */
  function paste(event) {
    const { target, clipboardData } = event;
    if (!clipboardData) return;
    const text = clipboardData.getData("text/plain");
    if (!isAllowed() || (isTyping(target) && target !== cells)) return;
    // A spreadsheet also copies a picture of its cells, so text comes first.
    if (/[\t\r\n]/.test(text.trim())) preview.open(text, PASTED);
    else if (!text && clipboardData.files.length) open(clipboardData.files[0]);
    else return;
    event.preventDefault();
  }
  document.addEventListener("paste", paste, { signal });
}
