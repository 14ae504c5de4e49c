/** The Share dialog: a link, a frame for a learning platform, a scene file and the figure as a picture. */

import { all, copy, download, element, one, setText } from "./dom.js";
import { pageAddress } from "./navigation.js";
import { call, post } from "./server.js";
import { openElsewhere } from "./stage.js";

/** @import { Stage } from "./stage.js" */

/** Lists the page's controls, so that a teacher can hide some. @param {HTMLElement} list @param {string[]} hidden */
function listControls(list, hidden) {
  const labels = new Map(all("[data-control]").map(({ dataset }) => [dataset.control, dataset.label]));
  list.replaceChildren(
    ...[...labels].map(([name, label]) => {
      const box = element("input", { type: "checkbox", value: name });
      box.checked = hidden.includes(name);
      return element("label", {}, box, label);
    }),
  );
}

/** @param {Stage} stage @param {Blob} file */
export async function openSceneFile(stage, file) {
  const scene = await call("scenes/open", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: file,
  });
  if (scene.page !== stage.page) return openElsewhere(scene);
  stage.open(scene, stage.store.scene);
}

/** @param {Stage} stage */
function bindExercise({ store }) {
  const banner = one(".exercise");
  function show() {
    const { prompt, hidden } = store.scene.exercise;
    banner.hidden = !prompt && !hidden.length;
    setText(one("p", banner), prompt || "Some controls are hidden for this exercise.");
  }
  one("button", banner).addEventListener("click", () => store.set({ exercise: { prompt: "", hidden: [] } }));
  store.addEventListener("settle", show);
  show();
}

/** @param {Stage} stage */
export function bindSharing(stage) {
  const dialog = one("#share");
  const { link, frame, prompt, file } = one("form", dialog).elements;
  const note = one("[role=status]", dialog);
  /** @param {() => Promise<unknown>} work */
  const reporting = (work) => () => work().catch((error) => setText(note, error.message));
  const shared = () => ({
    ...stage.store.scene,
    exercise: { prompt: prompt.value, hidden: all(".hideable :checked", dialog).map((box) => box.value) },
  });

  let latest = 0;
  const refresh = reporting(async () => {
    const mine = ++latest;
    link.value = frame.value = "";
    const { fragment } = await post("links", { scene: shared() });
    if (mine !== latest) return;
    dialog.classList.toggle("too-large", !fragment);
    setText(note, fragment ? "" : "This scene is too large for a link. Save it as a file and hand that out.");
    if (!fragment) return;
    const projector = document.documentElement.classList.contains("projector") ? "?projector" : "";
    link.value = `${pageAddress(stage.page)}${projector}#${fragment}`;
    const src = `${pageAddress(stage.page)}?embed#${fragment}`;
    frame.value = element("iframe", { src, title: document.title, width: "100%", height: "720" }).outerHTML;
  });

  one("[data-command=share]").addEventListener("click", () => {
    prompt.value = stage.store.scene.exercise.prompt;
    listControls(one(".hideable", dialog), stage.store.scene.exercise.hidden);
    dialog.showModal();
    refresh();
  });
  one("details", dialog).addEventListener("input", refresh);
  for (const button of all("[data-copies]", dialog)) {
    const field = { link, frame }[button.dataset.copies];
    button.addEventListener("click", () => setText(note, copy(field) ? "Copied." : "Selected: press Ctrl+C to copy."));
  }
  one("[data-saves=scene]", dialog).addEventListener("click", () =>
    download(new Blob([JSON.stringify(shared())], { type: "application/json" }), `${stage.page}.whysquared.json`),
  );
  for (const format of ["png", "svg"]) {
    const save = async () => {
      const { pictureFile } = await import("./charts/export.js");
      download(await pictureFile(stage.figure, format), `${stage.page}.${format}`);
    };
    one(`[data-saves=${format}]`, dialog).addEventListener("click", reporting(save));
  }
  one("[data-opens]", dialog).addEventListener("click", () => file.click());
  const openChosen = async () => {
    const [chosen] = file.files;
    file.value = "";
    await openSceneFile(stage, chosen);
    dialog.close();
  };
  file.addEventListener("change", reporting(openChosen));
  bindExercise(stage);
}
