/** Shows a teacher's text, with its formulas typeset by the server. */

import { setText } from "../core/dom.js";
import { post } from "../core/server.js";

/** @type {WeakMap<HTMLElement, string>} */
const wanted = new WeakMap();
/** @type {Map<string, import("../types.js").Reply<"POST", "typeset">[number]>} */
const known = new Map();

/**
 * The text shows as typed until the server answers, and stays so if it does not.
 * @param {HTMLElement} part @param {string} text
 * @returns {Promise<string[] | undefined>} The problems with its formulas, unless another text has taken its place.
 */
export async function showTypeset(part, text) {
  wanted.set(part, text);
  if (!known.has(text)) {
    setText(part, text);
    const answer = text.includes("$") ? await post("typeset", { texts: [text] }).catch(() => null) : null;
    if (answer) known.set(text, answer[0]);
    if (wanted.get(part) !== text) return;
  }
  const typeset = known.get(text);
  if (typeset) part.innerHTML = typeset.html;
  return typeset?.problems ?? [];
}
