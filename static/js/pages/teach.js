import { element, newButton, one, setText } from "../core/dom.js";
import { goOrExplain } from "../core/navigation.js";
import { call, causeOf, post, withRetries } from "../core/server.js";
import { lengthOf, titleOf } from "../lectures/catalogue.js";
import { lectureAddress } from "../lectures/presentation.js";
import {
  asFile,
  createLecture,
  deleteLecture,
  importLecture,
  listLectures,
  watchLectures,
} from "../lectures/storage.js";

/** @param {import("../lectures/storage.js").StoredLecture} lecture */
function row(lecture) {
  const title = titleOf(lecture);
  const remove = newButton("Delete", "quiet", () => {
    if (confirm(`Delete “${title}” from this browser? This cannot be undone.`)) deleteLecture(lecture.id);
  });
  remove.ariaLabel = `Delete ${title}`;
  const link = element("a", { href: lectureAddress(lecture.id) }, title);
  return element("li", {}, link, element("span", { class: "hint" }, lengthOf(asFile(lecture).items)), remove);
}

/** @param {AbortSignal} signal */
export async function mount(signal) {
  const [list, readyMade] = [one(".lecture-list ul"), one("[data-ready-made]")];
  const [status, file] = [one(".lecture-list [role=status]"), one(".lecture-list input")];
  let isBusy = false;

  /** Puts a lecture beside the others, and goes to it. @param {() => Promise<string>} save @param {string} failure */
  async function open(save, failure) {
    if (isBusy) return;
    isBusy = true;
    setText(status, "");
    try {
      const id = await withRetries(
        save,
        () => !signal.aborted,
        (message) => setText(status, message),
      );
      // Back must not open the link again.
      if (id) history.replaceState(null, "", location.pathname);
      if (id) await goOrExplain(lectureAddress(id));
    } catch (error) {
      setText(status, `${failure} ${causeOf(error)}`);
    }
    isBusy = false;
  }

  function openLink() {
    const fragment = location.hash.slice(1);
    if (!fragment.startsWith("lecture=")) return;
    open(() => post("lectures/links/open", { fragment }).then(importLecture), "The link could not be opened.");
  }

  function openFile() {
    const body = file.files?.[0];
    file.value = "";
    const request = { headers: { "Content-Type": "application/json" }, body };
    if (body) open(() => call("POST", "lectures/open", request).then(importLecture), "The file could not be opened.");
  }

  const show = async () => list.replaceChildren(readyMade, ...(await listLectures()).map(row));
  one("[data-creates]").addEventListener("click", () =>
    open(() => createLecture({ title: "", items: [] }), "The lecture could not be made."),
  );
  one("[data-opens]").addEventListener("click", () => file.click());
  file.addEventListener("change", openFile);
  addEventListener("hashchange", openLink, { signal });
  watchLectures(show, signal);
  await show();
  openLink();
}
