/** Moves between pages by swapping the body, so that Plotly is parsed once for the whole visit. */

import { isPresenting } from "../lectures/place.js";
import { all, find, one, setText, targetOf } from "./dom.js";
import { ROOT } from "./server.js";

const UNREACHED = "That page did not open, because the server did not answer. Try again.";
const EXPLAIN_MS = 6000;

let leaving = new AbortController();
/** A page in a lecture is another page than the same one outside it. */
const place = () => `${location.pathname} ${new URLSearchParams(location.search).has("lecture")}`;
let shown = place();
let latestVisit = 0;

/** @param {string} page A scene's `page`. @param {URL | string} [site] */
export const pageAddress = (page, site = ROOT) =>
  new URL({ explorer: "./", lab: "lab" }[page] ?? `lessons/${encodeURIComponent(page)}`, site).href;

/** The query that keeps the next page inside a frame, if this one is in one. */
export const embedQuery = () => (document.documentElement.classList.contains("embed") ? "?embed" : "");

/** Runs the script in pages/ that the body names, and announces what it returns as `mounted`. */
async function mount() {
  const { signal } = leaving;
  const { script } = document.body.dataset;
  const query = new URLSearchParams(location.search);
  const { classList } = document.documentElement;
  classList.toggle("embed", query.has("embed"));
  classList.toggle("projector", query.has("projector") && Boolean(find("[data-command=projector], .lecture-end")));
  classList.toggle("presenting", isPresenting());
  /** @type {{mount: (signal: AbortSignal) => Promise<import("./stage.js").Stage | undefined>} | null} */
  const module = script ? await import(`../pages/${script}.js`) : null;
  const stage = module && !signal.aborted ? await module.mount(signal) : null;
  if (signal.aborted) return;
  document.body.dataset.ready = "";
  document.dispatchEvent(new CustomEvent("mounted", { detail: { stage, signal } }));
}

/**
 * @param {string} address @param {"push" | "replace" | "arrived"} [how]
 * @returns {Promise<boolean>} False if the server is unavailable. The page then stays, and keeps working.
 */
export async function go(address, how = "push") {
  const mine = ++latestVisit;
  const reply = await fetch(address).catch(() => null);
  const html = reply && reply.status <= 500 ? await reply.text().catch(() => null) : null;
  if (mine !== latestVisit) return true;
  if (html === null && how !== "arrived") return false;
  const page = new DOMParser().parseFromString(html ?? "", "text/html");
  // Another kind of page, or one from a newer release, needs a real load.
  if (!reply?.ok || page.body.dataset.release !== document.body.dataset.release) {
    if (how === "arrived") location.reload();
    else location.assign(address);
    return true;
  }
  leaving.abort();
  leaving = new AbortController();
  if (how === "push") history.replaceState({ scrollY }, "");
  if (how !== "arrived") history[`${how}State`](null, "", address);
  shown = place();
  document.title = page.title;
  // The new page's modules are then fetched together, and not one level of imports after another.
  for (const link of all("link[rel=modulepreload]", document.head)) link.remove();
  document.head.append(...all("link[rel=modulepreload]", page.head));
  document.body = page.body;
  scrollTo(0, history.state?.scrollY ?? 0);
  one("main").focus({ preventScroll: true });
  await mount();
  return true;
}

/** Goes where the user asked, or says why not. @param {string} address @param {"push" | "replace"} [how] */
export async function goOrExplain(address, how) {
  if (await go(address, how)) return;
  const trouble = one(".page-trouble");
  setText(trouble, UNREACHED);
  setTimeout(() => trouble.textContent === UNREACHED && setText(trouble, ""), EXPLAIN_MS);
}

export function start() {
  document.addEventListener("click", (event) => {
    const link = targetOf(event).closest("a");
    const special = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.defaultPrevented;
    if (!link?.href || special || link.target || link.download || !link.href.startsWith(ROOT.href)) return;
    if (link.pathname === location.pathname && link.hash) return;
    event.preventDefault();
    goOrExplain(link.href);
  });
  addEventListener("popstate", () => place() !== shown && go(location.href, "arrived"));
  mount();
}
