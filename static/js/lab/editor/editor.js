/** The table editor. It joins the user's gestures to a draft, and a finished draft to the scene. */

import { inputOf, isTyping, one, setText, targetOf } from "../../core/dom.js";
import { causeOf, post, withRetries } from "../../core/server.js";
import { button, onPress, setup } from "../common.js";
import { unlist } from "../data/own-tables.js";
import { changesFor } from "./applying.js";
import * as drafts from "./draft.js";
import { DraftHistory } from "./draft-history.js";
import { DraftList } from "./draft-list.js";
import { Grid, placeOf } from "./grid.js";
import { NAMES, USE } from "./keys.js";
import { hasCells, pasted } from "./pasting.js";
import { Readings } from "./readings.js";
import { remarksOn, showRemarks } from "./remarks.js";
import { unfinished } from "./unfinished.js";

/** @import { Changes, Scene } from "../../types.js" */
/** @import { Stage } from "../../core/stage.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Place } from "./keys.js" */
/** @import { Remark } from "./remarks.js" */

class Editor {
  dialog = one("dialog#editor");
  #grid = new Grid(this.dialog, () => this.#commit());
  #readings = new Readings(
    () => (this.#isOpen() && this.#isLoaded ? this.#history.committed : undefined),
    () => this.#show(),
  );
  #history = new DraftHistory(drafts.blankDraft());
  #isLoaded = false;
  /** @type {Remark | null} The outcome of the latest action. The next one takes it down. */ #outcome = null;
  /** @type {object | null} A token for the request that the user awaits. Their next action clears it. */ #awaited =
    null;

