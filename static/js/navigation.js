/** Moves between pages by swapping the body, so that Plotly is parsed once for the whole visit. */

import { one } from "./dom.js";
import { ROOT } from "./server.js";

let leaving = new AbortController();
let shown = location.pathname;
let journey = 0;

/** @param {string} page A scene's `page`. */
export const pageAddress = (page) =>
  new URL({ explorer: "./", lab: "lab" }[page] ?? `lessons/${encodeURIComponent(page)}`, ROOT).href;

/** Runs the script in pages/ that the body names, and announces what it returns as `mounted`. */
async function mount() {
  const { signal } = leaving;
  const { script } = document.body.dataset;
  document.documentElement.classList.toggle("embed", new URLSearchParams(location.search).has("embed"));
  const module = script && (await import(`./pages/${script}.js`));
  const stage = module && !signal.aborted ? await module.mount(signal) : null;
  if (signal.aborted) return;
  document.body.dataset.ready = "";
  document.dispatchEvent(new CustomEvent("mounted", { detail: { stage, signal } }));
}

/** @param {string} address @param {"push" | "replace" | "arrived"} [how] */
export async function go(address, how = "push") {
  const mine = ++journey;
  const reply = await fetch(address).catch(() => null);
  const page = new DOMParser().parseFromString((await reply?.text()) ?? "", "text/html");
  if (mine !== journey) return;
  // Another kind of page, or one from a newer release, needs a real load.
  if (!reply?.ok || page.body.dataset.release !== document.body.dataset.release) {
    return how === "arrived" ? location.reload() : location.assign(address);
  }
  leaving.abort();
  leaving = new AbortController();
  if (how === "push") history.replaceState({ scrollY }, "");
  if (how !== "arrived") history[`${how}State`](null, "", address);
  shown = location.pathname;
  document.title = page.title;
  document.body = page.body;
  scrollTo(0, history.state?.scrollY ?? 0);
  one("main").focus({ preventScroll: true });
  await mount();
}

export function start() {
  document.addEventListener("click", (/** @type {any} */ event) => {
    const link = event.target.closest("a[href]");
    const special = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.defaultPrevented;
    if (!link || special || link.target || link.download || !link.href.startsWith(ROOT.href)) return;
    if (link.pathname === location.pathname && link.hash) return;
    event.preventDefault();
    go(link.href);
  });
  addEventListener("popstate", () => location.pathname !== shown && go(location.href, "arrived"));
  mount();
}
