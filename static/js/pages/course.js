import { paintMarks } from "../charts/marks.js";
import { CanvasPen } from "../charts/pen.js";
import { Plot } from "../charts/plot.js";
import { Theme } from "../charts/theme.js";
import { all, embedded, one, setText } from "../core/dom.js";
import { progressOf } from "../lessons/progress.js";
import { showRouteProgress } from "../lessons/route.js";

/** @param {AbortSignal} signal */
export function mount(signal) {
  const covers = embedded("covers");
  const cards = all("[data-slug]");
  function paint() {
    const theme = new Theme(one(".course"));
    for (const card of cards) {
      const [canvas, cover] = [one("canvas", card), covers[card.dataset.slug ?? ""]];
      const plot = new Plot(cover, canvas.clientWidth, canvas.clientHeight, 0);
      paintMarks(cover.marks, { pen: new CanvasPen(canvas, plot), plot, theme });
    }
  }
  paint();
  // Not only the window's size: WebKit can blank the pictures when a class's bar is added to the page.
  const observer = new ResizeObserver(paint);
  observer.observe(document.body);
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint, { signal });

  showRouteProgress();
  for (const card of cards) {
    const { visited = [], answers, finished, challenge } = progressOf(card.dataset.slug ?? "");
    card.classList.toggle("finished", Boolean(finished));
    const state = finished ? "Finished" : visited.length > 1 || answers || challenge ? "Started" : "";
    setText(one(".state", card), `${state}${challenge ? ", and challenge solved" : ""}`);
  }
  const finished = all(".finished").length;
  setText(one(".progress"), finished ? `You have finished ${finished} of the ${cards.length} lessons.` : "");
}
