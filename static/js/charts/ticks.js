/** Chooses an axis's ticks and writes their labels. They depend on the room, which only the page knows. */

import { clamp, written } from "../core/numbers.js";

/** @import { Axis } from "../types.js" */

/** @typedef {[number, string]} Tick A value and its label. */

/** In ems: no digit is wider. */
export const DIGIT_WIDTH = 0.55;
/** The ticks within each power of ten, from most to fewest. */
const MANTISSAS = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]];
/** Rounding must not lose a tick that lies on an end of its axis. */
const SLACK = 1e-9;

/** Parsed, because 3 * 0.1 is not 0.3. @param {number} digits @param {number} power */
const decimal = (digits, power) => Number(`${digits}e${power}`);

/** The multiples of `step` from `low` to `high`. @param {number} low @param {number} high @param {number} step */
function multiples(low, high, step) {
  const first = Math.ceil(low / step - SLACK);
  return Array.from({ length: Math.floor(high / step + SLACK) - first + 1 }, (_, index) => (first + index) * step);
}

/** @param {Axis} axis @param {number} most @returns {Tick[]} */
function evenTicks({ low, high }, most) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  // Finer steps than this would be lost in the rounding of the numbers themselves.
  const least = Math.max(high / most - low / most, size * 1e-14, 1e-300);
  const power = Math.floor(Math.log10(least));
  const step = [1, 2, 5].find((digit) => decimal(digit, power) >= least) ?? 10;
  const unit = decimal(1, power);
  const isPlain = size >= 1e-4 && (size < 1e7 || (size < 1e15 && size / unit > 1e5));
  return multiples(low / unit, high / unit, step).map((digits) => {
    const value = decimal(digits, power);
    return [value, written(value, isPlain)];
  });
}

/** @param {Axis} axis @param {number} most @returns {Tick[]} */
function logTicks(axis, most) {
  const [low, high] = [Math.log10(axis.low), Math.log10(axis.high)];
  if (high - low < 0.8) return evenTicks(axis, most);
  const powers = multiples(low - 1, high, 1);
  const choices = MANTISSAS.map((mantissas) =>
    powers
      .flatMap((power) => mantissas.map((mantissa) => decimal(mantissa, power)))
      .filter((value) => value >= axis.low && value <= axis.high),
  );
  const values =
    choices.find(({ length }) => length <= most) ??
    multiples(low, high, Math.ceil((high - low) / most)).map((power) => decimal(1, power));
  return values.map((value) => [value, written(value, value >= 1e-3 && value < 1e5)]);
}

/** The longest label, in characters. A decimal point is too narrow to count. @param {Tick[]} ticks */
export const longestLabel = (ticks) => Math.max(0, ...ticks.map(([, label]) => label.replace(".", "").length));

/** @param {Axis} axis @param {number} ems Its length. @param {"x" | "y"} direction @returns {Tick[]} */
export function ticksOf(axis, ems, direction) {
  const { low, high, kind } = axis;
  if (kind === "bare" || !Number.isFinite(high - low)) return [];
  const slack = SLACK * (kind === "log" ? low : high - low);
  if (axis.ticks) return axis.ticks.filter(([value]) => value >= low - slack && value <= high + slack);
  const place = kind === "log" ? Math.log : Number;
  /** @param {Tick[]} ticks */
  function isRoomy(ticks) {
    const sizes = ticks.map(([, label]) => (direction === "x" ? DIGIT_WIDTH * label.length + 0.5 : 1.1));
    const shares = ticks.map(([value]) => (place(value) - place(low)) / (place(high) - place(low)));
    return shares.every((share, i) => !i || (share - shares[i - 1]) * ems >= (sizes[i] + sizes[i - 1]) / 2);
  }
  for (let most = clamp(Math.round(ems / (direction === "x" ? 6 : 3.5)) + 1, 5, 9); ; most--) {
    const ticks = (kind === "log" ? logTicks : evenTicks)(axis, most);
    if (most === 1 || isRoomy(ticks)) return ticks;
  }
}
