/** A student's answer. It is kept in the membership until the server has it, so a reload or a lost network only delays it. */

import { all } from "../../core/dom.js";
import { backOff, causeOf, isRefusal, post, Unavailable } from "../../core/server.js";

/** @import { Scene } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** @type {WeakSet<Room>} */
const delivering = new WeakSet();

/** @param {object} knobs The two handles of a line fitted by eye. */
export const pictureOfLine = (knobs) => post("questions/eye-fit/attempt", knobs);

/** This round's answer: the one on its way, or else the one stored. @param {Room} room */
export const ownAnswer = ({ membership, asked }) =>
  [membership.sending, membership.answer].find((answer) => answer?.asked === asked);

/** @param {Room} room @param {{choice: number} | {knobs: Scene["knobs"]}} content */
export function send(room, content) {
  const { name, round } = room.news.question;
  room.remember({ sending: { asked: room.asked, name, round, ...content }, refused: null });
  deliver(room);
}

/** @param {Room} room @param {string} prompt What to say until there is an answer. */
export function answerStatus(room, prompt) {
  const { state } = room.news.question;
  const { sending, refused } = room.membership;
  if (sending?.asked === room.asked) return room.outage ? "Not sent yet. It will go by itself." : "Sending…";
  const counted = ownAnswer(room);
  if (refused?.message) {
    const next = counted ? "Your earlier answer counts." : state === "open" ? "You can answer now." : "";
    return `${refused.message} ${next}`.trim();
  }
  if (state === "revealed") return "";
  if (state === "closed") return "Answers are closed. Watch the screen.";
  return counted ? "Your answer is in. You can still change it." : prompt;
}

/** The message stays beside the questions until the student answers again. @param {Room} room @param {unknown} error */
function noteRefusal(room, error) {
  const message = isRefusal(error, "not_now")
    ? "Your last answer arrived after its question had closed, and was not counted."
    : `Your last answer was not counted. ${causeOf(error)}`;
  room.remember({ refused: { message } });
  if (!all(".answer-status").some((line) => line.offsetParent)) room.report(message, true);
}

/** @param {Room} room */
export async function deliver(room) {
  if (delivering.has(room)) return;
  delivering.add(room);
  while (room.open && room.membership.sending) {
    const { sending } = room.membership;
    try {
      const chart = sending.knobs && (await pictureOfLine(sending.knobs)).charts[0];
      const value = chart?.coefficients ?? sending.choice;
      await room.request("PUT", `/answers/${sending.name}`, { value, round: sending.round });
      room.remember({ answer: { ...sending, line: chart?.marks.find((mark) => mark.kind === "line") } });
    } catch (error) {
      if (error instanceof Unavailable) {
        await backOff(error);
        continue;
      }
      if (room.membership.sending === sending) noteRefusal(room, error);
    }
    if (room.membership.sending === sending) room.remember({ sending: null });
  }
  delivering.delete(room);
}
