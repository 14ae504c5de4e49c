import { all } from "../core/dom.js";
import { Stage } from "../core/stage.js";
import { bindBringing } from "../lab/bringing.js";
import { bindData } from "../lab/data.js";
import { bindEditor } from "../lab/editor/editor.js";
import { bindExports } from "../lab/exports.js";
import { bindModels } from "../lab/models.js";
import { bindResults } from "../lab/results.js";
import { bindSources } from "../lab/sources.js";
import { bindSharing } from "../sharing/share.js";

/** @param {AbortSignal} signal */
export function mount(signal) {
  const stage = new Stage(signal);
  for (const bind of [
    bindSharing,
    bindSources,
    bindData,
    bindModels,
    bindResults,
    bindBringing,
    bindEditor,
    bindExports,
  ]) {
    bind(stage);
  }
  for (const dialog of all(".lab-dialog")) {
    dialog.addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
    dialog.addEventListener("click", (/** @type {any} */ { target }) => "closes" in target.dataset && dialog.close());
  }
  return stage.start();
}
