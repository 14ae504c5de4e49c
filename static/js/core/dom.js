/** Small helpers for the page. Text always goes in as text. */

/** @import { ElementOf, Embedded } from "../types.js" */

/** The first match, or null. @template {string} S @param {S} selector @param {ParentNode} [root] */
export const find = (selector, root = document) => /** @type {ElementOf<S> | null} */ (root.querySelector(selector));

/** A part that the page always has. @template {string} S @param {S} selector @param {ParentNode} [root] */
export const one = (selector, root) => /** @type {ElementOf<S>} */ (find(selector, root));

/** @template {string} S @param {S} selector @param {ParentNode} [root] */
export const all = (selector, root = document) => /** @type {ElementOf<S>[]} */ ([...root.querySelectorAll(selector)]);

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** The control that fired an `input` or a `change`, or that has the focus in a table of them. @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Writes only a real change, to spare the browser a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @template {keyof Embedded} Id @param {Id} id Of a script element that holds JSON. @returns {Embedded[Id]} */
export const embedded = (id) => JSON.parse(one(`script#${id}`).textContent ?? "");

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Unlike `navigator.clipboard`, this works on plain http.
 * @param {HTMLInputElement | HTMLTextAreaElement} field @returns {string} What to tell the user.
 */
export function copy(field) {
  field.focus();
  field.setSelectionRange(0, field.value.length);
  return document.execCommand("copy") ? "Copied." : "This browser did not copy it. It is selected: copy it yourself.";
}

/** @param {string | Node} label @param {string} style Its classes. @param {() => unknown} press */
export function newButton(label, style, press) {
  const made = element("button", { type: "button", class: style }, label);
  made.addEventListener("click", press);
  return made;
}

/** Safari never fires `loadingdone`, so this waits on each font. @param {() => void} work @param {AbortSignal} signal */
export function onFontLoad(work, signal) {
  document.fonts.forEach((font) => {
    const loaded = () => signal.aborted || work();
    if (font.status !== "loaded") font.loaded.then(loaded, loaded);
  });
}

/** Keeps a CSS variable equal to an element's height. @param {HTMLElement} part @param {string} name @param {AbortSignal} signal */
export function publishHeight(part, name, signal) {
  const { style } = document.documentElement;
  const observer = new ResizeObserver(() =>
    requestAnimationFrame(() => signal.aborted || style.setProperty(name, `${part.offsetHeight}px`)),
  );
  observer.observe(part);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    style.removeProperty(name);
  });
}

/** Sets `--shrink` to the first size at which a part need not scroll. @param {HTMLElement} part @param {number[]} sizes */
export function shrinkToFit(part, sizes) {
  for (const size of sizes) {
    part.style.setProperty("--shrink", String(size));
    if (part.scrollHeight <= part.clientHeight) return;
  }
}

/** @param {EventTarget | null} target Whether keys pressed there are text. */
export const isTyping = (target) =>
  target instanceof Element && target.matches("textarea, input:not([type=range], [type=checkbox], [type=radio])");
