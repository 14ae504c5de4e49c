/** The dialog that gives a lecture as a link or a file. */

import { copy, download, element, one, setText } from "../../core/dom.js";
import { causeOf, post, withRetries } from "../../core/server.js";
import { addressMenu, findAddresses } from "../../sharing/addresses.js";
import { titleOf } from "../catalogue.js";
import { asFile } from "../storage.js";

const TOO_LARGE = "This lecture is too large for a link. Press “Save lecture file” and share the file instead.";

/** @param {import("./editor.js").Editor} editor */
export function bindSaving(editor) {
  const dialog = one("dialog#saving");
  const [link, copier] = [one("input", dialog), one("button[data-copies]", dialog)];
  /** @param {string} message */
  const say = (message) => setText(one("[role=status]", dialog), message);

  async function makeLink() {
    [link.value, copier.disabled] = ["", true];
    say("");
    const answers = await withRetries(
      () => Promise.all([post("lectures/links", { lecture: asFile(editor.lecture) }), findAddresses()]),
      () => dialog.open && dialog.isConnected,
      (message) => say(`The link is not ready. ${message}`),
    ).catch((error) => say(causeOf(error)));
    if (!answers) return;
    const [{ fragment }, addresses] = answers;
    const local = element("p", { class: "hint" }, `This link works on this computer only. ${addresses.advice}`);
    one(".reach", dialog).replaceChildren(addresses.advice ? local : addressMenu(addresses, makeLink));
    dialog.classList.toggle("too-large", !fragment);
    say(fragment ? "" : TOO_LARGE);
    if (fragment) [link.value, copier.disabled] = [new URL(`teach#${fragment}`, addresses.site).href, false];
  }

  one("[data-does=share]").addEventListener("click", () => {
    dialog.showModal();
    makeLink();
  });
  copier.addEventListener("click", () => say(copy(link)));
  one("[data-saves]", dialog).addEventListener("click", () => {
    const words = titleOf(editor.lecture).match(/[\p{L}\p{N}]+/gu) ?? ["my"];
    const file = new Blob([JSON.stringify(asFile(editor.lecture))], { type: "application/json" });
    download(file, `${words.slice(0, 8).join("-").slice(0, 60).toLowerCase()}.lecture.json`);
  });
}
