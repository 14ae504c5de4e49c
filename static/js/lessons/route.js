/** The short route: the core steps of several lessons, one after another. `?short` in a lesson's address follows it. */

import { embedded, one, setText } from "../core/dom.js";
import { pageAddress } from "../core/navigation.js";
import { ROOT } from "../core/server.js";
import { browserNotes } from "../storage/notes.js";
import { progressOf } from "./progress.js";

/** @import { Stop } from "../types.js" */

const NOTE = "short-route";

export const isOnRoute = () => new URLSearchParams(location.search).has("short");

/** This page's query, with some flags such as `projector` turned on or off. @param {Record<string, boolean>} flags */
export function queryWith(flags) {
  const query = new URLSearchParams(location.search);
  return ["embed", "projector", "short"].filter((flag) => flags[flag] ?? query.has(flag)).join("&");
}

/** @param {Stop | undefined} stop The summary comes after the last one. */
export const addressOf = (stop) =>
  stop
    ? `${pageAddress(stop.slug)}?${queryWith({ short: true })}&step=${stop.step}`
    : Object.assign(new URL("summary", ROOT), { search: queryWith({ short: false, projector: false }) }).href;

/** @param {Stop | null} stop Where the route is to continue. */
export const leaveOffAt = (stop) => browserNotes.set(NOTE, stop);

/** Fills in the panel that offers the route: how far the student has come, and a button to go on. */
export function showRouteProgress() {
  const stops = embedded("route");
  /** @type {Stop | null} */
  const left = browserNotes.get(NOTE);
  const unseen = stops.filter(({ slug, step }) => !progressOf(slug).visited?.includes(step));
  const seen = stops.length - unseen.length;
  const next = stops.find(({ slug, step }) => slug === left?.slug && step === left.step) ?? unseen[0] ?? stops[0];
  const number = stops.indexOf(next) + 1;
  const button = one(".route a.button");
  button.href = addressOf(next);
  const start = unseen.length ? "Start the short route" : "Go through it again";
  setText(button, number > 1 ? `Continue at step ${number}` : start);
  one(".route").classList.toggle("done", !unseen.length);
  const progress = unseen.length ? `seen ${seen} of the ${stops.length} steps` : "finished the short route";
  setText(one(".route [role=status]"), seen > 1 ? `You have ${progress}.` : "");
}
