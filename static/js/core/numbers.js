/** Small helpers for numbers and dates. */

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {number} value @param {number} [digits] */
export const rounded = (value, digits = 3) => Number(value.toPrecision(digits));

/** Such as "2 Jan, 13:15". @param {number} ms Since 1970. */
export const dayAndTime = (ms) =>
  new Date(ms).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

/** With a true minus sign, and either plain or as in 4.1×10⁻⁸. @param {number} value @param {boolean} isPlain */
export function written(value, isPlain) {
  const [mantissa, power] = Math.abs(value).toExponential().split("e");
  const raised = power.replace("+", "").replace(/./g, (sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(sign)]);
  const plain = Math.abs(value).toFixed(clamp(mantissa.slice(2).length - Number(power), 0, 100));
  const size = isPlain || !value ? plain : `${mantissa === "1" ? "" : `${mantissa}×`}10${raised}`;
  return value < 0 ? `−${size}` : size;
}
