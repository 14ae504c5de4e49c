/** Tells a browser that is too old for the pages. This is a plain script in old syntax, so that any browser runs it. */

if (
  !window.CSS ||
  !CSS.supports("selector(&)") ||
  !CSS.supports("selector(:has(a))") ||
  !CSS.supports("color", "color-mix(in srgb, red, blue)") ||
  !Array.prototype.toSpliced
) {
  document.documentElement.className += " old-browser";
}
