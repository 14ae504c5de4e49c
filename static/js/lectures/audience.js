/** What a lecture does with the live class, if this tab teaches one. */

import { finish } from "../classroom/own/asking.js";
import { EYE_FIT, onClassScreen, startClass, taughtRoom } from "../classroom/room.js";
import { leaderOf } from "../classroom/teacher/leading.js";
import { find } from "../core/dom.js";
import { presentation, updatePresentation } from "./place.js";

/** A class opens with a line to fit by eye. That waits until the lecture comes to it. */
export async function startClassForLecture() {
  const room = await startClass();
  await room.attempt("PUT", "/question", { name: EYE_FIT, state: "closed" });
}

/** Lines that were already sent stay, so coming back does not start another round. @param {AbortSignal} signal */
export function openEyeFit(signal) {
  const room = taughtRoom();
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

/** Turns Follow me on once for each class, so that a teacher can turn it off again. */
export function leadClass() {
  const room = taughtRoom();
  if (!room || presentation()?.led === room.membership.code) return;
  const once = new AbortController();
  room.watch(() => {
    once.abort();
    if (room.news.follow_me) leaderOf(room).leadFromThisTab();
    else leaderOf(room).toggle();
  }, once.signal);
  if (presentation()?.invites && !onClassScreen()) find("button.shows-qr")?.click();
  updatePresentation({ led: room.membership.code, invites: false });
}

/** Phones do not follow while a teacher's own question is up, so it must end when the lecture moves on. */
export function finishOwnQuestion() {
  const room = taughtRoom();
  if (room?.hasOwnQuestion) finish(room, room.news.question.name);
}

/** The phones go back to their own work, if the lecture made them follow. */
export function stopLeading() {
  const room = taughtRoom();
  finishOwnQuestion();
  if (room?.news.follow_me && presentation()?.led === room.membership.code) leaderOf(room).toggle();
}
