/** The teacher chooses tasks, previews them, and downloads a question bank. */

import { all, download, element, inputOf, newButton, one, setText } from "../core/dom.js";
import { causeOf, ROOT } from "../core/server.js";
import { fetchBank } from "../homework/bank.js";
import { bindPreview } from "../homework/preview.js";
import { findAddresses } from "../sharing/addresses.js";
import { tabNotes } from "../storage/notes.js";

/** @typedef {{fields: [string, string][], seed: string}} Kept The form, and the seed of the last file. */

const NOTE = "homework";

/** @param {AbortSignal} signal */
export async function mount(signal) {
  const form = one("form#bank");
  const [boxes, every] = [all("input[name=tasks]", form), one(".every input", form)];
  const [variants, site, seed] = [one("input#variants"), one("input#site"), one("input#seed")];
  const [status, submit] = [one("[role=status]", form), one("button.primary", form)];
  const format = () => one("input[name=format]:checked", form);
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
  /** @type {Kept | null} */
  const kept = tabNotes.get(NOTE);
  let lastSeed = kept?.seed ?? "";
  let busy = false;
  /** @type {string | null} */
  let unreachable = null;

  function update() {
    const { length } = chosen();
    every.checked = length === boxes.length;
    every.indeterminate = length > 0 && !every.checked;
    const total = variants.validity.valid ? length * variants.valueAsNumber : 0;
    setText(one("#size", form), total ? `${total.toLocaleString("en")} question${total > 1 ? "s" : ""}` : "");
    for (const steps of all("[data-format]", form)) steps.hidden = steps.dataset.format !== format().value;
    one("#unreachable", form).hidden = site.value !== unreachable;
    tabNotes.set(NOTE, { fields: [...new FormData(form)], seed: lastSeed });
  }

  function showSeed() {
    const reuse = newButton("Use this seed again", "", () => {
      seed.value = lastSeed;
      seed.focus();
      update();
    });
    const told = element(
      "span",
      {},
      "The seed of your last file is ",
      element("b", {}, lastSeed),
      ". It is also in the file’s name.",
    );
    status.replaceChildren(told, reuse);
  }

  async function save() {
    const tasks = /** @type {import("../homework/questions.js").Asked["task"][]} */ (chosen());
    if (!tasks.length) return setText(status, "Choose at least one task.");
    setText(status, "Making the file…");
    const { value, dataset } = format();
    const wanted = {
      format: /** @type {"moodle" | "qti" | "csv"} */ (value),
      tasks,
      variants: variants.valueAsNumber,
      seed: seed.value || null,
      site: site.value,
    };
    const bank = await fetchBank(wanted, signal);
    lastSeed = bank.seed;
    download(bank.content, `homework-${lastSeed}.${dataset.extension}`);
    showSeed();
    update();
  }

  form.addEventListener("input", (event) => {
    if (inputOf(event) === every) for (const box of boxes) box.checked = every.checked;
    // Pasted text often brings a space with it.
    for (const field of [site, seed]) if (field.value !== field.value.trim()) field.value = field.value.trim();
    update();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    submit.setAttribute("aria-disabled", "true");
    await save().catch((error) => setText(status, causeOf(error)));
    submit.removeAttribute("aria-disabled");
    busy = false;
  });
  // A small file is ready before the second half of a double click, which would make a second bank.
  submit.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  const preview = bindPreview((message) => setText(status, message), signal);
  for (const button of all("[data-task]", form)) {
    button.addEventListener("click", () => preview(button.dataset.task ?? "", button.dataset.title ?? ""));
  }

  for (const input of kept ? all("input[name]", form) : []) {
    const values = kept?.fields.filter(([name]) => name === input.name).map(([, value]) => value) ?? [];
    if (["checkbox", "radio"].includes(input.type)) input.checked = values.includes(input.value);
    else input.value = values[0] ?? "";
  }
  if (lastSeed) showSeed();
  update();
  const found = await findAddresses().catch(() => null);
  if (signal.aborted) return;
  site.value ||= found?.site ?? ROOT.href;
  unreachable = found?.advice ? found.site : null;
  update();
}
