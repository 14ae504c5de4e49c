/** Binds the controls that templates/macros.html writes to paths in the scene. */

import { hideControls } from "../sharing/exercise.js";
import { all, find, inputOf, isTyping, one, setText, targetOf } from "./dom.js";
import { rounded } from "./numbers.js";
import { numberAt, valueAt } from "./paths.js";

/** @import { Changes } from "../types.js" */
/** @import { Stage } from "./stage.js" */

const GLIDE_MS = 1400;
/** A player waits when it has played this long without a new picture. */
const MAX_LEAD_MS = 400;
/** Where a slider's ends come from the data, a typed value may exceed them by this factor. */
const TYPED_BEYOND = 10_000;
const EMPTY = { "edits.moved": {}, "edits.removed": [], "edits.added": [] };

/** A control's `data-clears` names edits that make no sense after it. @param {HTMLElement} control */
const cleared = (control) =>
  Object.fromEntries(Object.entries(EMPTY).filter(([path]) => control.dataset.clears?.includes(path)));

/** Whether a field holds text that the scene does not have. @param {HTMLInputElement} field */
const isUnentered = (field) => field.value !== field.dataset.inForce;

/** @param {HTMLElement} slider @param {Stage} stage @returns {() => void} Shows the scene's value. */
function bindSlider(slider, stage) {
  const { store } = stage;
  const { path = "", log, whole } = slider.dataset;
  const range = one("input[type=range]", slider);
  const typed = one("input[type=text]", slider);
  const toPosition = log ? Math.log10 : Number;
  /** @param {number} value */
  const tidy = (value) => (whole ? Math.round(value) : log ? rounded(value) : value);
  const atThumb = () => tidy(log ? 10 ** range.valueAsNumber : range.valueAsNumber);
  const ends = () =>
    stage.picture.sliders[path] ?? { low: Number(slider.dataset.low), high: Number(slider.dataset.high) };

  let held = false;
  /** @param {boolean} holding */
  function hold(holding) {
    if (held && !holding) store.end();
    held = holding;
  }
  for (const type of ["pointerdown", "keydown"]) range.addEventListener(type, () => hold(true));
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) range.addEventListener(type, () => hold(false));
  range.addEventListener("input", () => {
    // At every move, since Undo or a glide that gives way may have ended the gesture.
    if (held) store.begin();
    store.set({ ...cleared(slider), [path]: atThumb() });
  });

  typed.addEventListener("input", () => typed.setCustomValidity(""));
  typed.addEventListener("change", () => {
    // In a count, a mark before three digits can only separate thousands.
    const text = whole ? typed.value.replace(/[,. ](?=\d{3}\b)/g, "") : typed.value;
    const value = text.trim() ? Number(text.replace(",", ".").replace("−", "-")) : Number.NaN;
    const beyond = !slider.dataset.low && log ? TYPED_BEYOND : 1;
    const [low, high] = [ends().low / beyond, ends().high * beyond];
    if (value >= low && value <= high) {
      store.set({ ...cleared(slider), [path]: whole ? Math.round(value) : value });
    } else {
      typed.setCustomValidity(`Type a number from ${rounded(low)} to ${rounded(high)}.`);
      typed.reportValidity();
    }
  });
  typed.addEventListener("blur", () => {
    typed.setCustomValidity("");
    show();
  });
  typed.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !isUnentered(typed)) return;
    event.preventDefault();
    typed.value = typed.dataset.inForce ?? "";
    typed.setCustomValidity("");
  });

  let shown = "";
  function show() {
    const { low, high, value: fallback } = ends();
    const value = numberAt(store.scene, path) ?? fallback;
    const text = value == null ? "" : String(whole ? value : rounded(value, 4)).replace(/^-/, "−");
    if (typed.dataset.inForce !== text) typed.dataset.inForce = text;
    if (typed.value !== text && (typed !== document.activeElement || shown !== `${low} ${high} ${value}`)) {
      typed.value = text;
    }
    if (value == null || Number.isNaN(low) || shown === `${low} ${high} ${value}`) return;
    shown = `${low} ${high} ${value}`;
    const [min, max] = [toPosition(low), toPosition(high)];
    if (range.min !== String(min)) range.min = String(min);
    if (range.max !== String(max)) range.max = String(max);
    // Rounding must not pull the thumb back, or small key steps would get nowhere.
    if (atThumb() !== value) range.value = String(toPosition(value));
    range.setAttribute("aria-valuetext", text);
    range.style.setProperty("--filled", `${(100 * (range.valueAsNumber - min)) / (max - min)}%`);
  }
  return show;
}

