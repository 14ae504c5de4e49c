/** The keys that a presentation remote sends. */

import { find, isTyping, targetOf } from "../core/dom.js";

/**
 * @param {{next?: () => unknown, back?: () => unknown, leave: () => unknown}} actions Esc is `leave`.
 * @param {AbortSignal} signal @param {() => boolean} [isOn]
 */
export function bindClicker({ next, back, leave }, signal, isOn = () => true) {
  /** Arrows belong to a control only if Tab brought the focus there. A mouse leaves the focus behind by accident. */
  let tabbed = false;
  /** In a box for a number, arrows move the caret until Enter is pressed. */
  let entered = false;

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, altKey, ctrlKey, metaKey } = event;
    const target = targetOf(event);
    tabbed ||= key === "Tab";
    if (key === "Enter" || key?.length === 1) entered = key === "Enter";
    if (!isOn() || altKey || ctrlKey || metaKey || find("dialog[open]")) return;
    const isEditing = isTyping(target) && !entered;
    const arrows = !isEditing && !(tabbed && target.matches("input, select, [role=application], .stepper li *"));
    const action = {
      PageDown: next,
      PageUp: back,
      ...(arrows && { ArrowRight: next, ArrowDown: next, ArrowLeft: back, ArrowUp: back }),
      ...(!isEditing && { Escape: leave }),
    }[key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // Firefox changes a focused menu even when the key's default is prevented.
    if (target.matches("input, select")) target.blur();
    action();
  }

  function onPointer() {
    tabbed = entered = false;
  }

  addEventListener("keydown", onKey, { signal, capture: true });
  addEventListener("pointerdown", onPointer, { signal, capture: true });
}
