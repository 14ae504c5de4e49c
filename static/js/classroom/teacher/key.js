/** The teacher's key to a class, as a link that carries it to another browser. */

import { copy, one, setText } from "../../core/dom.js";
import { persistently } from "../../core/server.js";
import { findAddresses } from "../../sharing/addresses.js";
import { forget } from "../../storage/seats.js";

/** @param {import("../room.js").Room} room */
export function bindKey(room) {
  const dialog = one("#class-key");
  const [field, status, copier] = ["input", "[role=status]", "[data-copies]"].map((part) => one(part, dialog));
  one("[data-command=key]").addEventListener("click", async () => {
    field.value = "";
    copier.disabled = true;
    dialog.showModal();
    const found = await persistently(
      findAddresses,
      () => dialog.open,
      (message) => setText(status, message),
    );
    if (!found) return;
    field.value = `${found.site}class#${room.seat.code}.${room.seat.token}`;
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
    forget(room.seat);
    room.leave();
  });
}
