/** A student's answer. It is kept in the seat until the server has it, so a reload or a lost network only delays it. */

import { all } from "../../core/dom.js";
import { Away, backOff, causeOf, post } from "../../core/server.js";

/** @import { Room } from "../room.js" */

/** @type {WeakSet<Room>} */
const delivering = new WeakSet();

/** This round's answer: the one on its way, or else the one stored. @param {Room} room */
export const ownAnswer = ({ seat, asked }) => [seat.sending, seat.answer].find((answer) => answer?.asked === asked);

/** @param {Room} room @param {{choice: number} | {knobs: object}} content */
export function send(room, content) {
  const { name, round } = room.news.question;
  room.remember({ sending: { asked: room.asked, name, round, ...content }, refused: null });
  deliver(room);
}

/** @param {Room} room @param {string} invitation What to say until there is an answer. */
export function standing(room, invitation) {
  const { state } = room.news.question;
  const { sending, refused } = room.seat;
  if (sending?.asked === room.asked) return room.away ? "Not sent yet. It will go by itself." : "Sending…";
  const counted = ownAnswer(room);
  if (refused?.message) {
    const next = counted ? "Your earlier answer counts." : state === "open" ? "You can answer now." : "";
    return `${refused.message} ${next}`.trim();
  }
  if (state === "revealed") return "";
  if (state === "closed") return "Answers are closed. Watch the screen.";
  return counted ? "Your answer is in. You can still change it." : invitation;
}

/** The message stays beside the questions until the student answers again. @param {Room} room @param {any} error */
function noteRefusal(room, error) {
  const message =
    error.status === 409
      ? "Your last answer arrived after its question had closed, and was not counted."
      : `Your last answer was not counted. ${causeOf(error)}`;
  room.remember({ refused: { message } });
  if (!all(".standing").some((line) => line.offsetParent)) room.report(message, true);
}

/** @param {Room} room */
export async function deliver(room) {
  if (delivering.has(room)) return;
  delivering.add(room);
  while (room.open && room.seat.sending) {
    const { sending } = room.seat;
    try {
      const chart = sending.knobs && (await post("questions/eye-fit/attempt", sending.knobs)).charts[0];
      const value = chart ? chart.coefficients : sending.choice;
      await room.request("PUT", `/answers/${sending.name}`, { value, round: sending.round });
      room.remember({ answer: { ...sending, line: chart?.marks.find(({ kind }) => kind === "line") } });
    } catch (error) {
      if (error instanceof Away) {
        await backOff(error);
        continue;
      }
      if (room.seat.sending === sending) noteRefusal(room, error);
    }
    if (room.seat.sending === sending) room.remember({ sending: null });
  }
  delivering.delete(room);
}
