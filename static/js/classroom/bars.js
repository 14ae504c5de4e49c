/** What the class's bar holds, for a teacher and for a student. */

import { element, newButton, one, setText } from "../core/dom.js";
import { CLASS_SCREEN, onClassScreen } from "./room.js";
import { ownAnswer } from "./student/answering.js";
import { ask, ownQuestionButton, questionControls, withCooldown } from "./teacher/asking.js";
import { Consent, mayShare } from "./teacher/consent.js";
import { codeElement, headCount, joiningDialog } from "./teacher/invitation.js";
import { leaderOf } from "./teacher/leading.js";
import { questionOnScreen } from "./vote.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { Room } from "./room.js" */

/** Calls `show` when the class, the scene or a dialog changes. @param {Room} room @param {Stage | null} stage @param {() => void} show @param {AbortSignal} signal */
function watchPage(room, stage, show, signal) {
  const soon = () => queueMicrotask(() => room.hasNews && room.open && !signal.aborted && show());
  room.watch(show, signal);
  stage?.store.addEventListener("settle", soon);
  stage?.store.addEventListener("change", () => stage.store.inGesture || soon());
  document.addEventListener("close", soon, { signal, capture: true });
}

/** The switch, and what to press when the class is following but cannot see this page. @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
function followMe(room, stage, signal) {
  const [leader, consent] = [leaderOf(room), new Consent(room, "following")];
  const toggle = newButton("Follow me", "quiet follow-me", () => leader.toggle());
  const here = newButton("Lead from this tab", "cannot-follow", () => leader.leadFromThisTab());
  const share = newButton("Show my table", "cannot-follow", () => stage && consent.ask(stage.store.scene));
  Object.assign(toggle, { disabled: true, ariaChecked: "false" }).setAttribute("role", "switch");
  here.hidden = share.hidden = true;
  function show() {
    const isOn = room.news.follow_me;
    Object.assign(toggle, { disabled: false, ariaChecked: String(isOn) });
    here.hidden = !isOn || !stage || leader.isThisTab;
    share.hidden = !isOn || !stage || !leader.isThisTab || mayShare(room, stage.store.scene);
    if (stage && !share.hidden) consent.askOnce(stage.store.scene);
  }
  watchPage(room, stage, show, signal);
  return [toggle, here, share, consent.dialog];
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
export function teacherBar(room, stage, signal) {
  const dialog = joiningDialog(room, signal);
  const code = newButton(codeElement(room.membership.code), "quiet shows-qr", () => dialog.showModal());
  code.append(element("span", { class: "unseen" }, ": show the QR code"));
  function askFromThisTab() {
    leaderOf(room).leadFromThisTab();
    ask(room, questionOnScreen());
  }
  const asking = withCooldown(newButton("", "primary", askFromThisTab), signal);
  const controls = questionControls(room, signal);
  asking.hidden = controls.hidden = true;
  function show() {
    const name = questionOnScreen();
    const focused = document.activeElement === asking;
    controls.hidden = name !== room.news.question.name;
    asking.hidden = !name || !controls.hidden || room.hasOwnQuestion;
    setText(asking, room.news.answered_questions.includes(name) ? "Back to this question’s answers" : "Ask the class");
    if (focused && !controls.hidden) one(".tally", controls).focus();
  }
  watchPage(room, stage, show, signal);
  const screenLink = element("a", { href: CLASS_SCREEN }, "Class screen");
  screenLink.addEventListener("click", () => room.remember({ page: location.pathname + location.search }));
  const own = ownQuestionButton(room, () => stage?.store.scene ?? null);
  return [code, headCount(room, signal), ...followMe(room, stage, signal), screenLink, own, asking, controls, dialog];
}

/** @param {Room} room @param {Stage | null} stage */
function followingStatus({ news, membership, outage, hasOwnQuestion }, stage) {
  if (!news.follow_me || hasOwnQuestion || membership.alone || outage) return "";
  if (!news.lead) return "Waiting for the teacher";
  return stage?.store.isBorrowed && stage.page === news.lead.scene.page ? "Following" : "";
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
export function studentBar(room, stage, signal) {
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
