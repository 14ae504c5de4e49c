/** Opens scenes that come from elsewhere: a link, a scene file or another page. */

import { embedQuery, go, pageAddress } from "../core/navigation.js";
import { call, causeOf, post, Unavailable, withRetries } from "../core/server.js";

/** @import { Scene } from "../types.js" */
/** @import { Stage } from "../core/stage.js" */

const SLOW_MS = 500;

/** @type {Scene | null} On its way to its own page. */
let handedOver = null;

/** A change made while a link is on its way must not drop the link. */
let linksOnTheirWay = 0;

const isLink = () => location.hash.startsWith("#scene=");

/** Opens a scene on the page that it belongs to. @param {Scene} scene */
export async function openElsewhere(scene) {
  handedOver = scene;
  const arrived = await go(pageAddress(scene.page) + embedQuery());
  handedOver = null;
  if (!arrived) throw new Unavailable();
}

/** @param {Stage} stage @param {Blob} file @param {(message: string) => void} sayWaiting */
export async function openSceneFile(stage, file, sayWaiting) {
  const request = { headers: { "Content-Type": "application/json" }, body: file };
  const scene = await withRetries(
    () => call("POST", "scenes/open", request),
    () => !stage.signal.aborted,
    sayWaiting,
  );
  if (scene?.page === stage.page) stage.open(scene);
  else if (scene) await openElsewhere(scene);
}

/** @param {Stage} stage */
async function openLink(stage) {
  const { href, search, hash } = location;
  linksOnTheirWay++;
  const slow = setTimeout(() => stage.tell("Opening the link…"), SLOW_MS);
  const scene = await withRetries(
    () => post("links/open", { fragment: hash.slice(1) }),
    () => !stage.signal.aborted && location.href === href,
    (message) => {
      clearTimeout(slow);
      stage.warn(`The link is not open yet. ${message}`);
    },
  ).catch((error) => stage.warn(`The link could not be opened. ${causeOf(error)}`));
  linksOnTheirWay--;
  clearTimeout(slow);
  if (scene?.page === stage.page) {
    stage.open(scene);
    history.replaceState(null, "", href);
  } else if (scene) await go(pageAddress(scene.page) + search + hash, "replace");
}

/** Opens the scene that this page was sent to show, if any, and every later link. @param {Stage} stage */
export async function openLinks(stage) {
  const { store, signal } = stage;
  addEventListener("hashchange", () => isLink() && openLink(stage), { signal });
  store.addEventListener("settle", () => {
    // The link no longer describes the screen, and a reload must not go back to it.
    if (location.hash && !signal.aborted && !linksOnTheirWay)
      history.replaceState(null, "", location.pathname + location.search);
  });
  if (handedOver?.page === stage.page) stage.open(handedOver);
  else if (isLink()) await openLink(stage);
}
