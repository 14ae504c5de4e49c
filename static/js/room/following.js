/** Keeps a student on the teacher's scene until they touch something, and brings them to each new question. */

import { go, pageAddress } from "../navigation.js";
import { Away } from "../server.js";
import { BOARD, recover } from "./room.js";
import { questionOnScreen } from "./vote.js";

/** @import { Stage } from "../stage.js" */
/** @import { Room } from "./room.js" */

/** @type {Room | null} The room in which the last page was shown. */
let before = null;
let travelling = false;
/** @type {{name?: string, data?: object}} */
let table = {};

/** @param {string} address */
function travel(address) {
  if (travelling) return;
  travelling = true;
  go(address, "replace");
}

/** @param {Room} room @param {any} lead */
async function wholeScene(room, lead) {
  if (!lead.table) return lead.scene;
  if (lead.table !== table.name) table = { name: lead.table, data: (await room.request("GET", "/scene"))?.data };
  return table.data && { ...lead.scene, data: table.data };
}

/** @param {Room} room @param {Stage} stage @returns {(lead: any) => Promise<void>} Puts the stage on a lead. */
function mirror(room, stage) {
  /** @type {number | null} */
  let revision = null;
  /** @type {object | null} */
  let mirrored = null;
  let loading = false;
  const onLead = () => loading || stage.store.scene === mirrored;

  // The whole class needs the same picture, so the room draws it once.
  const ownAsk = stage.ask.bind(stage);
  stage.ask = async (path, more) => {
    if (path !== `views/${stage.page}` || !onLead() || !room.open) return ownAsk(path, more);
    const wanted = revision;
    const shared = await room.request("GET", "/picture").catch(() => null);
    return (shared?.revision === wanted && shared.picture) || ownAsk(path, more);
  };
  stage.store.addEventListener("change", () => {
    if (onLead()) return;
    revision = null;
    room.remember({ alone: true });
  });

  return async function show(lead) {
    if (lead.revision === revision) return;
    revision = lead.revision;
    const scene = await wholeScene(room, lead).catch((error) => error instanceof Away && recover(error));
    if (revision !== lead.revision || stage.signal.aborted) return;
    if (!scene) {
      revision = null;
      return room.report("");
    }
    const { step } = stage.store.scene;
    loading = true;
    stage.load(scene);
    loading = false;
    mirrored = stage.store.scene;
    if (step !== scene.step) scrollTo(0, 0);
  };
}

/** @param {Room} room @param {Stage | null} stage @param {AbortSignal} signal */
export function follow(room, stage, signal) {
  if (before === room && !travelling) room.remember({ alone: true });
  [before, travelling] = [room, false];
  const show = stage && mirror(room, stage);
  room.watch(() => {
    const { lead, question } = room.news;
    const newRound = question.state === "open" && room.asked !== room.seat.asked;
    if (newRound || (lead && !room.seat.led)) room.remember({ alone: false });
    room.remember({ asked: room.asked, led: Boolean(lead) });
    if (lead && !room.seat.alone) {
      if (show && stage.page === lead.scene.page) show(lead);
      else travel(pageAddress(lead.scene.page));
    } else if (newRound && questionOnScreen() !== question.name && document.body.dataset.script !== "class") {
      travel(BOARD);
    }
  }, signal);
}
