/** What a class adds to a teacher's pages. */

import { element, newButton, one, setText } from "../../core/dom.js";
import { codeElement, showBar, watchPage } from "../bar.js";
import { showOwnQuestions } from "../own/panel.js";
import { ownQuestionButton } from "../own/writing.js";
import { CLASS_SCREEN, onClassScreen } from "../room.js";
import { questionOnScreen, voteInLesson } from "../vote.js";
import { ask, questionControls, withCooldown } from "./asking.js";
import { Consent, mayShare } from "./consent.js";
import { headCount, joiningDialog } from "./invitation.js";
import { lead, leaderOf } from "./leading.js";

/** @import { Stage } from "../../core/stage.js" */
/** @import { Room } from "../room.js" */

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
  return [toggle, here, share];
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
function teacherBar(room, stage, signal) {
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

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
export function teach(room, stage, signal) {
  lead(room, stage, signal);
  if (onClassScreen()) return;
  showBar(room, teacherBar(room, stage, signal), signal);
  voteInLesson(room, signal);
  showOwnQuestions(room, stage, signal);
}