  /** @param {Stage} stage */
  constructor({ store, signal }) {
    this.store = store;
    this.signal = signal;
    const draftList = new DraftList((history) => this.open(history), signal);
    const { table } = this.#grid;
    table.addEventListener("input", (event) => this.#input(inputOf(event)));
    // A user who has gone back to the cells must not have the dialog close under their hands.
    table.addEventListener("focusin", () => {
      this.#awaited = null;
    });
    table.addEventListener("click", (event) => {
      const place = targetOf(event).matches("button") && placeOf(targetOf(event));
      // The second half of a double click would delete the row that has moved up.
      if (place && event.detail < 2) this.#delete(place);
    });
    // The focus may be on the body, after the control that had it has gone.
    document.addEventListener("keydown", (event) => this.#isOpen() && this.#key(event), { signal });
    document.addEventListener("paste", (event) => this.#isOpen() && this.#paste(event), { signal });
    this.dialog.addEventListener("beforeinput", (event) => {
      if (event.inputType.startsWith("history")) this.#undoOrRedo(event.inputType === "historyUndo", event);
    });
    this.dialog.addEventListener("close", () => {
      if (this.dialog.open) return;
      this.#awaited = null;
      draftList.reveal(this.#history);
    });
    onPress("undo-edit", () => this.#undoOrRedo(true));
    onPress("redo-edit", () => this.#undoOrRedo(false));
    onPress("column", () => {
      const place = { row: NAMES, column: this.#draft.columns.length };
      this.#change(drafts.widened(this.#draft, place.column + 1), place);
      this.#grid.focus(place);
    });
    onPress("apply", () => this.#apply());
  }

  get #draft() {
    return this.#history.draft;
  }

  /** @param {DraftHistory} history */
  open(history) {
    history.commit();
    const { origin } = history.draft;
    this.#enter(history, origin ? `Edit “${origin.label}”` : "Type a new table");
    this.#update();
    this.#grid.focus(history.draft.place);
  }

  /** Opens the data on screen, or the unfinished changes to them. */
  async edit() {
    const { scene } = this.store;
    const { data, edits } = scene;
    const begun = unfinished.all.find(({ draft }) => drafts.isDraftOf(draft, scene));
    if (begun) return this.open(begun);
    const label = data.source === "table" ? data.name : one("select[name=source]").selectedOptions[0].text;
    const isWhole = data.source === "table" && !edits.added.length && !Object.keys(edits.moved).length;
    const table = isWhole ? data : await this.#load(scene, label);
    if (table) this.open(new DraftHistory(drafts.draftOf(scene, table, label)));
  }

  /** @param {Scene} scene @param {string} label */
  async #load(scene, label) {
    this.#enter(null, `Edit “${label}”`);
    /** @param {string} text @param {Remark["level"]} [level] */
    const say = (text, level = "info") => this.#showRemarks([{ text, level }]);
    say("Loading the table…");
    try {
      return await withRetries(() => post("lab/table", { scene }), this.#await(), say);
    } catch (error) {
      this.dialog.dataset.state = "refused";
      say(causeOf(error), "trouble");
    } finally {
      this.dialog.ariaBusy = "false";
    }
  }

  /** @param {DraftHistory | null} history @param {string} title */
  #enter(history, title) {
    this.#history = history ?? new DraftHistory(drafts.blankDraft());
    this.#isLoaded = history !== null;
    this.dialog.dataset.state = history ? "read" : "reading";
    this.dialog.ariaBusy = String(!history);
    setText(one("h2", this.dialog), title);
    if (!this.dialog.open) this.dialog.showModal();
  }

  #isOpen() {
    return this.dialog.open && !this.signal.aborted;
  }

  /** @returns {() => boolean} Whether the user is still waiting for what begins now. */
  #await() {
    const token = {};
    this.#awaited = token;
    return () => this.#awaited === token && this.#isOpen();
  }

  /** @param {HTMLInputElement} box */
  #input(box) {
    const place = /** @type {Place} */ (placeOf(box));
    const { row, column } = place;
    if (column === USE) return this.#change(drafts.withUse(this.#draft, row, box.checked), place);
    // Text that is dragged from one cell to another changes both before the focus moves.
    if (row !== this.#draft.place.row || column !== this.#draft.place.column) this.#history.commit();
    const before = this.#history.committed;
    const { name, cells } = before.columns[column];
    if (box.value === (row === NAMES ? name : String(cells[row] ?? ""))) this.#history.cancel();
    else if (row === NAMES) this.#history.type(drafts.withColumn(before, column, { name: box.value }), place);
    else this.#history.type(drafts.withCells(before, row, column, [[box.value]]), place);
    this.#save();
  }

  #commit() {
    if (!this.#history.isTyping) return;
    this.#history.commit();
    this.#readings.update();
  }

  /** @param {Draft} draft @param {Place} place @param {string} [said] */
  #change(draft, place, said) {
    this.#history.change(draft, place);
    this.#save(said);
  }

  /** @param {Place} place */
  #delete({ row, column }) {
    const draft = this.#draft;
    const place = row < 0 ? { row: NAMES, column } : { row, column: 0 };
    const deleted = row < 0 ? `the column “${drafts.namesOf(draft)[column]}”` : `row ${row + 1}`;
    const rest = row < 0 ? drafts.withoutColumn(draft, column) : drafts.withoutRow(draft, row);
    this.#change(rest, place, `You deleted ${deleted}. Undo brings it back.`);
    this.#grid.focus({ row, column });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const key = event.key?.toLowerCase();
    if (!this.#isLoaded || event.isComposing) return;
    if (key === "escape" && this.#history.isTyping) {
      event.preventDefault();
      this.#history.cancel();
      this.#save();
      this.#grid.focus(this.#grid.place);
    } else if ((event.ctrlKey || event.metaKey) && !event.altKey && ["z", "y"].includes(key)) {
      this.#undoOrRedo(key === "z" && !event.shiftKey, event);
    }
  }

  /** @param {boolean} isBack @param {Event} [event] The browser's own undo, which this replaces. */
  #undoOrRedo(isBack, event) {
    event?.preventDefault();
    const place = isBack ? this.#history.undo() : this.#history.redo();
    if (!place) return this.#update();
    this.#save();
    // A button that can be pressed again keeps the focus, and a phone's keypad stays closed.
    if (event || button(isBack ? "undo-edit" : "redo-edit").disabled) this.#grid.focus(place);
    else this.#grid.reveal(place);
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const isElsewhere = isTyping(event.target) && !placeOf(targetOf(event));
    if (!this.#isLoaded || isElsewhere || !hasCells(text)) return;
    event.preventDefault();
    const { row, column } = this.#grid.place;
    const isInCell = column >= 0 && column < this.#draft.columns.length;
    const place = { row: Math.max(row, NAMES), column: isInCell ? column : 0 };
    const { draft, said } = pasted(this.#draft, place, text);
    if (draft === this.#draft) return this.#refuse(said);
    this.#change(draft, place, said);
    this.#grid.focus(place);
  }

  async #apply() {
    this.#commit();
    const isAwaited = this.#await();
    const doubts = () =>
      this.#remarks().flatMap(({ other }) => (other ? `${other.column} ${other.changes.decimal}` : []));
    const seen = doubts();
    this.#readings.forgetFailures();
    await this.#readings.update();
    if (!isAwaited()) return;
    const trouble = this.#remarks().find(({ level }) => level === "trouble");
    if (trouble) {
      this.#refuse("The table cannot be used yet.");
      return trouble.place && this.#grid.focus(trouble.place);
    }
    if (doubts().some((doubt) => !seen.includes(doubt))) {
      return this.#refuse("Check how this number is read. Then press “Use this table” again.");
    }
    try {
      this.#use(changesFor(this.#draft, this.#readings, this.store.scene));
    } catch (error) {
      this.#refuse(causeOf(error));
    }
  }

  /** @param {Changes} changes */
  #use(changes) {
    // The edited table replaces the one that it came from, but only where Undo can bring that one back.
    if (drafts.isDraftOf(this.#draft, this.store.scene) && !this.store.isBorrowed) unlist(this.store.scene.data);
    this.store.set(changes);
    unfinished.drop(this.#history);
    this.dialog.close();
    // The button that opened the editor may be gone.
    button("edit").focus({ preventScroll: true });
  }

  /** @param {string} text */
  #refuse(text) {
    this.#outcome = { text, level: "trouble" };
    this.#show();
  }

  /** @param {string} [said] */
  #save(said) {
    unfinished.keep(this.#history);
    this.#update(said);
  }

  /** @param {string} [said] */
  #update(said) {
    this.#awaited = null;
    this.#outcome = said ? { text: said, level: "info" } : null;
    this.#show();
    this.#readings.update();
  }

  #remarks() {
    return remarksOn(this.#draft, this.#history.committed, this.#readings);
  }

  #show() {
    if (!this.#isLoaded || !this.#isOpen()) return;
    const history = this.#history;
    const { draft } = history;
    const { delay } = this.#readings;
    this.#grid.show({
      draft,
      isUsed: drafts.usedRows(draft, this.store.scene),
      isRefused: (column, text) => this.#readings.of(draft.columns[column])?.causes.has(text) ?? false,
    });
    button("undo-edit").disabled = !history.past.length && !history.isTyping;
    button("redo-edit").disabled = !history.future.length || history.isTyping;
    button("column").disabled = draft.columns.length >= setup().most.columns;
    /** @type {Remark | null} */
    const lateness = delay ? { text: delay, level: "info" } : null;
    this.#showRemarks([this.#outcome, lateness, ...this.#remarks()].filter((remark) => remark !== null));
  }

  /** @param {Remark[]} remarks */
  #showRemarks(remarks) {
    const root = one(".lab-remarks", this.dialog);
    const { key } = root.dataset;
    showRemarks(root, remarks, ({ column, changes }) =>
      this.#change(drafts.withColumn(this.#draft, column, changes), { row: NAMES, column }),
    );
    if (root.dataset.key !== key) this.#grid.keepFocusInView();
  }
}

/** @param {Stage} stage */
export function bindEditor(stage) {
  const editor = new Editor(stage);
  onPress("type", () => {
    one("dialog#bring").close();
    editor.open(new DraftHistory(drafts.blankDraft()));
  });
  onPress("edit", () => editor.edit());
}
