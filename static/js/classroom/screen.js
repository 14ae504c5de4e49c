/** The class screen: the question at full size, for the projector or for a phone. */

import { download, element, find, newButton, one, setText, shrinkToFit } from "../core/dom.js";
import { ROOT, withRetries } from "../core/server.js";
import { forget } from "../storage/memberships.js";
import { EyeFit } from "./eye-fit.js";
import { rehearsalButton } from "./rehearsal.js";
import { EYE_FIT } from "./room.js";
import { StillFigure } from "./still-figure.js";
import { ownQuestionButton, questionControls } from "./teacher/asking.js";
import { invitation, joiningDialog } from "./teacher/invitation.js";
import { bindKey } from "./teacher/key.js";
import { questionMenu } from "./teacher/menu.js";
import { Vote } from "./vote.js";

/** @import { Room } from "./room.js" */

const SIZES = [1, 0.9, 0.8, 0.7, 0.6];

/** @param {Room} room */
function headings({ news: { question }, teaching }) {
  const { name, round, state, picture } = question;
  const again = round > 1 ? "Discuss it with a neighbour, then answer again. " : "";
  if (name !== EYE_FIT)
    return [question.kind === "number" ? "The class answers" : "The class votes", state === "open" ? again : ""];
  if (state === "revealed") return ["The class’s lines and the least-squares line", picture?.values.verdict ?? ""];
  const how = teaching
    ? "Which line fits best? Move the line on your phone."
    : "Drag the two circles to move the line. Then send it.";
  return ["Fit a line by eye", state === "open" ? again + how : "Answers are closed."];
}

/** Fetches the figure of each question once. @param {Room} room @param {HTMLElement} root @param {AbortSignal} signal */
function showFigures(room, root, signal) {
  const figure = new StillFigure("question-figure", "The question’s figure", signal);
  one(".ballot", root).before(figure.root);
  let wanted = "";
  room.watch(async () => {
    const { name, has_figure } = room.news.question;
    if (name === wanted) return;
    wanted = name;
    figure.show(null);
    if (!has_figure) return;
    // Its space is kept, so that the options do not move under a finger when it arrives.
    figure.root.hidden = false;
    const isWanted = () => name === wanted && room.open && !signal.aborted;
    const reply = await withRetries(() => room.request("GET", "/question/picture"), isWanted).catch(() => null);
    if (isWanted()) figure.show(reply?.name === name ? reply.picture : null);
  }, signal);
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
function addTeacherControls(room, root, signal) {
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
  const ballot = one(".ballot", root);
  // A long question gives up some size rather than scroll.
  const fit = () => shrinkToFit(ballot, SIZES);
  ballot.addEventListener("reply", fit);
  new ResizeObserver(fit).observe(ballot);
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

/** @param {Room} room @param {AbortSignal} signal */
export function showClassScreen(room, signal) {
  const root = one(".board");
  root.hidden = false;
  root.classList.toggle("teaching", room.teaching);
  const [eye, vote] = [new EyeFit(room, one(".figure", root), signal), new Vote(room, signal)];
  one(".ballot", root).append(vote.root);
  showFigures(room, root, signal);
  if (room.teaching) addTeacherControls(room, root, signal);
  else one("footer", root).append(eye.controls);
  room.watch(() => {
    const { name, state } = room.news.question;
    const [title, lead] = headings(room);
    Object.assign(root.dataset, { state, kind: name === EYE_FIT ? "eye" : "vote" });
    setText(one("h1", root), title);
    setText(one(".lead", root), lead);
    (name === EYE_FIT ? eye : vote).show();
  }, signal);
}
