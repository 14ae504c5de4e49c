/** Puts a lecture's item on a stage. Each item has its own undo history, and comes back as the teacher left it. */

import { withRetries } from "../core/server.js";
import { stepsOf } from "../lessons/steps.js";
import { recall, useWorkspace } from "../storage/work.js";
import { currentPlace, figureAt, pageOf, workspaceOf } from "./presentation.js";

/** @import { Scene } from "../types.js" */
/** @import { Stage } from "../core/stage.js" */
/** @import { Figure } from "./presentation.js" */

/** @param {Stage} stage @param {Figure["item"]} item @param {Scene} [before] The lesson's step that is on screen. */
function stateOf(stage, item, before) {
  const { defaultScene } = stage;
  if (item.kind === "step") {
    const scene = stepsOf(stage)?.sceneAt(item.step, before ?? defaultScene, !before) ?? defaultScene;
    return { scene, opening: defaultScene };
  }
  const scene = { ...item.scene, knobs: { ...defaultScene.knobs, ...item.scene.knobs } };
  return { scene, opening: scene };
}

/**
 * @param {Stage} stage @param {Figure} figure
 * @param {boolean} [continues] A step that follows a step keeps what was done there, as in the lesson itself.
 */
export async function showFigure(stage, figure, continues = false) {
  const { store, signal } = stage;
  const kept = await recall(stage.page, stage.defaultScene, workspaceOf(figure));
  if (signal.aborted) return;
  store.finish();
  useWorkspace(workspaceOf(figure), signal);
  const before = continues ? store.scene : undefined;
  store.restore(kept ?? { past: [], present: stateOf(stage, figure.item, before), future: [] });
  // This stores the scene and sends it to the class.
  store.dispatchEvent(new Event("settle"));
  if (!kept && before && figure.item.kind === "step") stepsOf(stage)?.playArrival();
}

/** Shows the item in the address, before the stage has drawn anything else. @param {Stage} stage */
export async function arrive(stage) {
  const place = await withRetries(currentPlace, () => !stage.signal.aborted);
  if (!place) return;
  const figure = figureAt(place.lecture.entries, place.index);
  if (figure && pageOf(figure) === stage.page) await showFigure(stage, figure);
  else useWorkspace(workspaceOf({ key: "none" }), stage.signal);
}
