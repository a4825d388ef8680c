// The keys and buttons of a page. A key does the same wherever the focus is.

import { element } from "./dom.js";

/** By `event.key`, with "Shift+" before an arrow. @type {Map<string, () => void>} */
const keyActions = new Map();

/** @type {(keys: string[], action: () => void) => void} */
export function onKeys(keys, action) {
  for (const key of keys) keyActions.set(key, action);
}

/** @type {(id: string, keys: string[], action: () => void) => void} */
export function onButton(id, keys, action) {
  element(id).addEventListener("click", action);
  onKeys(keys, action);
}

document.addEventListener("keydown", (event) => {
  const isShiftedArrow = event.shiftKey && event.key.startsWith("Arrow");
  const action = keyActions.get(isShiftedArrow ? `Shift+${event.key}` : event.key);
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
// Some browsers press the button that has the focus when Space comes up. Enter still does.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
