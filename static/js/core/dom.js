/** Small helpers for the page. Text always goes in as text. */

/** @param {string} selector @param {ParentNode} [root] @returns {any} */
export const one = (selector, root = document) => root.querySelector(selector);

/** @param {string} selector @param {ParentNode} [root] @returns {any[]} */
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/**
 * @param {string} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string)} children
 * @returns {any}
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

/** @param {string} id Of a script element that holds JSON. */
export const embedded = (id) => JSON.parse(one(`script#${id}`).textContent);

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

/** @param {number} value @param {number} [digits] */
export const rounded = (value, digits = 3) => Number(value.toPrecision(digits));

/** @param {EventTarget | null} target Whether keys pressed there are text. */
export const isTyping = (target) =>
  target instanceof Element && target.matches("textarea, input:not([type=range], [type=checkbox], [type=radio])");
