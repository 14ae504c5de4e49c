/** The Share dialog: a link, a frame for a learning platform, a scene file and the way to save a figure. */

import { all, copy, download, element, one, setText } from "../core/dom.js";
import { pageAddress } from "../core/navigation.js";
import { columnNames, withoutSpareColumns } from "../core/scene-table.js";
import { causeOf, post, withRetries } from "../core/server.js";
import { forgetAllWork } from "../storage/work.js";
import { addressMenu, findAddresses } from "./addresses.js";
import { bindPrompt, ExerciseForm } from "./exercise.js";
import { openSceneFile } from "./links.js";

/** @import { Stage } from "../core/stage.js" */

const TOO_LARGE = "This scene is too large for a link. Press “Save scene file” and share the file instead.";

class Share {
  dialog = one("dialog#share");
  #status = one("[role=status]", this.dialog);
  #latest = 0;
  /** @type {import("./addresses.js").Addresses | null} */ #addresses = null;
  /** @type {import("./export.js").Export | null} */ #export = null;

  /** @param {Stage} stage */
  constructor(stage) {
    const { dialog } = this;
    const [file, spareInLink] = [this.#field("file"), this.#field("spareInLink")];
    this.stage = stage;
    this.exercise = new ExerciseForm(stage);
    for (const part of [this.exercise.root, spareInLink]) this.#on(part, "input", () => this.#makeLink());
    this.#on(one("[data-command=share]"), "click", () => this.#open());
    for (const button of all("button[data-copies]", dialog)) {
      this.#on(button, "click", () => this.#say(copy(this.#field(button.dataset.copies ?? ""))));
    }
    this.#on(one("[data-saves]", dialog), "click", () => this.#saveScene());
    this.#on(one("[data-exports]", dialog), "click", () => this.#openExport());
    this.#on(one("[data-opens]", dialog), "click", () => file.click());
    this.#on(file, "change", () => this.#openFile());
    this.#on(one("[data-forgets]", dialog), "click", async () => {
      await forgetAllWork().catch(() => {}); // A browser that forbids storage has none to delete.
      history.replaceState(null, "", location.pathname + location.search);
      location.reload();
    });
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (one(`[name=${name}]`, this.dialog));
  }

  /** Shows any failure of `work` in the dialog. @param {EventTarget} part @param {string} type @param {() => unknown} work */
  #on(part, type, work) {
    part.addEventListener(type, async () => {
      try {
        await work();
      } catch (error) {
        this.#say(causeOf(error));
      }
    });
  }

  /** @param {string} message */
  #say(message) {
    setText(this.#status, message);
  }

  /** @param {boolean} everyColumn */
  #scene(everyColumn) {
    const scene = { ...this.stage.store.scene, exercise: this.exercise.value };
    return everyColumn ? scene : withoutSpareColumns(scene);
  }

  #open() {
    this.stage.store.finish();
    const shown = columnNames(this.#scene(false));
    const spare = columnNames(this.#scene(true)).filter((name) => !shown.includes(name));
    one(".spare", this.dialog).hidden = !spare.length;
    setText(one(".spare .names", this.dialog), spare.join(", "));
    this.#field("spareInLink").checked = false;
    this.#addresses = null;
    this.exercise.show();
    this.dialog.showModal();
    return this.#makeLink();
  }

  async #makeLink() {
    const mine = ++this.#latest;
    const scene = this.#scene(this.#field("spareInLink").checked);
    this.#offer("", "");
    this.#say("");
    const answers = await withRetries(
      () => Promise.all([post("links", { scene }), this.#addresses ?? findAddresses()]),
      () => mine === this.#latest && this.dialog.open && this.dialog.isConnected,
      (message) => this.#say(`The link is not ready. ${message}`),
    );
    if (!answers) return;
    const [{ fragment }, addresses] = answers;
    if (addresses !== this.#addresses) this.#showAddresses(addresses);
    this.dialog.classList.toggle("too-large", !fragment);
    this.#say(fragment ? "" : TOO_LARGE);
    if (!fragment) return;
    const page = pageAddress(this.stage.page, addresses.site);
    const projector = document.documentElement.classList.contains("projector") ? "?projector" : "";
    const frame = { src: `${page}?embed#${fragment}`, title: document.title, width: "100%", height: "720" };
    this.#offer(`${page}${projector}#${fragment}`, element("iframe", frame).outerHTML);
  }

  /** @param {import("./addresses.js").Addresses} addresses */
  #showAddresses(addresses) {
    this.#addresses = addresses;
    const local = element("p", { class: "hint" }, `This link works on this computer only. ${addresses.advice}`);
    const menu = addressMenu(addresses, () => {
      this.#addresses = null;
      this.#makeLink();
    });
    one(".reach", this.dialog).replaceChildren(addresses.advice ? local : menu);
  }

  /** @param {string} link @param {string} frame */
  #offer(link, frame) {
    this.#field("link").value = link;
    this.#field("frame").value = frame;
    for (const button of all("button[data-copies]", this.dialog)) button.disabled = !link;
  }

  #saveScene() {
    const text = JSON.stringify(this.#scene(this.#field("spareInFile").checked));
    download(new Blob([text], { type: "application/json" }), `${this.stage.page}.whysquared.json`);
  }

  async #openExport() {
    const { Export } = await import("./export.js");
    if (!this.dialog.open || !this.dialog.isConnected) return;
    this.#export ??= new Export(this.stage);
    this.dialog.close();
    this.#export.open();
  }

  async #openFile() {
    const file = this.#field("file");
    const chosen = file.files?.[0];
    if (!chosen) return;
    file.value = "";
    this.#say(`Opening ${chosen.name}…`);
    await openSceneFile(this.stage, chosen, (message) => this.#say(message));
    this.dialog.close();
  }
}

/** @param {Stage} stage */
export function bindSharing(stage) {
  new Share(stage);
  bindPrompt(stage);
}
