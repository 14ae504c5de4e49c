/** The part of the Share dialog that adds the scene on screen to a lecture. */

import { element, one, setText } from "../core/dom.js";
import { withoutSpareColumns } from "../core/scene-table.js";
import { causeOf } from "../core/server.js";
import { exerciseInForm } from "../sharing/exercise.js";
import { NO_NOTES, titleOf } from "./catalogue.js";
import { lectureAddress } from "./presentation.js";
import { addItems, createLecture, isKept, listLectures, NOT_KEPT } from "./storage.js";

/** @param {HTMLSelectElement} menu The lecture that was changed last is chosen. */
async function fillMenu(menu) {
  const own = (await listLectures()).map((lecture) => element("option", { value: lecture.id }, titleOf(lecture)));
  menu.replaceChildren(...own, element("option", { value: "" }, "A new lecture"));
}

/** Runs each time that part is opened. @param {import("../core/stage.js").Stage} stage */
export async function offerLectures({ store }) {
  const root = one("#share details.adding");
  const [menu, title, button] = [one("select", root), one("input", root), one("button", root)];
  const result = one("[aria-live]", root);

  async function add() {
    button.disabled = true;
    const scene = withoutSpareColumns({ ...store.scene, exercise: exerciseInForm() });
    try {
      const id = menu.value || (await createLecture({ title: "", items: [] }));
      const lecture = await addItems(id, [{ kind: "scene", title: title.value, scene, ...NO_NOTES }]);
      const link = element("a", { href: lectureAddress(id) }, "Open the lecture");
      result.replaceChildren(`Added as item ${lecture?.entries.length}. ${isKept(id) ? "" : `${NOT_KEPT} `}`, link);
      title.value = "";
      await fillMenu(menu);
      link.focus();
    } catch (error) {
      setText(result, causeOf(error));
      button.disabled = false;
    }
  }

  // Properties, unlike listeners, do not pile up when the part is opened again.
  button.onclick = add;
  title.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    button.click();
  };
  // The button rests after a press, so that a double click does not add the scene twice.
  root.oninput = () => button.removeAttribute("disabled");
  setText(result, "");
  await fillMenu(menu);
  button.disabled = false;
}
