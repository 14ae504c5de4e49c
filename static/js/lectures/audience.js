/** What a lecture does with the live class, if this tab teaches one. */

import { startFollowMe } from "../classroom/offer.js";
import { currentRoom, EYE_FIT, enter, onClassScreen } from "../classroom/room.js";
import { leaderOf } from "../classroom/teacher/leading.js";
import { find } from "../core/dom.js";
import { call } from "../core/server.js";
import { presentation, updatePresentation } from "./place.js";

/** A class opens with a line to fit by eye. That waits until the lecture comes to it. */
export async function startClass() {
  const { code, teacher_token } = await call("POST", "rooms");
  const room = enter({ role: "teacher", code, token: teacher_token });
  await room.attempt("PUT", "/question", { name: EYE_FIT, state: "closed" });
}

/** Lines that were already sent stay, so coming back does not start another round. @param {AbortSignal} signal */
export function openEyeFit(signal) {
  const room = currentRoom();
  let isDone = false;
  room?.watch(() => {
    if (isDone) return;
    isDone = true;
    const { question, answered_questions } = room.news;
    const hasLines = answered_questions.includes(EYE_FIT);
    if (question.name === EYE_FIT && (hasLines || question.state === "open")) return;
    room.attempt("PUT", "/question", { name: EYE_FIT, state: hasLines ? "closed" : "open" });
  }, signal);
}

/** The clicker's Next closes the code again. */
function showCode() {
  find("button.shows-qr")?.click();
  const dialog = find("dialog.joining");
  dialog?.addEventListener("keydown", (event) => {
    if (!["PageDown", "ArrowRight"].includes(event.key)) return;
    event.preventDefault();
    dialog.close();
  });
}

/** Turns Follow me on once for each class, so that a teacher can turn it off again. */
export function leadClass() {
  const room = currentRoom();
  if (!room?.teaching || presentation()?.led === room.membership.code) return;
  startFollowMe();
  if (presentation()?.invites && !onClassScreen()) showCode();
  updatePresentation({ led: room.membership.code, invites: false });
}

/** The phones go back to their own work, if the lecture made them follow. */
export function stopLeading() {
  const room = currentRoom();
  if (room?.teaching && room.news.follow_me && presentation()?.led === room.membership.code) leaderOf(room).toggle();
}
