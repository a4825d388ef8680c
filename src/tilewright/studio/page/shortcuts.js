// Any control with data-key has those keys as its shortcuts, while it is showing.

import { all, button, dialog, element, make } from "./dom.js";

const keysOf = (/** @type {HTMLElement} */ control) => (control.dataset.key ?? "").split(" ");

/** @param {string} key */
function spelled(key) {
  const command = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
  return key
    .replace("Control", command)
    .replace("Arrow", "")
    .replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

/** @param {HTMLElement} control */
function nameOf(control) {
  return (
    control.ariaLabel ?? (control.closest("label")?.firstChild ?? control).textContent?.trim() ?? ""
  );
}

/** @param {KeyboardEvent} event */
function pressed(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return event.ctrlKey || event.metaKey ? `Control+${event.shiftKey ? "Shift+" : ""}${key}` : key;
}

/** @param {HTMLElement} control */
function operate(control) {
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = (control.selectedIndex + 1) % control.length;
    control.dispatchEvent(new Event("change", { bubbles: true }));
  } else if (control instanceof HTMLInputElement) control.select();
  else control.click();
}

/** @param {KeyboardEvent} event */
function isForField(event) {
  const { target } = event;
  const isTyping =
    target instanceof HTMLInputElement && !["range", "checkbox"].includes(target.type);
  if (event.ctrlKey || event.metaKey) return isTyping && "zy".includes(event.key.toLowerCase());
  const usesArrows = target instanceof HTMLSelectElement || target instanceof HTMLInputElement;
  return (isTyping && event.key !== "Escape") || (usesArrows && event.key.startsWith("Arrow"));
}

function listShortcuts() {
  const groups = all("[role=toolbar], nav, section").map((group) => {
    const lines = all("[data-key]", group).map((control) =>
      make("p", {}, nameOf(control), make("kbd", {}, spelled(keysOf(control)[0]))),
    );
    return make("div", {}, make("h2", {}, group.ariaLabel ?? ""), ...lines);
  });
  element("shortcuts").replaceChildren(...groups);
  dialog("help-dialog").showModal();
}

export function setUpShortcuts() {
  for (const control of all("[data-key]")) {
    control.setAttribute("aria-keyshortcuts", keysOf(control).join(" "));
    control.title = `${nameOf(control)} (${spelled(keysOf(control)[0])})`;
  }
  button("help").onclick = listShortcuts;
  document.addEventListener("keydown", (event) => {
    if (event.altKey || document.querySelector("dialog[open]") || isForField(event)) return;
    const control = all("[data-key]").find(
      (item) => item.offsetParent && keysOf(item).includes(pressed(event)),
    );
    if (control) {
      event.preventDefault();
      operate(control);
    }
  });
}
