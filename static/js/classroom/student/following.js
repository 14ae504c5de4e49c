/** Keeps a student on the teacher's scene until they touch something, and brings them to each new question. */

import { one } from "../../core/dom.js";
import { go, pageAddress } from "../../core/navigation.js";
import { Away, backOff } from "../../core/server.js";
import { BOARD, onBoard } from "../room.js";
import { questionOnScreen } from "../vote.js";

/** @import { Stage } from "../../core/stage.js" */
/** @import { Room } from "../room.js" */

/** @type {Room | null} The room in which the last page was shown. */
let before = null;
let travelling = false;
/** @type {{name?: string, data?: object}} */
let table = {};

/** @param {string} address @param {AbortSignal} signal */
async function travel(address, signal) {
  if (travelling) return;
  travelling = true;
  const embed = document.documentElement.classList.contains("embed") ? "?embed" : "";
  while (!(await go(address + embed, "replace")) && !signal.aborted) await backOff(new Away());
}

/** @param {Room} room @param {any} lead */
async function wholeScene(room, lead) {
  if (!lead.table) return lead.scene;
  if (lead.table !== table.name) {
    const data = (await room.request("GET", "/scene"))?.data;
    table = data?.source === "table" ? { name: lead.table, data } : {};
  }
  return table.data && { ...lead.scene, data: table.data };
}

/** @param {Room} room @param {Stage} stage @returns {(lead: any) => Promise<void>} Puts the stage on a lead. */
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
    const shared = room.open && (await room.request("GET", "/picture").catch(() => null));
    return shared?.revision === wanted && shared.picture;
  }

  return async function show(lead) {
    if (lead.revision === revision) return;
    revision = lead.revision;
    const scene = await wholeScene(room, lead).catch((error) => error instanceof Away && backOff(error));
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

/** @param {Stage} stage */
export function returnToOwnWork(stage) {
  if (!stage.store.present.own) return;
  stage.store.returnToOwn();
  stage.tell("This is your own work again. Undo brings back the scene from the class.");
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
export function follow(room, stage, signal) {
  if (before === room && !travelling) room.remember({ alone: true });
  [before, travelling] = [room, false];
  const show = stage && mirror(room, stage);
  const holdAnswers = () => document.body.classList.toggle("answers-held", room.open && Boolean(room.seat.led));
  const letGo = () => stage?.store.isBorrowed && returnToOwnWork(stage);

  function keepUp() {
    // A student who is busy in a dialog is not pulled out of it.
    if (!room.news || !room.open || one("dialog[open]")) return;
    const { follow_me: led, lead, question } = room.news;
    const newRound = question.state === "open" && room.asked !== room.seat.asked;
    if (newRound || (led && !room.seat.led)) room.remember({ alone: false });
    room.remember({ asked: room.asked, led });
    holdAnswers();
    if (!led) letGo();
    if (lead && !room.seat.alone) {
      if (show && stage.page === lead.scene.page) show(lead);
      else travel(pageAddress(lead.scene.page), signal);
    } else if (newRound && questionOnScreen() !== question.name && !onBoard()) {
      travel(BOARD, signal);
    }
  }
  holdAnswers();
  room.watch(keepUp, signal);
  document.addEventListener("close", keepUp, { signal, capture: true });
  for (const undo of [holdAnswers, letGo]) room.addEventListener("leave", undo, { signal });
}
