/** Sends a teacher's own question to the class, and takes it down again. */

import { withoutSpareColumns } from "../../core/scene-table.js";
import { Consent, isTooLarge, mayShare } from "../teacher/consent.js";

/** @import { Scene } from "../../types.js" */
/** @import { Room } from "../room.js" */
/** @import { OwnQuestion } from "./form.js" */

/** @param {Room} room @param {Scene} scene @returns {Promise<string>} "share", "private", or "" after Esc. */
async function askConsent(room, scene) {
  const consent = new Consent(room, "question");
  consent.ask(scene);
  await new Promise((resolve) => consent.dialog.addEventListener("close", resolve));
  return consent.dialog.returnValue;
}

/**
 * @param {Room} room @param {OwnQuestion} question
 * @param {Scene | string | null} figure A scene, or the name of a question whose figure to use.
 * @returns {Promise<string | null>} The question's name, or null if the teacher changed their mind.
 */
export async function askOwn(room, question, figure) {
  let scene = typeof figure === "string" ? null : figure;
  if (scene && !mayShare(room, scene)) {
    const answer = await askConsent(room, scene);
    if (!answer) return null;
    if (answer === "private") scene = null;
  }
  scene &&= withoutSpareColumns(scene);
  const request = { question, scene, figure_of: typeof figure === "string" ? figure : null };
  if (isTooLarge(request)) throw new Error("The figure’s data are over 1 MB. Ask the question without the figure.");
  return (await room.request("POST", "/questions", request)).name;
}

/** @param {Room} room @param {string} name */
export const finish = (room, name) => room.attempt("POST", `/questions/${name}/finish`);
