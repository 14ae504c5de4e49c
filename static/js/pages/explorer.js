import { Stage } from "../core/stage.js";
import { bindSharing } from "../sharing/share.js";

/** @param {AbortSignal} signal */
export function mount(signal) {
  const stage = new Stage(signal);
  bindSharing(stage);
  return stage.start();
}
