/** The rows as CSV, and the code that finds the numbers again. */

import { copy, download, one, setText } from "../core/dom.js";
import { causeOf, ROOT } from "../core/server.js";
import { button, onPress } from "./common.js";

/** @import { Reply } from "../types.js" */
/** @typedef {"python" | "pytorch" | "curl"} Kind */

/** Without it, Excel reads UTF-8 as a Windows code page. */
const BYTE_ORDER_MARK = "\ufeff";

/** @param {HTMLElement} status @param {() => Promise<unknown>} work */
const reporting = (status, work) => async () => {
  setText(status, "Working…");
  setText(status, await work().then(() => "", causeOf));
};

/** @type {Record<Kind, (model: string) => string>} */
const PURPOSES = {
  python: (model) => `This Python script computes the numbers of ${model} again.`,
  pytorch: (model) => `This script trains ${model} in PyTorch, and prints the same fit and NLL as the lab.`,
  curl: (model) => `This command asks the server for the numbers of ${model}.`,
};

/** @param {import("../core/stage.js").Stage} stage */
export function bindExports(stage) {
  const dialog = one("dialog#code");
  const field = one("textarea", dialog);
  const [onPage, inDialog] = [one(".lab-details [role=status]"), one("[role=status]", dialog)];
  const chosen = () => /** @type {Kind} */ (one("input:checked", dialog).value);
  /** @type {Reply<"POST", "lab/code">} */
  let code;

  async function saveRows() {
    const { name, text } = await stage.ask("lab/rows");
    download(new Blob([BYTE_ORDER_MARK, text], { type: "text/csv" }), name);
  }

  function showChosen() {
    const kind = chosen();
    field.value = code[kind];
    field.scrollTo(0, 0);
    button("script").hidden = kind === "curl";
    button("script-rows").hidden = kind === "curl" || !code.request;
    button("request").hidden = kind !== "curl" || !code.request;
    const file = code.request ? " The table is large, so it reads a file: save that in the same folder." : "";
    setText(one("[data-needs]", dialog), PURPOSES[kind](`model ${stage.picture.values.letter}`) + file);
    setText(inDialog, "");
  }

  async function showCode() {
    code = await stage.ask("lab/code", { site: ROOT.href });
    dialog.showModal();
    showChosen();
  }

  function saveScript() {
    const name = chosen() === "pytorch" ? "lab_model_pytorch.py" : "lab_model.py";
    download(new Blob([field.value], { type: "text/x-python" }), name);
  }

  function saveRequest() {
    if (code.request) download(new Blob([code.request.text], { type: "application/json" }), code.request.name);
  }

  dialog.addEventListener("change", showChosen);
  onPress("rows", reporting(onPage, saveRows));
  onPress("code", reporting(onPage, showCode));
  onPress("copy", () => setText(inDialog, copy(field)));
  onPress("script", saveScript);
  onPress("script-rows", reporting(inDialog, saveRows));
  onPress("request", saveRequest);
}
