/** What a class adds to every page: a slim bar, the vote inside a lesson, and leading or following. */

import { element, one, setText } from "../dom.js";
import { go } from "../navigation.js";
import { deliver, ownAnswer } from "./answering.js";
import { ask, questionControls } from "./asking.js";
import { follow } from "./following.js";
import { codeElement, headCount, invitation } from "./invitation.js";
import { broadcast, lead } from "./leading.js";
import { BOARD, currentRoom } from "./room.js";
import { questionOnScreen, voteInLesson } from "./vote.js";

/** @import { Stage } from "../stage.js" */
/** @import { Room } from "./room.js" */

const onBoard = () => document.body.dataset.script === "class";

/** @param {string | Node} text @param {string} style @param {() => unknown} press */
function button(text, style, press) {
  const made = element("button", { type: "button", class: style }, text);
  made.addEventListener("click", press);
  return made;
}

/** @param {Room} room @param {Stage | null} stage @param {() => void} show @param {AbortSignal} signal */
function watchPage(room, stage, show, signal) {
  room.watch(show, signal);
  stage?.store.addEventListener("settle", () => queueMicrotask(() => room.news && show()));
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
function teacherBar(room, stage, signal) {
  const close = button("Close", "quiet", () => dialog.close());
  const dialog = element("dialog", { class: "joining", "aria-label": "How to join" }, invitation(room, signal), close);
  const code = button(codeElement(room.seat.code), "quiet shows-qr", () => dialog.showModal());
  code.append(element("span", { class: "unseen" }, ": show the QR code"));
  const leading = button("Follow me", "quiet follow-me", () => {
    room.remember({ leading: !room.seat.leading });
    broadcast(room, room.seat.leading && stage ? stage.store.scene : null);
  });
  leading.setAttribute("role", "switch");
  const asking = button("Ask the class", "primary", () => ask(room, questionOnScreen() ?? ""));
  const controls = questionControls(room, signal);
  function show() {
    const focused = document.activeElement === asking;
    leading.ariaChecked = String(Boolean(room.seat.leading));
    controls.hidden = !room.news || questionOnScreen() !== room.news.question.name;
    asking.hidden = !questionOnScreen() || !controls.hidden;
    if (focused && !controls.hidden) one(".tally", controls).focus();
  }
  show();
  watchPage(room, stage, show, signal);
  const board = element("a", { href: BOARD }, "Class screen");
  board.addEventListener("click", () => room.remember({ page: location.pathname + location.search }));
  return [code, headCount(room, signal), leading, board, asking, controls, dialog];
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
function studentBar(room, stage, signal) {
  const where = element("p", { class: "where", role: "status" });
  const rejoin = button("Rejoin the teacher", "primary", () => room.remember({ alone: false }));
  const answer = element("a", { href: BOARD, class: "button" }, "Answer");
  const leave = button("Leave", "quiet leave", () => {
    room.remember({ left: true });
    room.leave();
    go(location.href, "replace");
  });
  rejoin.hidden = answer.hidden = true;
  function show() {
    const { lead, question } = room.news;
    const elsewhere = !onBoard() && questionOnScreen() !== question.name;
    setText(where, lead && !room.seat.alone ? "Following" : "");
    rejoin.hidden = !lead || !room.seat.alone;
    answer.hidden = !elsewhere || question.state !== "open" || Boolean(ownAnswer(room));
  }
  watchPage(room, stage, show, signal);
  return [codeElement(room.seat.code), where, rejoin, answer, leave];
}

/** @param {Stage | null} stage @param {AbortSignal} signal */
export function attend(stage, signal) {
  const room = currentRoom();
  if (!room || signal.aborted) return;
  const trouble = element("p", { class: "class-trouble", role: "status" });
  const say = () => setText(trouble, room.away ? "Reconnecting to the class…" : room.trouble);
  room.addEventListener("news", say, { signal });
  document.body.append(trouble);
  if (room.teaching && onBoard()) return;

  const parts = (room.teaching ? teacherBar : studentBar)(room, stage, signal);
  const bar = element("aside", { class: "class-bar", "aria-label": "Live class" }, ...parts);
  document.body.append(bar);
  const ended = () => {
    trouble.remove();
    if (onBoard()) return bar.remove();
    const dismiss = button("Close", "quiet leave", () => bar.remove());
    bar.replaceChildren(element("p", { role: "alert" }, "The class has ended."), dismiss);
  };
  room.addEventListener("end", ended, { signal });
  voteInLesson(room, signal);
  if (!room.teaching) {
    deliver(room);
    follow(room, stage, signal);
  } else if (stage) lead(room, stage);
}
