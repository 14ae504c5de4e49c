/** The rows as CSV, and the code that finds the numbers again. */

import { all, copy, download, one, setText } from "../core/dom.js";
import { causeOf, ROOT } from "../core/server.js";
import { button, onPress } from "./common.js";

/** @import { Reply } from "../types.js" */

/** Without it, Excel reads UTF-8 as a Windows code page. */
const BYTE_ORDER_MARK = "\ufeff";

/** @param {HTMLElement} status @param {() => Promise<unknown>} work */
const reporting = (status, work) => async () => {
  setText(status, "Working…");
  setText(status, await work().then(() => "", causeOf));
};

/** @param {import("../core/stage.js").Stage} stage */
export function bindExports(stage) {
  const dialog = one("dialog#code");
  const [python, curl] = [one("textarea[name=python]", dialog), one("textarea[name=curl]", dialog)];
  const [onPage, inDialog] = [one(".lab-details [role=status]"), one("[role=status]", dialog)];
  /** @type {Reply<"POST", "lab/code">["request"]} */
  let request = null;

  async function saveRows() {
    const { name, text } = await stage.ask("lab/rows");
    download(new Blob([BYTE_ORDER_MARK, text], { type: "text/csv" }), name);
  }

  async function showCode() {
    const code = await stage.ask("lab/code", { site: ROOT.href });
    ({ request } = code);
    python.value = code.python;
    curl.value = code.curl;
    button("request").hidden = button("script-rows").hidden = !request;
    const files = request ? " The table is large, so each reads a file: save it in the same folder." : "";
    setText(
      one("[data-needs]", dialog),
      `Run the Python script or the curl command to compute the numbers of model ${stage.picture.values.letter} yourself.${files}`,
    );
    setText(inDialog, "");
    dialog.showModal();
  }

  onPress("rows", reporting(onPage, saveRows));
  onPress("code", reporting(onPage, showCode));
  onPress("script-rows", reporting(inDialog, saveRows));
  onPress("script", () => download(new Blob([python.value], { type: "text/x-python" }), "lab_model.py"));
  onPress("request", () => request && download(new Blob([request.text], { type: "application/json" }), request.name));
  for (const copier of all("[data-copy]", dialog)) {
    const field = copier.dataset.copy === "python" ? python : curl;
    copier.addEventListener("click", () => setText(inDialog, copy(field)));
  }
}
