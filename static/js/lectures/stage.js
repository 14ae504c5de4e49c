/** What lectures add to a page with a figure. Students never load the rest. */

import { one } from "../core/dom.js";
import { isPresenting } from "./place.js";

/** Starts the stage: at the lecture's item, if this page is to show one. @param {import("../core/stage.js").Stage} stage */
export async function startStage(stage) {
  const { store, signal } = stage;
  // An animation must end in the workspace where it began.
  signal.addEventListener("abort", () => store.finish());
  const adding = one("#share details.adding");
  adding.addEventListener("toggle", async () => adding.open && (await import("./add-scene.js")).offerLectures(stage));
  one("dialog#share").addEventListener("close", () => adding.removeAttribute("open"));
  if (isPresenting()) await (await import("./showing.js")).arrive(stage);
  return stage.start();
}
