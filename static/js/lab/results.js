/** Excluding points in the charts, and marking the checks. */

import { deleting } from "../charts/edits.js";
import { all } from "../core/dom.js";
import { setup } from "./page.js";

/** @param {import("../core/stage.js").Stage} stage */
export function bindResults(stage) {
  const { store } = stage;
  stage.figure.onPick = (id) => {
    const { removed } = store.scene.edits;
    if (removed.includes(id)) store.set({ "edits.removed": removed.toSpliced(removed.indexOf(id), 1) });
    else if (removed.length < setup().most.edits) store.set(deleting(store.scene, id));
  };
  const checks = all("[data-check]");
  stage.addEventListener("picture", () => {
    for (const check of checks) check.dataset.state = stage.picture.values[`${check.dataset.check}_state`];
  });
}
