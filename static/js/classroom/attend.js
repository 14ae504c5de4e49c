/** What a class adds to every page: a slim bar, the vote inside a lesson, and leading or following. */

import { element, newButton, one, setText } from "../core/dom.js";
import { codeElement, showBar, watchPage } from "./bar.js";
import { CLASS_SCREEN, currentRoom, onClassScreen } from "./room.js";
import { deliver, ownAnswer } from "./student/answering.js";
import { follow } from "./student/following.js";
import { questionOnScreen, voteInLesson } from "./vote.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { Room } from "./room.js" */

/** @param {Room} room @param {AbortSignal} signal */
function showTrouble(room, signal) {
  const trouble = one(".page-trouble");
  const say = () => setText(trouble, room.open ? room.outage || room.trouble : "");
  for (const type of ["news", "leave"]) room.addEventListener(type, say, { signal });
  say();
}

/** @param {Room} room @param {Stage | null} stage */
function followingStatus({ news, membership, outage, hasOwnQuestion }, stage) {
  if (!news.follow_me || hasOwnQuestion || membership.alone || outage) return "";
  if (!news.lead) return onClassScreen() && news.question.state !== "closed" ? "" : "Waiting for the teacher";
  return stage?.store.isBorrowed && stage.page === news.lead.scene.page ? "Following" : "";
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
function studentBar(room, stage, signal) {
  const where = element("p", { class: "where", role: "status" });
  const own = newButton("My work", "quiet own-work", () => stage?.returnToOwnWork());
  const rejoin = newButton("Rejoin the teacher", "primary", () => room.remember({ alone: false }));
  const answer = element("a", { href: CLASS_SCREEN, class: "button" }, "Answer");
  own.hidden = rejoin.hidden = answer.hidden = true;
  function show() {
    const { lead, question } = room.news;
    const elsewhere = !onClassScreen() && questionOnScreen() !== question.name;
    setText(where, followingStatus(room, stage));
    own.hidden = !stage?.store.present.own;
    rejoin.hidden = !lead || !room.membership.alone || room.hasOwnQuestion;
    answer.hidden = !elsewhere || question.state !== "open" || Boolean(ownAnswer(room));
  }
  watchPage(room, stage, show, signal);
  return [
    codeElement(room.membership.code),
    where,
    own,
    rejoin,
    answer,
    newButton("Leave", "quiet leave", () => room.leave()),
  ];
}

/** @param {Stage | null} stage @param {AbortSignal} signal */
export async function attend(stage, signal) {
  const room = currentRoom();
  if (!room || signal.aborted) return;
  showTrouble(room, signal);
  if (room.teaching) {
    // A whole class shares one network, so phones do not load the teacher's code.
    const { teach } = await import("./teacher/bar.js");
    if (room.open && !signal.aborted) teach(room, stage, signal);
    return;
  }
  showBar(room, studentBar(room, stage, signal), signal);
  voteInLesson(room, signal);
  deliver(room);
  follow(room, stage, signal);
}
