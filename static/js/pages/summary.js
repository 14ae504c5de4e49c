import { bindDefinitions } from "../glossary/definitions.js";
import { leaveOffAt, showRouteProgress } from "../lessons/route.js";

/** @param {AbortSignal} signal */
export function mount(signal) {
  bindDefinitions(signal);
  leaveOffAt(null);
  showRouteProgress();
}
