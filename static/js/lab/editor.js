/** The editable table. What is typed goes to the table reader, so that numbers are read one way everywhere. */

import { all, element, one, setText } from "../dom.js";
import { causeOf, post, Refusal } from "../server.js";
import { Draft } from "./draft.js";
import { button, onPress, setup } from "./page.js";
import { readTable } from "./preview.js";
import { Sheet } from "./sheet.js";

/** @import { Stage } from "../stage.js" */

const ONE_CELL = { header: "1", separator: "none", totals: "keep" };
const NEW_ROWS = 7;
const STEPS = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

/** @param {string} text @returns {Promise<{value: number | null, said: string}>} Rejects what is not a number. */
async function readCell(text) {
  if (!text) return { value: null, said: "" };
  const table = await readTable(`cell\n${text}\n`, ONE_CELL).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  const value = table?.columns[0].values[0];
  if (typeof value !== "number") throw new Error(`“${text}” is not a number. Correct it, or leave the cell empty.`);
  return { value, said: String(value) === text ? "" : `“${text}” was read as ${value}.` };
}

class Editor {
  dialog = one("#editor");
  #sheet = new Sheet(this.dialog);
  #status = one("[role=status]", this.dialog);
  #readings = Promise.resolve();
  /** @type {Draft} */ #draft;

  /** @param {Stage} stage */
  constructor({ store }) {
    const { table } = this.#sheet;
    table.addEventListener("change", (/** @type {any} */ { target }) => this.#commit(target));
    table.addEventListener("input", (/** @type {any} */ { target }) => {
      if (!target.dataset.row) return;
      this.#draft.growTo(Number(target.dataset.row) + 1);
      this.#sheet.fill();
    });
    table.addEventListener("keydown", (/** @type {any} */ event) => {
      const { row, column } = event.target.dataset;
      if (!row || !column || !(event.key in STEPS)) return;
      event.preventDefault();
      event.target.blur();
      this.#focus(Number(row) + STEPS[event.key], Number(column));
    });
    onPress("column", () => {
      this.#draft.addColumn();
      this.#show();
      all("thead input", table).at(-1).select();
    });
    onPress("apply", async () => {
      await this.#readings;
      const [place] = this.#draft.unread.keys();
      if (place) {
        const [column, row] = place.split(" ").map(Number);
        this.#say(`The cell in row ${row + 1} is not a number yet. Correct it, or leave it empty.`, true);
        return this.#focus(row, column);
      }
      store.set(this.#draft.changesTo(store.scene));
      this.dialog.close();
    });
  }

  /** @param {Draft} draft */
  open(draft) {
    this.#draft = draft;
    this.#say("");
    this.#show();
    this.dialog.showModal();
    this.#focus(0, 0);
  }

  #show() {
    const draft = this.#draft;
    button("column").disabled = draft.columns.length >= setup().most.columns;
    /** @param {import("./columns.js").Column} column @param {number} index */
    const nameBox = ({ name }, index) =>
      element("input", {
        value: name,
        maxlength: "200",
        "data-column": `${index}`,
        "aria-label": `Name of column ${index + 1}`,
      });
    this.#sheet.show({
      head: () => ["Row", "Use", ...draft.columns.map(nameBox)],
      length: () => Math.min(draft.length + 1, setup().most.rows),
      row: (row) => [String(row + 1), this.#useBox(row), ...draft.columns.map((_, column) => this.#cell(row, column))],
      indexOf: (number) => number - 1,
    });
  }

  /** @param {number} row */
  #useBox(row) {
    const box = element("input", { type: "checkbox", "data-row": `${row}`, "aria-label": `Use row ${row + 1}` });
    box.checked = !this.#draft.removed.has(row);
    return box;
  }

  /** @param {number} row @param {number} column */
  #cell(row, column) {
    const label = `${this.#draft.columns[column].name}, row ${row + 1}`;
    const box = element("input", {
      autocomplete: "off",
      "data-row": `${row}`,
      "data-column": `${column}`,
      "aria-label": label,
    });
    this.#fill(box, row, column);
    return box;
  }

  /** @param {HTMLInputElement} box @param {number} row @param {number} column */
  #fill(box, row, column) {
    const unread = this.#draft.unread.get(`${column} ${row}`);
    box.value = unread ?? String(this.#draft.columns[column].values[row] ?? "");
    box.ariaInvalid = String(unread !== undefined);
  }

  /** @param {number} row @param {number} column */
  #focus(row, column) {
    const line = this.#sheet.rowAt(row) ?? this.#sheet.turnTo(row);
    const box = one(`[data-column="${column}"]`, line);
    box.focus();
    box.select();
  }

  /** @param {HTMLInputElement} box */
  #commit(box) {
    const draft = this.#draft;
    const [row, column] = [Number(box.dataset.row), Number(box.dataset.column)];
    if (box.type === "checkbox") {
      box.checked ||= draft.removed.size >= setup().most.edits;
      draft.removed[box.checked ? "delete" : "add"](row);
    } else if (Number.isNaN(row)) {
      box.value = draft.rename(column, box.value);
    } else {
      const typed = box.value;
      draft.unread.set(`${column} ${row}`, typed);
      this.#readings = this.#readings.then(() => this.#read(draft, typed, row, column));
    }
  }

  /** @param {Draft} draft @param {string} typed @param {number} row @param {number} column */
  async #read(draft, typed, row, column) {
    const place = `${column} ${row}`;
    try {
      const { value, said } = await readCell(typed.trim());
      draft.columns[column].values[row] = value;
      if (draft.unread.get(place) === typed) draft.unread.delete(place);
      if (said || !draft.unread.size) this.#say(said);
    } catch (error) {
      this.#say(/** @type {Error} */ (error).message, true);
    }
    const box = one(`[data-row="${row}"][data-column="${column}"]`, this.dialog);
    if (draft === this.#draft && box?.value === typed) this.#fill(box, row, column);
  }

  /** @param {string} message */
  #say(message, trouble = false) {
    setText(this.#status, message);
    this.#status.classList.toggle("trouble", trouble);
  }
}

/** @param {Stage} stage */
export function bindEditor(stage) {
  const editor = new Editor(stage);
  onPress("type", () => {
    one("#bring").close();
    const columns = ["x", "y"].map((name) => ({ name, values: Array(NEW_ROWS).fill(null) }));
    editor.open(new Draft("My data", columns, null));
  });
  onPress("edit", async () => {
    const { scene } = stage.store;
    const { data, edits } = scene;
    const isWhole = data.source === "table" && !edits.added.length && !Object.keys(edits.moved).length;
    try {
      const { name, columns } = isWhole ? data : await post("lab/table", { scene });
      editor.open(new Draft(name, columns, edits.removed));
    } catch (error) {
      stage.warn(new Error(causeOf(error)));
    }
  });
}
