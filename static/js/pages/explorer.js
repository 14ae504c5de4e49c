import { Stage } from "../core/stage.js";
import { bindDefinitions } from "../glossary/definitions.js";
import { startStage } from "../lectures/stage.js";
import { bindProjector } from "../lessons/projector.js";
import { bindSharing } from "../sharing/share.js";

/** @param {AbortSignal} signal */
export function mount(signal) {
  const stage = new Stage(signal);
  bindDefinitions(signal);
  bindSharing(stage);
  bindProjector(stage);
  return startStage(stage);
}
