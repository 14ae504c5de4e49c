/** Follow me: sends the teacher's scene whenever it comes to rest. */

import { Away } from "../server.js";
import { pause, recover } from "./room.js";

/** @import { Room } from "./room.js" */

/** Each scene wakes every phone, so a burst of changes is thinned. */
const SPACING_MS = 350;
const MOST_BYTES = 1024 * 1024;
const TOO_LARGE = "These data are too large for phones to follow (over 1 MB). Share them as a file instead.";

/** @type {{room: Room, scene: object | null} | null} Only the latest is worth sending. */
let waiting = null;
let sending = false;

/** @param {Room} room @param {object | null} scene Null lets the class go. */
export async function broadcast(room, scene) {
  waiting = { room, scene };
  if (sending) return;
  sending = true;
  while (waiting?.room.open) {
    const next = waiting;
    waiting = null;
    const tooLarge = new Blob([JSON.stringify({ scene: next.scene })]).size > MOST_BYTES;
    try {
      if (next.scene && !tooLarge) await next.room.request("PUT", "/scene", { scene: next.scene });
      else await next.room.request("DELETE", "/scene");
      next.room.report(tooLarge ? TOO_LARGE : "");
      await pause(SPACING_MS);
    } catch (error) {
      if (error instanceof Away) {
        waiting ??= next;
        await recover(error);
      } else next.room.report(`The class cannot follow this: ${/** @type {Error} */ (error).message}`);
    }
  }
  sending = false;
}

/** @param {Room} room @param {import("../stage.js").Stage} stage */
export function lead(room, { store }) {
  const share = () => room.seat.leading && broadcast(room, store.scene);
  store.addEventListener("settle", share);
  share();
}
