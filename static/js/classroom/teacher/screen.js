/** The teacher's controls on the class screen. */

import { download, element, find, newButton, one } from "../../core/dom.js";
import { causeOf, ROOT } from "../../core/server.js";
import { forget, stored } from "../../storage/memberships.js";
import { ownQuestionButton } from "../own/writing.js";
import { EYE_FIT, removeStudent } from "../room.js";
import { keepFitted } from "../vote.js";
import { questionControls } from "./asking.js";
import { invitation, joiningDialog } from "./invitation.js";
import { bindKey } from "./key.js";
import { questionMenu } from "./menu.js";

/** @import { Room } from "../room.js" */

/** It shows only if this browser has also joined the class as a student. @param {Room} room @param {AbortSignal} signal */
function rehearsalButton(room, signal) {
  const student = () => stored({ role: "student", code: room.membership.code });
  const button = newButton("Remove my rehearsal", "quiet", async () => {
    const rehearsing = student();
    const question =
      "Remove the student who joined from this browser, and that student’s answers? All others are kept.";
    if (!rehearsing || !confirm(question)) return;
    await removeStudent(rehearsing).catch((error) => room.report(causeOf(error), true));
    room.notify();
  });
  button.hidden = true;
  room.watch(() => button.toggleAttribute("hidden", !student()), signal);
  return button;
}

/** @param {Room} room */
async function downloadResults(room) {
  const address = new URL(`api/v1/rooms/${room.membership.code}/results.csv`, ROOT);
  const reply = await fetch(address, { headers: room.headers }).catch(() => null);
  const isTable = reply?.ok && reply.headers.get("Content-Type")?.includes("csv");
  const file = isTable && (await reply.blob().catch(() => null));
  if (file) download(file, `class-${room.membership.code}.csv`);
  room.report(file ? "" : "The results could not be downloaded. Try again.", true);
}

/** @param {Room} room @param {HTMLElement} root @param {AbortSignal} signal */
export function addTeacherControls(room, root, signal) {
  const joining = root.appendChild(invitation(room, signal));
  joining.append(rehearsalButton(room, signal), newButton("QR code", "quiet shows-qr", showQr));
  function showQr() {
    (find("dialog.joining") ?? document.body.appendChild(joiningDialog(room, signal))).showModal();
  }
  const hasFigure = () => room.news.question.name === EYE_FIT || room.news.question.has_figure;
  const own = ownQuestionButton(room, () => (hasFigure() ? room.news.question.name : null));
  const others = element("div", { class: "other-questions" }, questionMenu(room, signal), own);
  one("footer", root).append(questionControls(room, signal), others);
  one(".board-tools").hidden = false;
  if (room.membership.page) Object.assign(one(".board-tools a"), { href: room.membership.page, hidden: false });
  keepFitted(one(".ballot", root), signal);
  one("[data-command=results]").addEventListener("click", () => downloadResults(room));
  one("[data-command=end]").addEventListener("click", () => one("dialog#end-class").showModal());
  one("[data-ends]").addEventListener("click", async () => {
    if (!(await room.attempt("DELETE", ""))) return;
    forget(room.membership);
    room.end();
  });
  one("[data-command=classes]").addEventListener("click", () => room.leave());
  bindKey(room);
}
