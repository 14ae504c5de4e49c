/** What the preview and the practice page share: a practice question, and the server's HTML for it. */

import { element, one } from "../core/dom.js";
import { ROOT } from "../core/server.js";

/** @import { Reply } from "../types.js" */
/** @typedef {Required<import("../types.js").Sent<"POST", "practice/question">>} Asked */

/** @param {string} task @returns {Asked} */
export const newVariant = (task) => ({
  task: /** @type {Asked["task"]} */ (task),
  variant: Math.floor(Math.random() * 1e9),
});

/** The HTML is the server's own, and holds nothing that a user wrote. @param {ParentNode} root @param {string} name @param {string} html */
export function fill(root, name, html) {
  const part = one(`[data-part=${name}]`, root);
  part.innerHTML = html;
  return part;
}

/** @param {ParentNode} root @param {Reply<"POST", "practice/question">} question @param {Record<string, string>} [attributes] Of its link. */
export function showQuestion(root, { html, link, link_label }, attributes) {
  const anchor = element("a", { href: new URL(link, ROOT).href, ...attributes }, link_label);
  fill(root, "question", html).append(element("p", {}, anchor));
}
