/** The list where a lecture is put together. It shows what is stored, so every tab shows the same. */

import { currentRoom } from "../../classroom/room.js";
import { all, find, isTyping, newButton, one, onFontLoad, setText } from "../../core/dom.js";
import { goOrExplain } from "../../core/navigation.js";
import { causeOf } from "../../core/server.js";
import { browserNotes } from "../../storage/notes.js";
import { startClassForLecture } from "../audience.js";
import { counted, lengthOf, titleOf } from "../catalogue.js";
import { beginPresentation, lectureAddress, ON_SCREEN } from "../presentation.js";
import * as storage from "../storage.js";
import { fill, Row } from "./row.js";

/** @import { Catalogue, Item } from "../catalogue.js" */
/** @import { StoredLecture } from "../storage.js" */

const NEWS_MS = 8000;
const ON_SCREEN_MS = 3600_000;
const EMPTY = "This lecture is empty. Add its first item with the buttons below.";

/** Fires `edit`, with the key of a question as its detail. */
export class Editor extends EventTarget {
  root = one(".lecture");
  #title = one("h1 input", this.root);
  #list = one("ol", this.root);
  /** @type {Map<string, Row>} */ #rows = new Map();
  #isBusy = false;
  #newsTimer = 0;

  /** @param {StoredLecture} lecture @param {Catalogue} known @param {AbortSignal} signal */
  constructor(lecture, known, signal) {
    super();
    this.lecture = lecture;
    this.id = lecture.id;
    this.known = known;
    this.signal = signal;
    this.root.classList.toggle("ready-made", this.id === storage.READY_MADE);
    one(".tools").hidden = this.id === storage.READY_MADE;
    this.#title.addEventListener("input", () => {
      const title = this.#title.value;
      storage.changeLecture(this.id, () => ({ title }), "title");
    });
    const presses = {
      "[data-command=undo]": () => this.#undoOrRedo("past", "future"),
      "[data-command=redo]": () => this.#undoOrRedo("future", "past"),
      "header [data-does=present]": () => this.#leave(() => beginPresentation(this.lecture, 0)),
      "[data-does=start-class]": () => this.#leave(() => this.#startClass()),
      "[data-does=copy]": () =>
        this.#leave(() => storage.createLecture(storage.asFile(this.lecture)).then(lectureAddress)),
    };
    for (const [selector, press] of Object.entries(presses)) one(selector).addEventListener("click", press);
    addEventListener("keydown", (event) => this.#undoByKey(event), { signal });
    addEventListener("storage", () => this.#markItemOnScreen(), { signal });
    addEventListener("resize", () => this.#fitNotes(), { signal });
    onFontLoad(() => this.#fitNotes(), signal);
    storage.watchLectures(async () => this.#show(await storage.readLecture(this.id)), signal);
    currentRoom()?.addEventListener("leave", () => this.#show(this.lecture), { signal });
    this.#show(lecture);
    this.#markItemOnScreen();
  }

  /** Rejects if there is no room for them. @param {Item[]} items */
  async add(items) {
    this.#show(await storage.addItems(this.id, items));
    this.#say(`Added ${counted(items.length, "item")} at the end.`);
    this.#list.lastElementChild?.scrollIntoView({ block: "center" });
  }

  /** @param {string} key @param {Partial<Item>} changes @param {string} [field] The one that is being typed in. */
  change(key, changes, field) {
    /** @param {storage.Entry} entry */
    const changed = (entry) => (entry.key === key ? { key, item: Object.assign({ ...entry.item }, changes) } : entry);
    return storage.changeLecture(
      this.id,
      ({ entries }) => ({ entries: entries.map(changed) }),
      field && `${key} ${field}`,
    );
  }

  /** @param {string} key */
  #indexOf(key) {
    return this.lecture.entries.findIndex((entry) => entry.key === key);
  }

  /** @param {string} key @param {(index: number) => number} to */
  async #move(key, to) {
    const focused = find(":focus");
    const moved = await storage.changeLecture(this.id, ({ entries }) => {
      const from = entries.findIndex((entry) => entry.key === key);
      return from < 0 ? {} : { entries: entries.toSpliced(from, 1).toSpliced(Math.max(0, to(from)), 0, entries[from]) };
    });
    const row = this.#rows.get(key)?.root;
    const top = row?.getBoundingClientRect().top ?? 0;
    this.#show(moved);
    // The item stays under the pointer, so that the next press moves it again.
    scrollBy(0, (row?.getBoundingClientRect().top ?? 0) - top);
    focused?.focus();
    this.#say(`Moved to position ${this.#indexOf(key) + 1}.`);
  }

  /** @param {string} key */
  async #remove(key) {
    const number = this.#indexOf(key) + 1;
    this.#show(
      await storage.changeLecture(this.id, ({ entries }) => ({ entries: entries.filter((each) => each.key !== key) })),
    );
    const undo = newButton("Undo", "quiet", () => this.#undoOrRedo("past", "future"));
    this.#say(`Removed item ${number}.`, undo);
    const neighbours = all("[data-does=remove]", this.#list);
    (neighbours[number - 1] ?? neighbours.at(-1) ?? one("[data-adds]")).focus({ preventScroll: true });
  }

  /** @param {"past" | "future"} from @param {"past" | "future"} to */
  async #undoOrRedo(from, to) {
    const lecture = await storage.undoOrRedo(this.id, from, to);
    if (lecture) this.#show(lecture, true);
    this.#say("");
  }

  /** A text field has its own undo. @param {KeyboardEvent} event */
  #undoByKey(event) {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    if (isTyping(event.target) || find("dialog[open]")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.#undoOrRedo("future", "past");
    else this.#undoOrRedo("past", "future");
  }

  async #startClass() {
    await startClassForLecture();
    return beginPresentation(this.lecture, 0, true);
  }

  /** Goes to the address that `prepare` gives. A double click does so once. @param {() => URL | Promise<URL | string>} prepare */
  async #leave(prepare) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      await goOrExplain(String(await prepare()));
    } catch (error) {
      this.#say(causeOf(error));
    }
    this.#isBusy = false;
  }

  /** @param {...(string | Node)} news */
  #say(...news) {
    const status = one(".news", this.root);
    status.replaceChildren(...news.filter(Boolean));
    clearTimeout(this.#newsTimer);
    this.#newsTimer = setTimeout(() => status.replaceChildren(), NEWS_MS);
  }

  /** @param {string} key */
  #newRow(key) {
    return new Row({
      change: (changes, field) => this.change(key, changes, field),
      move: (to) => this.#move(key, to),
      present: () => this.#leave(() => beginPresentation(this.lecture, this.#indexOf(key))),
      edit: () => this.dispatchEvent(new CustomEvent("edit", { detail: key })),
      remove: () => this.#remove(key),
    });
  }

  /** @param {StoredLecture | undefined} lecture @param {boolean} [evenIfFocused] */
  #show(lecture, evenIfFocused = false) {
    if (this.signal.aborted) return;
    this.root.hidden = !lecture;
    one(".missing").hidden = Boolean(lecture);
    if (!lecture) return;
    this.lecture = lecture;
    this.#showHeading(evenIfFocused);
    const { entries } = lecture;
    const rows = new Map(entries.map(({ key }) => [key, this.#rows.get(key) ?? this.#newRow(key)]));
    for (const [key, row] of this.#rows) if (!rows.has(key)) row.root.remove();
    this.#rows = rows;
    [...rows.values()].forEach((row, index) => {
      // Only a row that is out of place is moved, because moving one takes the focus from it.
      if (this.#list.children[index] !== row.root)
        this.#list.insertBefore(row.root, this.#list.children[index] ?? null);
      row.show(entries, index, this.known, evenIfFocused);
    });
    this.#fitNotes();
  }

  /** @param {boolean} evenIfFocused */
  #showHeading(evenIfFocused) {
    const { lecture, root } = this;
    const { items } = storage.asFile(lecture);
    const room = currentRoom();
    document.title = `${titleOf(lecture)} · Why Squared`;
    setText(one("h1 span", root), titleOf(lecture));
    fill(this.#title, lecture.title, evenIfFocused);
    setText(one(".length", root), items.length ? `${lengthOf(items)}.` : EMPTY);
    setText(
      one(".length + span", root),
      storage.isKept(this.id) ? "Changes are kept in this browser." : storage.NOT_KEPT,
    );
    setText(one(".class", root), room?.teaching ? `When you present, class ${room.membership.code} follows you.` : "");
    setText(one("[data-does=start-class]"), `Start a ${room?.teaching ? "new " : ""}class and present`);
    for (const button of all("header button[data-does]", root)) button.disabled = !items.length;
    one("button[data-command=undo]").disabled = !lecture.past.length;
    one("button[data-command=redo]").disabled = !lecture.future.length;
  }

  #fitNotes() {
    for (const row of this.#rows.values()) row.fitNotes();
  }

  /** While another window presents this lecture, this one shows the notes of the item on screen. */
  #markItemOnScreen() {
    /** @type {{lecture: string, key: string, at: number} | null} */
    const noted = browserNotes.get(ON_SCREEN);
    // A window that is closed in the middle of a lecture leaves its note behind.
    const shown = noted && Date.now() - noted.at < ON_SCREEN_MS ? noted : null;
    for (const [key, { root }] of this.#rows) {
      const current = shown?.lecture === this.id && shown.key === key ? "step" : null;
      if (current && !root.ariaCurrent) root.scrollIntoView({ block: "center" });
      root.ariaCurrent = current;
    }
  }
}
