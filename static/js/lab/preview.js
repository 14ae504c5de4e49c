/** Shows what the table reader made of a file, and puts it in the scene only once the user agrees. */

import { all, element, one, setText } from "../core/dom.js";
import { call, causeOf, persistently } from "../core/server.js";
import { numeric } from "./columns.js";
import { withData } from "./data.js";
import { button, counted, onPress, rebuild, setup } from "./page.js";
import { Sheet } from "./sheet.js";

const KINDS = { number: "numbers", date: "dates", text: "text" };

/** @param {Blob | string} body @param {Record<string, string>} answers To the reader's choices. */
export async function readTable(body, answers) {
  const table = await call(`tables?${new URLSearchParams(answers)}`, { method: "POST", body });
  const { size } = setup().most;
  /** @param {any} column */
  const isVast = ({ kind, values }) => kind === "number" && values.some((value) => Math.abs(value) > size);
  const vast = table.columns.find(isVast);
  if (vast) throw new Error(`“${vast.name}” has a number beyond ${size}, which is too large to fit.`);
  return table;
}

/** @param {any} table @returns {import("./sheet.js").Content} */
const contentOf = ({ columns, row_numbers: numbers }) => ({
  head: () => [
    "Row of the file",
    ...columns.map((/** @type {any} */ { name, kind, unit }) =>
      element("span", {}, name, element("small", {}, unit ? `${KINDS[kind]}, in ${unit}` : KINDS[kind])),
    ),
  ],
  length: () => numbers.length,
  row: (index) => [
    String(numbers[index]),
    ...columns.map((/** @type {any} */ { values }) =>
      values[index] === null ? element("i", {}, "missing") : String(values[index]),
    ),
  ],
  indexOf: (number) => numbers.findLastIndex((/** @type {number} */ each) => each <= number),
});

/** @param {any} notice */
const noticeItem = ({ message, level }) =>
  element("li", { class: level }, ...(level === "warning" ? [element("b", {}, "Check: ")] : []), message);

/** @param {any} choice */
function choiceMenu({ parameter, label, options, value }) {
  const entries = options.map((/** @type {any} */ option) => element("option", { value: option.value }, option.label));
  const select = element("select", { name: parameter }, ...entries);
  select.value = value;
  return element("label", {}, label, select);
}

export class Preview {
  dialog = one("#preview");
  #sheet = new Sheet(this.dialog);
  #status = one("[role=status]", this.dialog);
  #choices = one(".lab-choices", this.dialog);
  /** @type {{body: Blob | string, name: string, answers: Record<string, string>}} */ #reading;
  /** @type {ReturnType<typeof numeric>} */ #found;

  /** @param {import("../core/stage.js").Stage} stage */
  constructor({ store }) {
    this.#choices.addEventListener("change", (/** @type {any} */ { target }) => {
      // Answers about one sheet say nothing about another.
      const answers = { ...(target.name !== "sheet" && this.#reading.answers), [target.name]: target.value };
      this.#read({ ...this.#reading, answers });
    });
    onPress("accept", () => {
      const { columns, x } = this.#found;
      store.set(withData(store.scene, { source: "table", name: this.#reading.name, columns }, x));
      for (const dialog of all("dialog[open]")) dialog.close();
    });
  }

  /** @param {Blob | string} body @param {string} name */
  open(body, name) {
    rebuild(this.#choices, [], () => []);
    if (!this.dialog.open) this.dialog.showModal();
    return this.#read({ body, name, answers: {} });
  }

  /** @param {{body: Blob | string, name: string, answers: Record<string, string>}} reading */
  async #read(reading) {
    this.#reading = reading;
    this.#enter("reading", `Reading ${reading.name}…`);
    const table = await persistently(
      () => readTable(reading.body, reading.answers),
      () => reading === this.#reading && this.dialog.open && this.dialog.isConnected,
      (message) => this.#enter("reading", `${reading.name} is not read yet. ${message}`),
    ).catch((error) => error);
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
    this.#sheet.show(contentOf(table));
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
