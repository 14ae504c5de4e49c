/** Keeps a student on the teacher's scene until they touch something, and brings them to each new question. */

import { find } from "../../core/dom.js";
import { embedQuery, go, pageAddress } from "../../core/navigation.js";
import { backOff, Unavailable } from "../../core/server.js";
import { CLASS_SCREEN, onClassScreen } from "../room.js";
import { questionOnScreen } from "../vote.js";

/** @import { Lead, SceneTable } from "../../types.js" */
/** @import { Stage } from "../../core/stage.js" */
/** @import { Room } from "../room.js" */

/** @type {Room | null} The room in which the last page was shown. */
let before = null;
let navigating = false;
/** @type {{name?: string, data?: SceneTable}} */
let table = {};

/** @param {string} address @param {AbortSignal} signal */
async function navigate(address, signal) {
  if (navigating) return;
  navigating = true;
  while (!(await go(address + embedQuery(), "replace")) && !signal.aborted) await backOff();
}

/** @param {Room} room @param {Lead} lead */
async function wholeScene(room, lead) {
  if (!lead.table) return lead.scene;
  if (lead.table !== table.name) {
    const data = (await room.request("GET", "/scene"))?.data;
    table = data?.source === "table" ? { name: lead.table, data } : {};
  }
  return table.data && { ...lead.scene, data: table.data };
}

/** @param {Room} room @param {Stage} stage @returns {(lead: Lead) => Promise<void>} Shows the teacher's scene on the stage. */
function mirror(room, stage) {
  const { store } = stage;
  /** @type {number | null} */
  let revision = null;
  store.addEventListener("change", () => {
    if (store.isBorrowed) return;
    revision = null;
    room.remember({ alone: true });
  });

  /** The whole class needs the same picture, so the room draws it once. @param {number} wanted */
  async function sharedPicture(wanted) {
    const shared = room.open ? await room.request("GET", "/picture").catch(() => null) : null;
    return shared?.revision === wanted ? shared.picture : null;
  }

  return async function show(lead) {
    if (lead.revision === revision) return;
    revision = lead.revision;
    const scene = await wholeScene(room, lead).catch((error) =>
      error instanceof Unavailable ? backOff(error) : undefined,
    );
    if (revision !== lead.revision || stage.signal.aborted || !room.open || !room.news.follow_me) return;
    if (!scene) {
      revision = null;
      return room.report("");
    }
    const { step } = store.scene;
    stage.borrow(scene, () => sharedPicture(lead.revision));
    if (step !== scene.step) scrollTo(0, 0);
  };
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
export function follow(room, stage, signal) {
  if (before === room && !navigating) room.remember({ alone: true });
  [before, navigating] = [room, false];
  const show = stage && mirror(room, stage);
  const holdAnswers = () => document.body.classList.toggle("answers-held", room.open && Boolean(room.membership.led));
  const stopFollowing = () => stage?.returnToOwnWork();

  function update() {
    // A student who is busy in a dialog is not pulled out of it.
    if (!room.hasNews || !room.open || find("dialog[open]")) return;
    const { follow_me: led, lead, question } = room.news;
    const isSeen = room.asked === room.membership.asked && !question.finished;
    const newRound = !isSeen && (question.state === "open" || room.hasOwnQuestion);
    if (newRound || (led && !room.membership.led)) room.remember({ alone: false });
    room.remember({ asked: isSeen || newRound ? room.asked : "", led });
    holdAnswers();
    if (!led) stopFollowing();
    if (lead && !room.membership.alone && !room.hasOwnQuestion) {
      if (show && stage.page === lead.scene.page) show(lead);
      else navigate(pageAddress(lead.scene.page), signal);
    } else if (newRound && questionOnScreen() !== question.name && !onClassScreen()) {
      navigate(CLASS_SCREEN, signal);
    }
  }
  holdAnswers();
  room.watch(update, signal);
  document.addEventListener("close", update, { signal, capture: true });
  for (const undo of [holdAnswers, stopFollowing]) room.addEventListener("leave", undo, { signal });
}
