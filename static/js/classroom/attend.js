/** What a class adds to every page: a slim bar, the vote inside a lesson, and leading or following. */

import { element, newButton, one, publishHeight, setText } from "../core/dom.js";
import { studentBar, teacherBar } from "./bars.js";
import { currentRoom, onClassScreen } from "./room.js";
import { deliver } from "./student/answering.js";
import { follow } from "./student/following.js";
import { lead } from "./teacher/leading.js";
import { voteInLesson } from "./vote.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { Room } from "./room.js" */

/** @param {Room} room @param {AbortSignal} signal */
function showTrouble(room, signal) {
  const trouble = one(".page-trouble");
  const say = () => setText(trouble, room.open ? room.outage || room.trouble : "");
  for (const type of ["news", "leave"]) room.addEventListener(type, say, { signal });
  say();
}

/** @param {Room} room @param {Node[]} parts @param {AbortSignal} signal */
function showBar(room, parts, signal) {
  const bar = element("aside", { class: "class-bar", "aria-label": "Live class" }, ...parts);
  document.body.append(bar);
  publishHeight(bar, "--class-bar", signal);
  function left() {
    if (onClassScreen() || !room.ended) return bar.remove();
    const dismiss = newButton("Close", "quiet leave", () => bar.remove());
    bar.replaceChildren(element("p", { role: "alert" }, "The class has ended."), dismiss);
  }
  room.addEventListener("leave", left, { signal });
}

/** @param {Stage | null} stage @param {AbortSignal} signal */
export function attend(stage, signal) {
  const room = currentRoom();
  if (!room || signal.aborted) return;
  showTrouble(room, signal);
  if (room.teaching) lead(room, stage, signal);
  if (room.teaching && onClassScreen()) return;
  showBar(room, (room.teaching ? teacherBar : studentBar)(room, stage, signal), signal);
  voteInLesson(room, signal);
  if (room.teaching) {
    import("./own/panel.js").then(
      ({ showOwnQuestions }) => signal.aborted || showOwnQuestions(room, stage, signal),
      () => room.report("Part of this page did not load. Reload it before you ask your own question.", true),
    );
    return;
  }
  deliver(room);
  follow(room, stage, signal);
}
