/** An exercise: a teacher's prompt and hidden controls, as a student sees them and as the teacher writes them. */

import { all, element, find, one, publishHeight, setText } from "../core/dom.js";
import { browserNotes } from "../storage/notes.js";
import { showTypeset } from "./typeset.js";

/** @import { Exercise } from "../types.js" */
/** @import { Stage } from "../core/stage.js" */

const PREVIEW_AFTER_MS = 300;
/** Each of these goes once no control is left in it. */
const GROUPS = ".panel section, .panel details, .lab-group, .lab-pair, main .buttons, .knobs";

/** Hides the named controls, with their hints and any group that they leave empty. @param {string[]} names */
export function hideControls(names) {
  if (!names.length && !find(".withheld")) return;
  for (const group of all(GROUPS)) group.classList.remove("withheld");
  for (const part of all("[data-control], [data-hint-for]")) {
    part.classList.toggle("withheld", names.includes(part.dataset.control ?? part.dataset.hintFor ?? ""));
  }
  for (const group of all(GROUPS).filter((each) => find(".withheld", each))) {
    const inUse = all("a, button, input, select", group).filter((control) => !control.closest("[hidden], .withheld"));
    // A single radio button offers no choice.
    if (inUse.length < (inUse[0]?.type === "radio" ? 2 : 1)) group.classList.add("withheld");
  }
}

/** @param {Stage} stage */
export function bindPrompt({ store, defaultScene, signal }) {
  const banner = one(".exercise");
  let shown = "";
  function show() {
    const { prompt, hidden } = store.scene.exercise;
    banner.toggleAttribute("hidden", !prompt && !hidden.length);
    const text = prompt || "Some controls are hidden for this exercise.";
    if (text !== shown) showTypeset(one("p", banner), text);
    shown = text;
  }
  one("button", banner).addEventListener("click", () =>
    store.become({
      ...store.present,
      scene: { ...store.scene, exercise: defaultScene.exercise },
      opening: defaultScene,
    }),
  );
  store.addEventListener("change", show);
  publishHeight(banner, "--exercise", signal);
  show();
}

/** What the Share dialog's form says now. @returns {Exercise} */
export const exerciseInForm = () => ({
  prompt: one("#share .writing textarea").value,
  hidden: all("#share .writing input:checked").map((box) => box.value),
});

/** The part of the Share dialog in which an exercise is written. What is written there is kept for the page. */
export class ExerciseForm {
  root = one("#share details.writing");
  #prompt = one("textarea", this.root);
  #note = "";
  #typing = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.root.addEventListener("input", () => browserNotes.set(this.#note, this.value));
    this.#prompt.addEventListener("input", () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#preview(), PREVIEW_AFTER_MS);
    });
  }

  async #preview() {
    const preview = one(".preview", this.root);
    preview.hidden = !this.#prompt.value.includes("$");
    const problems = await showTypeset(one(".typeset", preview), this.#prompt.value);
    if (problems) setText(one(".trouble", preview), problems.join(" "));
  }

  /** @returns {Exercise} */
  get value() {
    return exerciseInForm();
  }

  show() {
    const { page, store } = this.stage;
    // Each exercise has its own draft, so opening someone else's does not lose the one being written.
    this.#note = `exercise.${page}.${store.scene.exercise.prompt}.${store.scene.exercise.hidden}`;
    /** @type {Exercise} */
    const { prompt, hidden } = browserNotes.get(this.#note) ?? store.scene.exercise;
    const labels = new Map(all("[data-control]").map(({ dataset: { control = "", label = "" } }) => [control, label]));
    const boxes = [...labels].map(([name, label]) => {
      const box = Object.assign(element("input", { type: "checkbox", value: name }), {
        checked: hidden.includes(name),
      });
      return element("label", {}, box, label);
    });
    one(".hideable", this.root).replaceChildren(...boxes);
    this.#prompt.value = prompt;
    this.#preview();
    // The link will carry the exercise, so it must be in sight.
    if (prompt || hidden.length) this.root.open = true;
  }
}
