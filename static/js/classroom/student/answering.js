/** A student's answer. It is kept in the membership until the server has it, so a reload or a lost network only delays it. */

import { all } from "../../core/dom.js";
import { rounded } from "../../core/numbers.js";
import { backOff, causeOf, isRefusal, post, Unavailable } from "../../core/server.js";

/** @import { Scene } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** @type {WeakSet<Room>} */
const delivering = new WeakSet();

/** @param {number} value */
export const shownNumber = (value) => String(rounded(value, 7)).replace(/^-/, "−");

/** @param {object} knobs The two handles of a line fitted by eye. */
export const pictureOfLine = (knobs) => post("questions/eye-fit/attempt", knobs);

/** This round's answer: the one on its way, or else the one stored. @param {Room} room */
export const ownAnswer = ({ membership, asked }) =>
  membership.sending?.asked === asked ? membership.sending : membership.answers?.[asked];

/** The answer that one chart of the revealed rounds should mark. @param {Room} room @param {{name: string}} chart */
export function ownAnswerIn(room, chart) {
  const { name, round } = room.news.question;
  if (room.teaching) return undefined;
  return room.membership.answers?.[`${name} ${chart.name === "before" ? round - 1 : round}`];
}

/** @param {Room} room @param {{choice: number} | {number: number} | {knobs: Scene["knobs"]}} content */
export function send(room, content) {
  const { name, round } = room.news.question;
  room.remember({ sending: { asked: room.asked, name, round, ...content }, refused: null });
  deliver(room);
}

/** @param {Room} room @param {string} prompt What to say until there is an answer. */
export function answerStatus(room, prompt) {
  const { state } = room.news.question;
  const { sending, refused } = room.membership;
  if (sending?.asked === room.asked)
    return room.outage ? "Not sent yet. It will be sent when the connection is back." : "Sending…";
  const counted = ownAnswer(room);
  if (refused && refused.asked !== room.asked) {
    return `Your answer to an earlier question was not counted. ${refused.message} ${state === "open" ? prompt : ""}`;
  }
  if (refused) {
    const next = counted ? "Your earlier answer is still counted." : state === "open" ? "You can answer again." : "";
    return `Your last answer was not counted. ${refused.message} ${next}`;
  }
  if (state === "revealed") return "";
  if (state === "closed") return "Answers are closed. Look at the teacher’s screen.";
  // A student can see from this how their number was read.
  const read = counted?.number === undefined ? "" : `: ${shownNumber(counted.number)}`;
  return counted ? `Your answer was received${read}. You can still change it.` : prompt;
}

/**
 * The message stays beside the questions until the student answers again.
 * @param {Room} room @param {string} asked @param {unknown} error
 */
function noteRefusal(room, asked, error) {
  const message = isRefusal(error, "not_now") ? "It arrived after the question had closed." : causeOf(error);
  room.remember({ refused: { message, asked } });
  const isInSight = all(".answer-status").some((line) => line.offsetParent);
  if (!isInSight) room.report(`Your last answer was not counted. ${message}`, true);
}

/** @param {Room} room */
export async function deliver(room) {
  if (delivering.has(room)) return;
  delivering.add(room);
  while (room.open && room.membership.sending) {
    const { sending } = room.membership;
    try {
      const chart = sending.knobs && (await pictureOfLine(sending.knobs)).charts[0];
      const value = chart?.coefficients ?? sending.choice ?? sending.number;
      await room.request("PUT", `/answers/${sending.name}`, { value, round: sending.round });
      const answer = { ...sending, line: chart?.marks.find((mark) => mark.kind === "line") };
      room.remember({ answers: { ...room.membership.answers, [sending.asked]: answer } });
    } catch (error) {
      if (error instanceof Unavailable) {
        await backOff(error);
        continue;
      }
      if (room.membership.sending === sending) noteRefusal(room, sending.asked, error);
    }
    if (room.membership.sending === sending) room.remember({ sending: null });
  }
  delivering.delete(room);
}
