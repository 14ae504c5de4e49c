/** How to join: the QR code, the address, the class's code and the head count. */

import { element, newButton, setText } from "../../core/dom.js";
import { addressMenu, findAddresses } from "../../sharing/addresses.js";
import { codeElement } from "../bar.js";
import { CLASS_SCREEN } from "../room.js";

/** @import { Room } from "../room.js" */

/** @param {Room} room @param {AbortSignal} signal */
export function headCount(room, signal) {
  const count = element("b");
  room.watch(() => setText(count, String(room.joined)), signal);
  return element("p", { class: "heads" }, count, " joined");
}

/** @param {Room} room @param {AbortSignal} signal */
export function invitation(room, signal) {
  const { code } = room.membership;
  const way = element("div", { class: "way" });
  const named = element("p", {}, element("span", { class: "caption" }, "Class code "), codeElement(code));

  async function show() {
    const addresses = await findAddresses();
    const { link, qr, advice } = await room.request("POST", "/invitation", { site: addresses.site });
    const address = link?.replace(/^http:\/\/|#.*/g, "") ?? "Try it as a student";
    const anchor = element("a", { href: link ?? `${CLASS_SCREEN}#${code}`, target: "_blank" }, address);
    way.replaceChildren(
      qr ? element("img", { src: qr, alt: "QR code for joining" }) : element("p", { class: "advice" }, advice ?? ""),
      element("p", { class: "address" }, element("span", { class: "caption" }, link ? "Join at " : ""), anchor),
      addressMenu(addresses, update),
    );
  }

  // Asked again after an outage, which may have been a restart at another address.
  let current = false;
  function update() {
    current = true;
    show().catch(() => {
      current = false;
    });
  }
  room.watch(() => {
    if (room.outage) current = false;
    else if (!current) update();
  }, signal);
  return element("section", { class: "invitation", "aria-label": "How to join" }, way, named, headCount(room, signal));
}

/** The invitation at full size, for latecomers. @param {Room} room @param {AbortSignal} signal */
export function joiningDialog(room, signal) {
  const dialog = element("dialog", { class: "joining", "aria-label": "How to join" }, invitation(room, signal));
  dialog.append(newButton("Close", "quiet", () => dialog.close()));
  // A clicker has no other way to close it.
  dialog.addEventListener("keydown", (event) => {
    if (!["PageDown", "ArrowRight"].includes(event.key)) return;
    event.preventDefault();
    dialog.close();
  });
  return dialog;
}
