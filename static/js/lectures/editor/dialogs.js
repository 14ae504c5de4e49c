/** The dialogs that add to a lecture: lesson steps, a scene, or the teacher's own question. */

import { QuestionForm } from "../../classroom/own/form.js";
import { all, element, one, setText } from "../../core/dom.js";
import { call, causeOf, post } from "../../core/server.js";
import { browserNotes } from "../../storage/notes.js";
import { counted, describe, NO_NOTES } from "../catalogue.js";

/** @import { Scene } from "../../types.js" */
/** @import { Item } from "../catalogue.js" */
/** @import { Editor } from "./editor.js" */

/** @type {Item} */
const EYE_FIT = { kind: "eye-fit", ...NO_NOTES };

/** @param {string} name */
function dialogNamed(name) {
  const root = one(`dialog#${name}`);
  const status = one("[role=status]", root);
  let isBusy = false;
  /** Closes the dialog once `work` is done, or says why it failed. It returns false to stay open. @param {() => Promise<unknown>} work */
  async function attempt(work) {
    if (isBusy) return;
    isBusy = true;
    setText(status, "");
    try {
      if ((await work()) !== false) root.close();
    } catch (error) {
      setText(status, causeOf(error));
    }
    isBusy = false;
  }
  function open() {
    setText(status, "");
    root.showModal();
  }
  return { root, attempt, open, opener: one(`[data-adds=${name}]`) };
}

/** Steps are added in the order of the course, from every lesson in which some were ticked. @param {Editor} editor */
function bindSteps(editor) {
  const { root, attempt, open, opener } = dialogNamed("steps");
  const [menu, submit] = [one("select", root), one("footer button", root)];
  /** @type {Map<HTMLInputElement, Item>} */
  const boxes = new Map();
  const ticked = () => [...boxes].filter(([box]) => box.checked).map(([, item]) => item);

  /** @param {Item} item @param {string} phase @param {string | null} question */
  function choice(item, phase, question) {
    const box = element("input", { type: "checkbox" });
    boxes.set(box, item);
    const asks = question ? [element("small", { class: "hint", "data-asks": question }, "Asks a question.")] : [];
    const about = element("span", {}, describe(editor.known, item).title, ...asks);
    return element("label", {}, box, about, element("span", { class: "hint" }, phase));
  }

  const lists = editor.known.lessons.map(({ slug, number, title, steps }) => {
    menu.append(element("option", {}, `${number}. ${title}`));
    const choices = steps.flatMap(({ name, phase, question }) => [
      choice({ kind: "step", lesson: slug, step: name, ...NO_NOTES }, phase, question),
      ...(slug === "by-eye" && name === "try" ? [choice(EYE_FIT, "Class activity", null)] : []),
    ]);
    return element("div", {}, ...choices);
  });
  one("fieldset div", root).append(...lists);

  function show() {
    const { length } = ticked();
    for (const [index, list] of lists.entries()) list.hidden = index !== menu.selectedIndex;
    submit.disabled = !length;
    setText(submit, length ? `Add ${counted(length, "item")}` : "Add");
  }

  root.addEventListener("change", show);
  root.addEventListener("submit", () =>
    attempt(async () => {
      await editor.add(ticked());
      for (const box of boxes.keys()) box.checked = false;
    }),
  );
  opener.addEventListener("click", async () => {
    show();
    open();
    // Without the questions' words the steps can still be chosen.
    const questions = await call("GET", "questions").catch(() => []);
    for (const part of all("[data-asks]", root)) {
      const text = questions.find(({ name }) => name === part.dataset.asks)?.text;
      if (text) setText(part, `Asks: ${text}`);
    }
  });
}

/** @param {Editor} editor */
function bindScene(editor) {
  const { root, attempt, open, opener } = dialogNamed("scene");
  const [link, file] = [one("input[name=link]", root), one("input[type=file]", root)];

  /** @param {Scene} scene */
  async function add(scene) {
    const pages = ["explorer", "lab", ...editor.known.lessons.map(({ slug }) => slug)];
    if (!pages.includes(scene.page))
      throw new Error("This scene belongs to a page that this Why Squared does not have.");
    await editor.add([{ kind: "scene", title: "", scene, ...NO_NOTES }]);
    link.value = "";
  }

  opener.addEventListener("click", open);
  root.addEventListener("submit", () =>
    attempt(async () => {
      const fragment = link.value.match(/#(scene=[^\s"]*)/)?.[1];
      if (!fragment) throw new Error("This is not a link to a scene. To get one, press Share above a figure.");
      await add(await post("links/open", { fragment }));
    }),
  );
  one("[data-opens]", root).addEventListener("click", () => file.click());
  file.addEventListener("change", () => {
    const body = file.files?.[0];
    file.value = "";
    const request = { headers: { "Content-Type": "application/json" }, body };
    if (body) attempt(() => call("POST", "scenes/open", request).then(add));
  });
}

/** A half-written question is kept until it is added. @param {Editor} editor */
function bindQuestion(editor) {
  const { root, attempt, open, opener } = dialogNamed("question");
  const form = new QuestionForm(null);
  /** The item that is being changed. It is empty for a new one. */
  let key = "";
  const note = () => `question.${editor.id}.${key}`;
  const edited = () => editor.lecture.entries.find((entry) => entry.key === key)?.item;

  /** @param {string} chosen */
  function write(chosen) {
    key = chosen;
    const item = edited();
    form.fill(browserNotes.get(note()) ?? (item?.kind === "question" ? item.question : null));
    setText(one("footer button", root), item ? "Save the changes" : "Add");
    open();
    form.focus();
  }

  one(".fields", root).append(form.root);
  form.root.addEventListener("input", () => browserNotes.set(note(), form.draft));
  opener.addEventListener("click", () => write(""));
  editor.addEventListener("edit", (event) => write(/** @type {CustomEvent<string>} */ (event).detail));
  root.addEventListener("submit", () =>
    attempt(async () => {
      const question = form.read();
      if (!question) return false;
      if (edited()) await editor.change(key, { question });
      else await editor.add([{ kind: "question", question, figure: "previous", ...NO_NOTES }]);
      browserNotes.set(note(), null);
    }),
  );
}

/** @param {Editor} editor */
export function bindAddDialogs(editor) {
  for (const bind of [bindSteps, bindScene, bindQuestion]) bind(editor);
}
