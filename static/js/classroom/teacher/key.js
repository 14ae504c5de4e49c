/** The teacher's key to a class, as a link that carries it to another browser. */

import { copy, one, setText } from "../../core/dom.js";
import { withRetries } from "../../core/server.js";
import { findAddresses } from "../../sharing/addresses.js";
import { forget } from "../../storage/memberships.js";

/** @param {import("../room.js").Room} room */
export function bindKey(room) {
  const dialog = one("dialog#class-key");
  const field = one("input", dialog);
  const status = one("[role=status]", dialog);
  const copier = one("button[data-copies]", dialog);
  one("[data-command=key]").addEventListener("click", async () => {
    field.value = "";
    copier.disabled = true;
    dialog.showModal();
    const found = await withRetries(
      findAddresses,
      () => dialog.open,
      (message) => setText(status, message),
    );
    if (!found) return;
    field.value = `${found.site}class#${room.membership.code}.${room.membership.token}`;
    copier.disabled = false;
    setText(status, found.advice ? `This link works on this computer only. ${found.advice}` : "");
  });
  copier.addEventListener("click", () => setText(status, copy(field)));
  dialog.addEventListener("close", () => {
    field.value = "";
  });
  one("[data-forgets]", dialog).addEventListener("click", () => {
    if (!confirm("Without its link, nobody can download or delete this class’s answers. Remove it from this browser?"))
      return;
    dialog.close();
    forget(room.membership);
    room.leave();
  });
}
