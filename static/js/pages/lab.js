import { all, targetOf } from "../core/dom.js";
import { Stage } from "../core/stage.js";
import { bindDefinitions } from "../glossary/definitions.js";
import { bindImporting } from "../lab/data/importing.js";
import { bindSources } from "../lab/data/sources.js";
import { bindVariables } from "../lab/data/variables.js";
import { bindEditor } from "../lab/editor/editor.js";
import { bindExports } from "../lab/exports.js";
import { bindModels } from "../lab/model-controls.js";
import { bindResults, toggleExcluded } from "../lab/results.js";
import { startStage } from "../lectures/stage.js";
import { bindProjector } from "../lessons/projector.js";
import { bindSharing } from "../sharing/share.js";

/** @param {AbortSignal} signal */
export function mount(signal) {
  bindDefinitions(signal);
  /** @type {Stage} */
  const stage = new Stage(signal, { onPick: (id) => toggleExcluded(stage.store, id) });
  for (const bind of [
    bindSharing,
    bindSources,
    bindVariables,
    bindModels,
    bindResults,
    bindImporting,
    bindEditor,
    bindExports,
  ]) {
    bind(stage);
  }
  for (const dialog of all("dialog.lab-dialog")) {
    dialog.addEventListener("submit", (event) => event.preventDefault());
    dialog.addEventListener("click", (event) => "closes" in targetOf(event).dataset && dialog.close());
  }
  bindProjector(stage);
  return startStage(stage);
}
