import { Figure } from "../charts/figure.js";
import { embedded, one, setText } from "../dom.js";
import { go } from "../navigation.js";
import { showBoard } from "../room/board.js";
import { BOARD, currentRoom, enter, reasonOf } from "../room/room.js";
import { seatOf } from "../room/seat.js";
import { call } from "../server.js";
import { Store } from "../store.js";

const ENDED = "The class has ended, and its answers are deleted.";

/** The same browser gets the same seat, so scanning twice does not make two students. @param {string} typed */
async function join(typed) {
  const code = typed.toUpperCase().replace(/[^A-Z0-9]/g, "") || "-";
  const known = [currentRoom()?.seat, seatOf("student")].find((seat) => seat?.role === "student" && seat.code === code);
  const { token } = known ?? (await call(`rooms/${code}/participants`, { method: "POST" }));
  enter({ ...known, role: "student", code, token, left: false, alone: false });
}

async function start() {
  const { code, teacher_token } = await call("rooms", { method: "POST" });
  enter({ role: "teacher", code, token: teacher_token });
}

/** @param {string} message @param {AbortSignal} signal */
function showLobby(message, signal) {
  if (signal.aborted) return;
  if (one(".lobby").hidden) new Figure(one(".lobby .figure"), new Store({}), signal).show(embedded("example"));
  one(".board").hidden = one(".board-tools").hidden = true;
  one(".lobby").hidden = false;
  setText(one(".lobby .trouble"), message);
}

/** @param {AbortSignal} signal */
function bindLobby(signal) {
  let busy = false;
  /** @param {() => Promise<void>} begin */
  async function enterBy(begin) {
    if (busy) return;
    busy = true;
    setText(one(".lobby .trouble"), "");
    try {
      await begin();
      await go(BOARD, "replace");
    } catch (error) {
      showLobby(reasonOf(error), signal);
    }
    busy = false;
  }
  one(".lobby form").addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    enterBy(() => join(one("#class-code").value));
  });
  one("[data-starts]").addEventListener("click", () => enterBy(start));
  addEventListener("hashchange", () => linkedCode() && enterBy(() => join(linkedCode())), { signal });
}

const linkedCode = () => location.hash.match(/^#([A-Za-z0-9]{6})$/)?.[1] ?? "";

/** This tab's class; or, in a new tab, the one that this browser was last in. */
function resume() {
  const seat = [seatOf("teacher"), seatOf("student")].find((known) => known && !known.left);
  return currentRoom() ?? (seat && enter(seat));
}

/** @param {AbortSignal} signal */
export async function mount(signal) {
  bindLobby(signal);
  const code = linkedCode();
  if (code) {
    one("#class-code").value = code;
    try {
      await join(code);
    } catch (error) {
      showLobby(reasonOf(error), signal);
      return null;
    }
    if (signal.aborted) return null;
    history.replaceState(null, "", BOARD);
  }
  const room = resume();
  if (room) {
    room.addEventListener("end", () => showLobby(ENDED, signal), { signal });
    showBoard(room, signal);
  } else showLobby("", signal);
  return null;
}
