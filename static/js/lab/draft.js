/** A copy of a table while it is being edited. */

import { changed } from "../paths.js";
import { distinct } from "./columns.js";
import { variablesOf, withData } from "./data.js";
import { everyModel } from "./lineup.js";

/** @import { Changes, Scene } from "../paths.js" */

export class Draft {
  /** @type {Map<string, string>} Text that is not yet a number, by column and row. */
  unread = new Map();

  /** @param {string} name @param {import("./columns.js").Column[]} columns @param {number[] | null} removed Null for a new table. */
  constructor(name, columns, removed) {
    this.name = name;
    this.isNew = !removed;
    this.oldNames = columns.map((column) => column.name);
    this.columns = columns.map((column) => ({ name: column.name, values: [...column.values] }));
    this.removed = new Set(removed);
  }

  get length() {
    return this.columns[0].values.length;
  }

  /** @param {number} length */
  growTo(length) {
    for (const { values } of this.columns) while (values.length < length) values.push(null);
  }

  addColumn() {
    const name = distinct(`column ${this.columns.length + 1}`, this.columns);
    this.columns.push({ name, values: Array(this.length).fill(null) });
  }

  /** @param {number} index @param {string} wanted @returns {string} The name that it gets. */
  rename(index, wanted) {
    const column = this.columns[index];
    column.name = distinct(wanted.trim() || column.name, this.columns.toSpliced(index, 1));
    return column.name;
  }

  /** @param {Scene} scene @returns {Changes} */
  changesTo(scene) {
    let { length } = this;
    while (length && this.columns.every(({ values }) => values[length - 1] === null)) length--;
    const columns = this.columns.map(({ name, values }) => ({ name, values: values.slice(0, length) }));
    const data = { source: "table", name: this.name, columns };
    const edits = { moved: {}, removed: [...this.removed], added: [] };
    if (this.isNew) return { ...withData(scene, data, [columns[0].name]), "variables.y": columns[1].name, edits };
    /** @param {string} name */
    const renamed = (name) => columns[this.oldNames.indexOf(name)]?.name ?? name;
    const { x, y } = variablesOf(scene);
    const models = everyModel(scene, (entry) => changed(entry, { "terms.without": entry.terms.without.map(renamed) }));
    return { data, edits, variables: { x: x.map(renamed), y: renamed(y) }, ...models };
  }
}
