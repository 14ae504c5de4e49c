/** Writes a picture's numbers and tables into the page. */

import { all, element, setText } from "./dom.js";

/** @import { Picture, TextTable } from "../types.js" */

/** @param {HTMLTableElement} table @param {TextTable} grid */
function fillTable(table, { head, rows }) {
  const shape = JSON.stringify([head, rows.map((row) => [row.ink, row.strong])]);
  if (table.dataset.shape !== shape) {
    table.dataset.shape = shape;
    const heading = head.map((text) => (text ? element("th", { scope: "col" }, text) : element("td")));
    const body = rows.map(({ cells, ink, strong }) =>
      element(
        "tr",
        { class: strong ? "strong" : "" },
        element("th", ink ? { scope: "row", "data-term": ink, style: `color:var(--${ink})` } : { scope: "row" }),
        ...cells.slice(1).map(() => element("td")),
      ),
    );
    table.replaceChildren(element("thead", {}, element("tr", {}, ...heading)), element("tbody", {}, ...body));
  }
  rows.forEach(({ cells }, row) => {
    cells.forEach((text, column) => {
      setText(table.tBodies[0].rows[row].cells[column], text);
    });
  });
}

/** @returns {(picture: Picture) => void} */
export function bindReadouts() {
  const slots = all("[data-value]");
  const tables = all("table[data-table]");
  return (picture) => {
    for (const slot of slots) setText(slot, picture.values[slot.dataset.value ?? ""] ?? "");
    for (const table of tables) {
      const grid = picture.tables[table.dataset.table ?? ""];
      table.hidden = !grid;
      if (grid) fillTable(table, grid);
    }
  };
}
