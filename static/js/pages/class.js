import { Figure } from "../charts/figure.js";
import { CLASS_SCREEN, currentRoom, enter, removeStudent, startClass } from "../classroom/room.js";
import { showClassScreen } from "../classroom/screen.js";
import { listClasses, progressIn } from "../classroom/teacher/classes.js";
import { all, embedded, newButton, one, setText } from "../core/dom.js";
import { go } from "../core/navigation.js";
import { call, causeOf, isRefusal, Unavailable } from "../core/server.js";
import { Store } from "../core/store.js";
import { stored } from "../storage/memberships.js";

/** @import { Membership } from "../storage/memberships.js" */

const ENDED = "The class has ended, and its answers are deleted.";

/** The same browser gets the same membership, so scanning twice does not make two students. @param {string} typed */
async function join(typed) {
  const code = typed.toUpperCase().replace(/[^A-Z0-9]/g, "") || "-";
  const known = stored({ role: "student", code });
  const { token } = known ?? (await call("POST", `rooms/${code}/participants`));
  enter({ ...known, role: "student", code, token, alone: false });
}

/** A student's link ends in the class's code, and a teacher's in the code and the key. */
const linked = () => location.hash.match(/^#([A-Za-z0-9]{6})(?:\.([\w-]*))?$/);

async function enterByLink() {
  const [, code, token] = /** @type {string[]} */ (linked());
  if (token === undefined) {
    one("input#class-code").value = code;
    await join(code);
  } else {
    /** @type {Membership} */
    const membership = { role: "teacher", code: code.toUpperCase(), token };
    // A link that was cut short must not replace a key that works.
    await progressIn(membership).catch((error) => {
      throw isRefusal(error, "no_token", "not_allowed")
        ? new Error("This teacher’s link is wrong or incomplete.")
        : error;
    });
    enter({ ...stored(membership), ...membership });
  }
  history.replaceState(null, "", CLASS_SCREEN + location.search);
}

class Lobby {
  #root = one(".lobby");
  #busy = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
    one("form", this.#root).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#enterBy(() => join(one("input#class-code").value));
    });
    one("[data-starts]").addEventListener("click", () => this.#enterBy(startClass));
    addEventListener("hashchange", () => linked() && this.#enterBy(enterByLink), { signal });
  }

  /** @param {string} message */
  show(message) {
    const { signal } = this;
    if (signal.aborted) return;
    if (this.#root.hidden) {
      new Figure(one(".figure", this.#root), new Store(embedded("attempt").scene), signal).show(embedded("example"));
    }
    for (const dialog of all("dialog[open]")) dialog.close();
    one(".board").hidden = one(".board-tools").hidden = true;
    this.#root.hidden = false;
    setText(one(".trouble", this.#root), message);
    listClasses((membership) => this.#enterBy(async () => enter(membership)));
  }

  /** @param {Membership} student Who has just left. */
  offerRemoval(student) {
    const note = one(".left-class", this.#root);
    const remove = newButton("Remove me and my answers", "", () =>
      removeStudent(student).then(
        () => note.replaceChildren("You and your answers have been removed from the class."),
        (error) => setText(one(".trouble", this.#root), causeOf(error)),
      ),
    );
    note.replaceChildren("You have left the class. Any answers that you sent are still counted. ", remove);
  }

  /** @param {() => Promise<unknown>} begin */
  async #enterBy(begin) {
    if (this.#busy) return;
    this.#busy = true;
    setText(one(".trouble", this.#root), "");
    try {
      await begin();
      if (!(await go(CLASS_SCREEN + location.search, "replace"))) throw new Unavailable();
    } catch (error) {
      this.show(causeOf(error));
    }
    this.#busy = false;
  }
}

/** @param {AbortSignal} signal */
export async function mount(signal) {
  const lobby = new Lobby(signal);
  try {
    if (linked()) await enterByLink();
  } catch (error) {
    return lobby.show(causeOf(error));
  }
  if (signal.aborted) return;
  const room = currentRoom(["teacher", "student"]);
  if (!room) return lobby.show("");
  function left() {
    lobby.show(room?.ended ? ENDED : "");
    if (room && !room.teaching && stored(room.membership)) lobby.offerRemoval(room.membership);
  }
  room.addEventListener("leave", left, { signal });
  await showClassScreen(room, signal);
}
