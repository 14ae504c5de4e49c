/** Small helpers for numbers and dates. */

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {number} value @param {number} [digits] */
export const rounded = (value, digits = 3) => Number(value.toPrecision(digits));

/** Such as "2 Jan, 13:15". @param {number} ms Since 1970. */
export const dayAndTime = (ms) =>
  new Date(ms).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
