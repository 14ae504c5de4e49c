/** Tells the user, above the charts, which tables are unfinished. */

import { element, newButton, one } from "../../core/dom.js";
import { dayAndTime } from "../../core/numbers.js";
import { counted, rebuild } from "../common.js";
import { filledRows } from "./draft.js";
import { unfinished } from "./unfinished.js";

/** @import { DraftHistory } from "./draft-history.js" */

export class DraftList {
  #list = element("ul", { class: "lab-waiting", "aria-label": "Unfinished tables" });
  /** @type {Set<DraftHistory>} */ #discarded = new Set();

  /** @param {(history: DraftHistory) => void} resume @param {AbortSignal} signal */
  constructor(resume, signal) {
    this.resume = resume;
    one(".lab > header").append(this.#list);
    unfinished.addEventListener("change", () => this.#show(), { signal });
    this.#show();
    unfinished.refresh();
  }

  /** Brings a draft's line into view, if it has one. @param {DraftHistory} history */
  reveal(history) {
    const line = this.#list.children[this.#listed().indexOf(history)];
    if (!line) return;
    one("button", line).focus({ preventScroll: true });
    line.scrollIntoView({ block: "nearest" });
  }

  #listed() {
    return [...unfinished.all, ...this.#discarded].sort((first, second) => second.draft.edited - first.draft.edited);
  }

  #show() {
    const listed = this.#listed();
    const key = listed.map((each) => [each.draft.id, this.#discarded.has(each), unfinished.isAtRisk(each)]);
    rebuild(this.#list, key, () => listed.map((history) => this.#line(history)));
  }

  /** @param {DraftHistory} history */
  #line(history) {
    const { draft } = history;
    const subject = draft.origin ? `Your changes to “${draft.origin.label}”` : "Your new table";
    if (this.#discarded.has(history)) {
      const restore = () => {
        this.#discarded.delete(history);
        unfinished.keep(history);
      };
      const said = `${subject} ${draft.origin ? "were" : "was"} discarded.`;
      return element("li", { class: "discarded" }, element("p", {}, said), newButton("Undo discard", "", restore));
    }
    const discard = () => {
      this.#discarded.add(history);
      unfinished.drop(history);
      this.reveal(history);
    };
    const facts = `${counted(filledRows(draft), "row")}, edited ${dayAndTime(draft.edited)}.`;
    const risk = unfinished.isAtRisk(history) ? " This browser could not save it. A reload may lose it." : "";
    const said = element("b", {}, `${subject} ${draft.origin ? "are" : "is"} not fitted yet.`);
    return element(
      "li",
      {},
      element("p", {}, said, " ", element("span", {}, facts + risk)),
      newButton("Continue", "", () => this.resume(history)),
      newButton("Discard", "", discard),
    );
  }
}
