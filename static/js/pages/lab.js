import { all } from "../dom.js";
import { bindBringing } from "../lab/bringing.js";
import { bindData } from "../lab/data.js";
import { bindEditor } from "../lab/editor.js";
import { bindExports } from "../lab/exports.js";
import { bindModels } from "../lab/models.js";
import { bindResults } from "../lab/results.js";
import { bindSources } from "../lab/sources.js";
import { bindSharing } from "../share.js";
import { Stage } from "../stage.js";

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
