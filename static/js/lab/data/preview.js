/** Shows what the table reader made of a file, and puts it in the scene only once the user agrees. */

import { all, element, inputOf, one, setText } from "../../core/dom.js";
import { fingerprint } from "../../core/scene-table.js";
import { call, causeOf, withRetries } from "../../core/server.js";
import { button, counted, onPress, rebuild, setup } from "../common.js";
import { PagedTable } from "../paged-table.js";
import { numeric } from "./columns.js";
import { listed, sceneOf } from "./own-tables.js";
import { withData } from "./variables.js";

/** @import { ReadTable } from "../../types.js" */

/** @typedef {{body: Blob | string, name: string, answers: Record<string, string>}} Upload */

const KINDS = { number: "numbers", date: "dates", text: "text" };

/** @param {Blob | string} body @param {Record<string, string>} answers To the reader's choices. */
async function readTable(body, answers) {
  const table = await call("POST", "tables", { query: answers, body });
  const { size } = setup().most;
  const tooLarge = table.columns.find(({ values }) =>
    values.some((value) => typeof value === "number" && Math.abs(value) > size),
  );
  if (tooLarge) throw new Error(`“${tooLarge.name}” has a number beyond ${size}, which is too large to fit.`);
  return table;
}

/** @param {ReadTable} table @returns {import("../paged-table.js").Content} */
const contentOf = ({ columns, row_numbers: numbers }) => ({
  head: () => [
    "Row of the file",
    ...columns.map(({ name, kind, unit }) =>
      element("span", {}, name, element("small", {}, unit ? `${KINDS[kind]}, in ${unit}` : KINDS[kind])),
    ),
  ],
  length: () => numbers.length,
  row: (index) => [
    String(numbers[index]),
    ...columns.map(({ values }) => (values[index] === null ? element("i", {}, "missing") : String(values[index]))),
  ],
  indexOf: (number) => numbers.findLastIndex((each) => each <= number),
});

/** @param {{message: string, level: string}} notice */
const noticeItem = ({ message, level }) =>
  element("li", { class: level }, ...(level === "warning" ? [element("b", {}, "Check: ")] : []), message);

/** @param {ReadTable["choices"][number]} choice */
function choiceMenu({ parameter, label, options, value }) {
  const entries = options.map((option) => element("option", { value: option.value }, option.label));
  const select = element("select", { name: parameter }, ...entries);
  select.value = value;
  return element("label", {}, label, select);
}

export class Preview {
  dialog = one("dialog#preview");
  #rows = new PagedTable(this.dialog);
  #status = one("[role=status]", this.dialog);
  #choices = one(".lab-choices", this.dialog);
  /** @type {Upload} */ #reading = { body: "", name: "", answers: {} };
  /** @type {ReturnType<typeof numeric>} */ #found = { columns: [], x: [], notes: [] };

  /** @param {import("../../core/stage.js").Stage} stage */
  constructor({ store }) {
    this.#choices.addEventListener("change", (event) => {
      const target = inputOf(event);
      // Answers about one sheet say nothing about another.
      const answers = { ...(target.name !== "sheet" && this.#reading.answers), [target.name]: target.value };
      this.#read({ ...this.#reading, answers });
    });
    onPress("accept", async () => {
      const { columns, x } = this.#found;
      /** @type {import("../../types.js").SceneTable} */
      const table = { source: "table", name: this.#reading.name, columns };
      // A table that is already listed comes back as it was arranged.
      const known = listed().some(([id]) => id === fingerprint(table)) && (await sceneOf(fingerprint(table)));
      if (known) store.resume(known);
      else store.set(withData(store.scene, table, x));
      for (const dialog of all("dialog[open]")) dialog.close();
    });
  }

  /** @param {Blob | string} body @param {string} name */
  open(body, name) {
    rebuild(this.#choices, [], () => []);
    if (!this.dialog.open) this.dialog.showModal();
    return this.#read({ body, name, answers: {} });
  }

  /** @param {Upload} reading */
  async #read(reading) {
    this.#reading = reading;
    this.#enter("reading", `Reading ${reading.name}…`);
    const table = await withRetries(
      () => readTable(reading.body, reading.answers),
      () => reading === this.#reading && this.dialog.open && this.dialog.isConnected,
      (message) => this.#enter("reading", `${reading.name} is not read yet. ${message}`),
    ).catch((/** @type {Error} */ error) => error);
    if (!table) return;
    if (table instanceof Error) {
      // The menus stay, so that an answer that made the file unreadable can be taken back.
      delete this.#choices.dataset.key;
      return this.#enter("refused", `${causeOf(table)} Nothing has changed.`);
    }
    this.#found = numeric(table);
    const notices = [...table.notices, ...this.#found.notes.map((message) => ({ message, level: "info" }))];
    one(".lab-notices", this.dialog).replaceChildren(...notices.map(noticeItem));
    rebuild(this.#choices, table.choices, () => table.choices.map(choiceMenu));
    this.#rows.show(contentOf(table));
    const size = `${counted(table.row_numbers.length, "row")} and ${counted(table.columns.length, "column")}`;
    this.#enter("read", `${reading.name}: ${size}.`);
    if (!this.#choices.contains(document.activeElement)) button("accept").focus({ preventScroll: true });
  }

  /** @param {"reading" | "refused" | "read"} state @param {string} message */
  #enter(state, message) {
    this.dialog.dataset.state = state;
    this.dialog.ariaBusy = String(state === "reading");
    setText(this.#status, message);
  }
}
