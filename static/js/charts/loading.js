/** Fetches Plotly. On a slow network that takes many seconds, so it waits while the user is doing anything. */

import { element } from "../core/dom.js";
import { ROOT } from "../core/server.js";
import { membershipOfThisTab } from "../storage/memberships.js";

/** @import { Plotly } from "../types.js" */

export const PLOTLY_ADDRESS = new URL(document.body.dataset.plotly ?? "", ROOT).href;
const RETRY_MS = 2000;
const ACTIVITY = ["pointerdown", "pointermove", "pointerup", "keydown", "wheel", "input"];

/** @type {(library: Plotly) => void} */
let arrive;
/** @type {Promise<Plotly>} Settles only after one of the functions below has been called. */
export const plotly = new Promise((resolve) => {
  arrive = resolve;
});
let isLoading = false;
let timer = 0;
/** How long the user must have been still. */
let stillMs = 1000;
/** @type {AbortController | null} */
let download = null;

/** For what only Plotly can draw: contours, or a figure to save. */
export function loadNow() {
  if (isLoading) return;
  isLoading = true;
  download?.abort();
  const script = element("script", { src: PLOTLY_ADDRESS });
  script.onload = () => window.Plotly && arrive(window.Plotly);
  script.onerror = () => {
    isLoading = false;
    setTimeout(loadNow, RETRY_MS);
  };
  document.head.append(script);
}

export function loadWhenStill() {
  if (timer) return;
  for (const type of ACTIVITY) addEventListener(type, giveWay, { capture: true, passive: true });
  wait();
}

function wait() {
  clearTimeout(timer);
  if (!isLoading) timer = setTimeout(fillCache, stillMs);
}

/** @param {Event} event */
function giveWay(event) {
  if (event instanceof PointerEvent && event.type === "pointermove" && !event.buttons) return;
  download?.abort();
  wait();
}

/** A whole class shares one network, so students do without Plotly, and so does someone about to join. */
function isWanted() {
  const role = membershipOfThisTab()?.role;
  return role ? role === "teacher" : document.body.dataset.script !== "class";
}

/** A script element cannot be stopped once it has begun, but a fetch into the browser's cache can. */
async function fillCache() {
  if (isLoading || !isWanted() || document.querySelector(".figure[aria-busy=true]")) return wait();
  download = new AbortController();
  try {
    const reply = await fetch(PLOTLY_ADDRESS, { signal: download.signal, priority: "low" });
    await reply.arrayBuffer();
    download = null;
    loadNow();
  } catch {
    // What had arrived may be lost, so each new attempt waits for a longer pause.
    stillMs *= 3;
    wait();
  }
}
