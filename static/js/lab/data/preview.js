/** Shows what the table reader made of a file, and puts it in the scene only once the user agrees. */

import { all, element, inputOf, one, setText } from "../../core/dom.js";
import { fingerprint } from "../../core/scene-table.js";
import { call, causeOf, pause, withRetries } from "../../core/server.js";
import { button, counted, onPress, rebuild, setup } from "../common.js";
import { numeric } from "./columns.js";
import { listed, sceneOf } from "./own-tables.js";
import { menuOf, PreviewRows } from "./preview-rows.js";
import { withData } from "./variables.js";

/** @import { ReadTable } from "../../types.js" */

/**
 * @typedef {object} Upload
 * @property {Blob | string} body
 * @property {string} name
 * @property {Record<string, string>} answers To the reader's choices.
 * @property {Record<string, [string, string]>} changes The query's pair for each changed row and column.
 */

/** These choices change what the rows and columns are. */
const STRUCTURAL = ["sheet", "separator", "variables", "header"];
const TICKING_MS = 200;

/** @param {Upload} upload */
async function readTable({ body, answers, changes }) {
  const table = await call("POST", "tables", { query: [...Object.entries(answers), ...Object.values(changes)], body });
  const { size } = setup().most;
  const tooLarge = table.columns.find(({ values }) =>
    values.some((value) => typeof value === "number" && Math.abs(value) > size),
  );
  if (tooLarge) throw new Error(`“${tooLarge.name}” has a number larger than ${size}, which is too large to fit.`);
  return table;
}

/** @param {{message: string, level: string}} notice */
const noticeItem = ({ message, level }) =>
  element("li", { class: level }, ...(level === "warning" ? [element("b", {}, "Check this. ")] : []), message);

/** @param {ReadTable["choices"][number]} choice */
const choiceMenu = (choice) => element("label", {}, choice.label, menuOf(choice));

export class Preview {
  dialog = one("dialog#preview");
  #rows = new PreviewRows(this.dialog);
  #notices = one(".lab-notices", this.dialog);
  #status = one("[role=status]", this.dialog);
  #choices = one(".lab-choices", this.dialog);
  /** @type {Upload} */ #reading = { body: "", name: "", answers: {}, changes: {} };
  /** @type {ReturnType<typeof numeric>} */ #found = { columns: [], x: [], y: "", notes: [] };

  /** @param {import("../../core/stage.js").Stage} stage */
  constructor({ store }) {
    this.#choices.addEventListener("change", (event) => {
      const { name, value } = inputOf(event);
      // Answers about one sheet say nothing about another.
      const answers = { ...(name !== "sheet" && this.#reading.answers), [name]: value };
      this.#read({ ...this.#reading, answers, changes: STRUCTURAL.includes(name) ? {} : this.#reading.changes });
    });
    one(".lab-cells", this.dialog).addEventListener("change", (event) => {
      const { name, value, checked, dataset } = inputOf(event);
      /** @type {[string, string]} */
      const pair = [name || (checked ? "keep" : "skip"), value];
      this.#read({ ...this.#reading, changes: { ...this.#reading.changes, [String(dataset.place)]: pair } }, true);
    });
    onPress("accept", async () => {
      if (this.dialog.dataset.state !== "read") return;
      const { columns, x, y } = this.#found;
      /** @type {import("../../types.js").SceneTable} */
      const table = { source: "table", name: this.#reading.name, columns };
      // A table that is already listed comes back as it was arranged.
      const known = listed().some(([id]) => id === fingerprint(table)) && (await sceneOf(fingerprint(table)));
      if (known) store.resume(known);
      else store.set(withData(store.scene, table, x, y));
      for (const dialog of all("dialog[open]")) dialog.close();
    });
  }

  /** @param {Blob | string} body @param {string} name */
  open(body, name) {
    rebuild(this.#choices, [], () => []);
    if (!this.dialog.open) this.dialog.showModal();
    return this.#read({ body, name, answers: {}, changes: {} });
  }

  /** @param {Upload} reading @param {boolean} [inPlace] Whether the table stays in view while it is read again. */
  async #read(reading, inPlace = false) {
    this.#reading = reading;
    // A list of notices that changed its height would move the rows from under the pointer.
    this.#notices.style.height = inPlace && this.#notices.offsetHeight ? `${this.#notices.offsetHeight}px` : "";
    const waiting = inPlace ? "updating" : "reading";
    this.#enter(waiting, `Reading ${reading.name}…`);
    const isWanted = () => reading === this.#reading && this.dialog.open && this.dialog.isConnected;
    // Several quick ticks send the file once.
    if (inPlace) await pause(TICKING_MS);
    if (!isWanted()) return;
    const table = await withRetries(
      () => readTable(reading),
      isWanted,
      (message) => this.#enter(waiting, `${reading.name} has not been read yet. ${message}`),
    ).catch((/** @type {Error} */ error) => error);
    if (!table || !isWanted()) return;
    if (table instanceof Error) {
      // The menus stay, so that an answer that made the file unreadable can be taken back.
      delete this.#choices.dataset.key;
      if (inPlace) return this.#enter("unusable", causeOf(table));
      return this.#enter("refused", `${causeOf(table)} The data in the lab have not changed.`);
    }
    this.#found = numeric(table);
    const notices = [...table.notices, ...this.#found.notes.map((message) => ({ message, level: "info" }))];
    this.#notices.replaceChildren(...notices.map(noticeItem));
    // Rows of totals have their own boxes to tick.
    const choices = table.choices.filter(({ parameter }) => parameter !== "totals");
    rebuild(this.#choices, choices, () => choices.map(choiceMenu));
    const size = `${counted(table.row_numbers.length, "row")} and ${counted(table.columns.length, "column")}`;
    this.#enter("read", `${reading.name}: ${size}.`);
    this.#rows.show(table, inPlace);
    if (!inPlace && !this.#choices.contains(document.activeElement)) button("accept").focus({ preventScroll: true });
  }

  /** @param {"reading" | "refused" | "read" | "updating" | "unusable"} state @param {string} message */
  #enter(state, message) {
    this.dialog.dataset.state = state;
    this.dialog.ariaBusy = String(state === "reading");
    button("accept").ariaDisabled = String(state !== "read");
    setText(this.#status, message);
  }
}
