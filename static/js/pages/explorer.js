import { bindSharing } from "../share.js";
import { Stage } from "../stage.js";

/** @param {AbortSignal} signal */
export function mount(signal) {
  const stage = new Stage(signal);
  bindSharing(stage);
  return stage.start();
}
