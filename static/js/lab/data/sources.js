/** The menu of data: the user's own tables, the built-in data and simulated points. */

import { element, one } from "../../core/dom.js";
import { fingerprint } from "../../core/scene-table.js";
import { onPress, onScene, rebuild } from "../common.js";
import { distinct } from "./columns.js";
import { list, listed, readList, sceneOf, unlist } from "./own-tables.js";
import { withData } from "./variables.js";

/** @param {import("../../core/stage.js").Stage} stage */
export function bindSources(stage) {
  const { store, defaultScene, signal } = stage;
  const menu = one("select[name=source]");
  const ownGroup = one("optgroup", menu);

  function show() {
    const { data } = store.scene;
    const names = new Map(listed().map(([id, { name }]) => [id, name]));
    // A teacher's table is on screen without being the student's own.
    if (data.source === "table") names.set(fingerprint(data), data.name);
    rebuild(ownGroup, [...names], () => {
      /** @type {{value: string, name: string}[]} */
      const options = [];
      for (const [value, name] of names) options.push({ value, name: distinct(name, options) });
      return options.map(({ value, name }) => element("option", { value }, name));
    });
    // Safari shows an empty group even if it is hidden.
    if (!names.size) ownGroup.remove();
    else if (!ownGroup.parentNode) menu.prepend(ownGroup);
    menu.value = data.source === "table" ? fingerprint(data) : data.source === "built_in" ? data.name : "simulated";
  }

  menu.addEventListener("change", async () => {
    const { value } = menu;
    const { data, family } = menu.selectedOptions[0].dataset;
    if (data) return store.set(withData(store.scene, JSON.parse(data), [], null, family));
    const scene = await sceneOf(value);
    if (menu.value !== value) return;
    if (scene) return store.resume(scene);
    await readList().then(show);
    stage.warn("That table has been removed in another tab.");
  });
  onPress("forget", () => {
    const { data } = store.scene;
    if (data.source !== "table") return;
    store.set(withData(store.scene, defaultScene.data));
    unlist(data);
    show();
    menu.focus();
    stage.tell(`“${data.name}” is removed from your tables. Undo brings it back.`);
  });
  store.addEventListener("settle", () => list(store.scene));
  onScene(stage, show);
  addEventListener("focus", () => readList().then(show), { signal });
  readList().then(show);
}
