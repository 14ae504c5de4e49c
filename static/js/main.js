import { start } from "./navigation.js";

/** Whether this tab is in a live class. room/seat.js leaves both marks, since a frame may forbid storage. */
function inClass() {
  try {
    return "whysquared.role" in sessionStorage;
  } catch {
    return "role" in document.documentElement.dataset;
  }
}

document.addEventListener("mounted", async (/** @type {any} */ { detail }) => {
  if (inClass()) (await import("./room/attend.js")).attend(detail.stage, detail.signal);
});

start();
