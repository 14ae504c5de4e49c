/** The class screen: the question at full size, for the projector or for a phone. */

import { one, setText } from "../core/dom.js";
import { withRetries } from "../core/server.js";
import { EyeFit } from "./eye-fit.js";
import { EYE_FIT } from "./room.js";
import { StillFigure } from "./still-figure.js";
import { Vote } from "./vote.js";

/** @import { Room } from "./room.js" */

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

/** @param {Room} room @param {AbortSignal} signal */
export async function showClassScreen(room, signal) {
  const teacher = room.teaching ? await import("./teacher/screen.js") : null;
  if (signal.aborted || !room.open) return;
  const root = one(".board");
  root.hidden = false;
  root.classList.toggle("teaching", room.teaching);
  const [eye, vote] = [new EyeFit(room, one(".figure", root), signal), new Vote(room, signal)];
  one(".ballot", root).append(vote.root);
  showFigures(room, root, signal);
  if (teacher) teacher.addTeacherControls(room, root, signal);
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