/** A menu, a row of radio buttons or a switch. @param {HTMLElement} field @param {Stage} stage */
function bindChoice(field, { store }) {
  const { path = "" } = field.dataset;
  const inputs = all("input, select", field);
  field.addEventListener("change", (event) => {
    const target = inputOf(event);
    const value = target.type === "checkbox" ? target.checked : JSON.parse(target.value);
    const stated = find("option:checked", target)?.dataset.changes;
    store.set({ ...cleared(field), ...(stated ? JSON.parse(stated) : { [path]: value }) });
  });
  return () => {
    const value = valueAt(store.scene, path) ?? null;
    for (const input of inputs) {
      if (input.type === "checkbox") input.checked = Boolean(value);
      else if (input.type === "radio") input.checked = input.value === JSON.stringify(value);
      else if (input.value !== JSON.stringify(value)) input.value = JSON.stringify(value);
    }
  };
}

/**
 * Moves numbers smoothly to their targets, until the user takes over.
 * @param {Stage} stage @param {Changes} targets
 * @param {{ms?: number, scripted?: boolean, clock?: () => number, until?: AbortSignal}} options
 *   A glide with its own `clock` has one speed throughout. Whoever aborts `until` also ends the gesture.
 */
export function glide(stage, targets, { ms = GLIDE_MS, scripted, clock, until }) {
  const { store, signal } = stage;
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return store.set(targets, scripted);
  const start = store.scene;
  const began = performance.now();
  let expected = start;
  const destination = { changes: targets, scripted };
  store.begin();
  store.destination = destination;
  if (!store.isBorrowed) stage.keep();
  requestAnimationFrame(function move() {
    if (until?.aborted) return;
    if (store.scene !== expected) return store.end();
    if (signal.aborted) return store.finish();
    const time = Math.min(1, (clock?.() ?? performance.now() - began) / ms);
    const share = clock ? time : (1 - Math.cos(Math.PI * time)) / 2;
    const between = Object.entries(targets).map(([path, to]) => {
      const from = numberAt(start, path);
      const value = time === 1 || typeof to !== "number" || from == null ? to : from + share * (to - from);
      return [path, find(`.slider[data-path="${path}"][data-whole]`) ? Math.round(Number(value)) : value];
    });
    store.begin(); // Again, since an earlier glide ends the gesture as it gives way.
    store.destination = destination;
    store.set(Object.fromEntries(between), scripted);
    expected = store.scene;
    if (time < 1) requestAnimationFrame(move);
    else store.end();
  });
}

/**
 * Counts milliseconds of play. On a slow network it waits for pictures, or the run would end unseen.
 * @param {Stage} stage @param {AbortSignal} signal
 */
function playingClock(stage, signal) {
  let [played, drawn, before] = [0, 0, performance.now()];
  const noteDrawn = () => {
    drawn = played;
  };
  stage.addEventListener("picture", noteDrawn, { signal });
  return () => {
    const now = performance.now();
    played = Math.min(played + now - before, drawn + MAX_LEAD_MS);
    before = now;
    return played;
  };
}

