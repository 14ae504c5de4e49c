/** A teacher's own table goes to the class only once they have agreed to it, column by column. */

import { element, find, newButton, setText } from "../../core/dom.js";
import { columnNames, fingerprint, withoutSpareColumns } from "../../core/scene-table.js";

/** @import { Scene } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** @param {Scene} scene */
const columnsOnScreen = (scene) => columnNames(withoutSpareColumns(scene));

/** @param {Room} room @param {Scene} scene */
const agreedColumns = ({ membership }, { data }) =>
  (data.source === "table" && membership.sharedColumns?.[fingerprint(data)]) || [];

/** @param {Room} room @param {Scene} scene */
export const mayShare = (room, scene) =>
  columnsOnScreen(scene).every((name) => agreedColumns(room, scene).includes(name));

/** The server takes no larger request. @param {object | null} request */
export const isTooLarge = (request) => new Blob([JSON.stringify(request)]).size > 1024 * 1024 - 100;

const PURPOSES = {
  following: ["To follow you", "until you show something else, turn Follow me off or end the class."],
  question: [
    "To show the figure",
    "until the class ends. If you keep the table private, the question is asked without the figure.",
  ],
};

export class Consent {
  #what = element("p");
  /** @type {Scene | null} The scene that the dialog asks about. */ #scene = null;
  /** @type {Set<string>} So that a teacher who has declined is not asked again at every change. */ #asked = new Set();

  /** @param {Room} room @param {keyof typeof PURPOSES} purpose */
  constructor(room, purpose) {
    const [why, howLong] = PURPOSES[purpose];
    const who = `Anyone who has the class code can read and copy them. No other column is sent. The server keeps them ${howLong}`;
    this.why = why;
    const buttons = [
      newButton("Keep it private", "", () => this.dialog.close("private")),
      newButton("Show it to the class", "primary", () => this.#agree()),
    ];
    this.room = room;
    const id = `consent-${purpose}`;
    /** @type {HTMLDialogElement} */
    this.dialog = element(
      "dialog",
      { class: "consent", "aria-labelledby": id },
      element("h2", { id }, "Show your table to the class?"),
      this.#what,
      element("p", {}, who),
      element("div", { class: "buttons" }, ...buttons),
    );
    this.dialog.addEventListener("close", () => this.dialog.remove());
  }

  /** @param {Scene} scene */
  ask(scene) {
    if (scene.data.source !== "table") return;
    const names = columnsOnScreen(scene).map((name) => `“${name}”`);
    const columns = new Intl.ListFormat("en-GB").format(names);
    this.#scene = scene;
    setText(this.#what, `${this.why}, the students’ devices need every row of ${columns} from “${scene.data.name}”.`);
    if (!this.dialog.open) document.body.appendChild(this.dialog).showModal();
  }

  /** @param {Scene} scene */
  askOnce(scene) {
    if (scene.data.source !== "table") return;
    const request = JSON.stringify([fingerprint(scene.data), columnsOnScreen(scene)]);
    if (this.#asked.has(request) || find("dialog[open]")) return;
    this.#asked.add(request);
    this.ask(scene);
  }

  #agree() {
    const { room } = this;
    if (this.#scene?.data.source !== "table") return;
    const names = [...new Set([...agreedColumns(room, this.#scene), ...columnsOnScreen(this.#scene)])];
    room.remember({ sharedColumns: { ...room.membership.sharedColumns, [fingerprint(this.#scene.data)]: names } });
    this.dialog.close("share");
  }
}
