/** Excluding points in the charts, and marking the checks. */

import { deleting } from "../charts/edits.js";
import { all } from "../core/dom.js";
import { setup } from "./common.js";

/** @param {import("../core/store.js").Store} store @param {number} id Of a point. */
export function toggleExcluded(store, id) {
  const { removed } = store.scene.edits;
  if (removed.includes(id)) store.set({ "edits.removed": removed.toSpliced(removed.indexOf(id), 1) });
  else if (removed.length < setup().most.edits) store.set(deleting(store.scene, id));
}

/** @param {import("../core/stage.js").Stage} stage */
export function bindResults(stage) {
  const checks = all("[data-check]");
  stage.addEventListener("picture", () => {
    for (const check of checks) check.dataset.state = stage.picture.values[`${check.dataset.check}_state`];
  });
}