/** @param {HTMLElement} button @param {Stage} stage @returns {() => void} Names what a press would do. */
function bindPlayer(button, stage) {
  const { store } = stage;
  const { plays: path = "", label = "" } = button.dataset;
  const [end, ms] = [Number(button.dataset.end), Number(button.dataset.ms)];
  const isPlaying = () => path in (store.destination?.changes ?? {});
  const place = () => numberAt(store.scene, path) ?? 0;
  let playing = new AbortController();
  store.withEveryEdit = { ...store.withEveryEdit, [path]: 0 };
  button.addEventListener("click", ({ detail: clicks }) => {
    if (clicks === 2) return; // A double click must not undo itself.
    playing.abort();
    if (isPlaying()) store.end();
    else {
      playing = new AbortController();
      const from = place() % end;
      store.begin();
      store.set({ [path]: from });
      const clock = playingClock(stage, playing.signal);
      glide(stage, { [path]: end }, { ms: ms * (1 - from / end), clock, until: playing.signal });
      if (!isPlaying()) store.end(); // With reduced motion, the glide has already arrived.
    }
    stage.showControls();
  });
  return () => setText(button, isPlaying() ? "Pause" : place() % end ? "Continue" : label);
}

/** @param {HTMLElement} button @param {Stage} stage */
function press(button, stage) {
  const { store } = stage;
  const { set, glideTo, ms, advance, action, command } = button.dataset;
  if (set) store.set({ ...cleared(button), ...JSON.parse(set) });
  if (advance) store.set({ ...cleared(button), [advance]: (numberAt(store.scene, advance) ?? 0) + 1 });
  if (glideTo) glide(stage, JSON.parse(glideTo), { ms: Number(ms) || undefined });
  if (action) stage.act(action, Boolean(button.dataset.glides));
  if (command === "undo") store.undo();
  if (command === "redo") store.redo();
  if (command === "reset") stage.reset();
}

/** `path=a|b` holds when the value is a or b, and `path!=a` when it is not a. @param {string} rule @param {Stage} stage */
function holds(rule, { store }) {
  const [, path, not, wanted] = /** @type {string[]} */ (rule.match(/^(.*?)(!?)=(.*)$/));
  return wanted.split("|").includes(String(valueAt(store.scene, path) ?? null)) !== Boolean(not);
}

/** @param {Stage} stage */
function bindUndoKeys({ store, signal }) {
  /** @param {KeyboardEvent} event */
  function undoOrRedo(event) {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || find("dialog[open]")) return;
    if (isTyping(event.target) && isUnentered(inputOf(event))) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) store.redo();
    else store.undo();
  }
  addEventListener("keydown", undoOrRedo, { signal });
}

/** Charts and touched sliders do not take the focus, so a number that was just typed would not be entered. @param {Event} event */
function enterTypedNumber({ target }) {
  const typed = find(".slider [type=text]:focus");
  if (typed !== target) typed?.blur();
}

/** @param {Stage} stage @returns {() => void} Brings every control up to date. */
export function bindControls(stage) {
  const { store, signal } = stage;
  const shows = [
    ...all(".slider[data-path]").map((slider) => bindSlider(slider, stage)),
    ...all(".choice[data-path]").map((field) => bindChoice(field, stage)),
    ...all("button[data-plays]").map((button) => bindPlayer(button, stage)),
  ];
  document.addEventListener(
    "click",
    (event) => {
      const button = targetOf(event).closest("button");
      if (button) press(button, stage);
    },
    { signal },
  );
  bindUndoKeys(stage);
  document.addEventListener("pointerdown", enterTypedNumber, { signal, capture: true });
  // Enter in a box of numbers must not submit its form.
  for (const form of all("main form")) form.addEventListener("submit", (event) => event.preventDefault());

  const conditional = all("[data-when]");
  const [undo, redo] = [find("[data-command=undo]"), find("[data-command=redo]")];
  return () => {
    for (const show of shows) show();
    for (const part of conditional) part.toggleAttribute("hidden", !holds(part.dataset.when ?? "", stage));
    hideControls(store.scene.exercise.hidden);
    undo?.toggleAttribute("disabled", !store.past.length && !(store.isBorrowed && store.present.own));
    redo?.toggleAttribute("disabled", !store.future.length || store.isBorrowed);
  };
}
