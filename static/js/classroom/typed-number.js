/** Reads a number as people type it: −1.5, 0,25, 1 200, 3e-4, 2×10^3 or 1/3. */

const LARGEST = 1e100;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;

/** @param {string} text With no spaces. @returns {number} NaN if it is not a number. */
function decimal(text) {
  // Marks between groups of three digits are certain only if there are two of them, or a decimal mark follows.
  const grouped = text.match(/^([-+]?[1-9]\d{0,2}([.,'’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d*)?$/);
  const isGrouped = grouped && (grouped[3] || !/^[-+]?\d+[.,]\d+$/.test(text));
  const plain = (isGrouped ? grouped[1].replaceAll(grouped[2], "") + (grouped[3] ?? "") : text).replace(",", ".");
  return DECIMAL.test(plain) ? Number(plain) : Number.NaN;
}

/** @param {string} typed @returns {number | string} The number, or a sentence that says what to type instead. */
export function readNumber(typed) {
  const text = typed
    .replace(/10([⁻⁺]?[⁰¹²³⁴-⁹]+)/, "10^$1")
    .replace(/(\d)([¼-¾⅐-⅞⁰¹²³⁴-⁹])/, "$1?$2")
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[−–—‐‑]/g, "-")
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace("٫", ".")
    .replace(/(\d) (?=\d{3}(?![\d/⁄]))/g, "$1")
    .replace(/ *([-+/⁄×x*·^]) */g, "$1")
    .replace(/[×x*·]10\^/, "e")
    .replace(/^([-+]?)10\^/, "$11e");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    return `This could mean two different numbers. Type either ${text.replace(",", ".")} or ${text.replace(",", "")}.`;
  }
  const [top, bottom = 1, ...more] = text.split(/[/⁄]/).map(decimal);
  const value = top / bottom;
  if (more.length || !bottom || Number.isNaN(value)) return "Type one number, such as 2.5, −0.3 or 1/4, with no units.";
  return Math.abs(value) <= LARGEST ? value : "This number is too large.";
}

/** The number in a field. If there is none, the field says why. @param {HTMLInputElement} field @returns {number | null} */
export function numberIn(field) {
  const value = readNumber(field.value);
  if (typeof value === "number") return value;
  complain(field, value);
  return null;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} message */
export function complain(field, message) {
  field.setCustomValidity(message);
  field.reportValidity();
  // A field that stayed invalid would stop its form from being submitted.
  for (const type of ["input", "blur"]) field.addEventListener(type, () => field.setCustomValidity(""), { once: true });
}
