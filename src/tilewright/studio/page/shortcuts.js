// Any control with data-key has those keys as its shortcuts, while it is showing. One with
// data-anywhere always has. The focus goes back to the map wherever the user would expect that.

import { all, button, canvas, dialog, element, make } from "./dom.js";

// What a field held when it got the focus. Until that changes, undo is the map's and not the field's.
let valueAtFocus = "";
let isPointerLast = false;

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
  const shifted = event.shiftKey && /^[a-z]$/.test(key) ? `Shift+${key}` : key;
  return event.ctrlKey || event.metaKey ? `Control+${shifted}` : shifted;
}

/** @param {HTMLElement} control */
function operate(control) {
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = (control.selectedIndex + 1) % control.length;
    control.dispatchEvent(new Event("change", { bubbles: true }));
  } else if (control instanceof HTMLInputElement) control.select();
  else control.click();
  if (control instanceof HTMLInputElement || control.localName === "summary") control.focus();
}

/**
 * @param {unknown} target
 * @returns {target is HTMLInputElement}
 */
function isTypedIn(target) {
  const isInput =
    target instanceof HTMLInputElement && !["range", "checkbox"].includes(target.type);
  return isInput || target instanceof HTMLTextAreaElement;
}

/** @param {KeyboardEvent} event */
function isForField({ target, key, ctrlKey, metaKey }) {
  if (!isTypedIn(target))
    return (
      target instanceof HTMLElement &&
      target.matches("select, input, .sheet") &&
      key.startsWith("Arrow")
    );
  if (!ctrlKey && !metaKey) return true;
  return (target.value === valueAtFocus ? "cxv" : "cxvzy").includes(key.toLowerCase());
}

function keepFocusOnMap() {
  const refocus = (/** @type {unknown} */ target) => {
    const isOutside = target instanceof Element && !target.closest("dialog");
    const isDone = document.activeElement === target && !isTypedIn(target);
    if (isPointerLast && isOutside && isDone) canvas.focus();
  };
  document.addEventListener("pointerdown", () => (isPointerLast = true), true);
  document.addEventListener("keydown", () => (isPointerLast = false), true);
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element) refocus(target.closest("button, summary, .sheet"));
  });
  document.addEventListener("change", ({ target }) => refocus(target));
  for (const kind of ["focusin", "change"]) {
    document.addEventListener(
      kind,
      ({ target }) => isTypedIn(target) && (valueAtFocus = target.value),
    );
  }
  for (const each of all("dialog"))
    each.addEventListener("close", () => document.querySelector("dialog[open]") || canvas.focus());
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
    const about = control.dataset.about ? `: ${control.dataset.about}` : "";
    control.title = `${nameOf(control)}${about} (${spelled(keysOf(control)[0])})`;
  }
  keepFocusOnMap();
  button("help").onclick = listShortcuts;
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    const isInField =
      event.target instanceof Element && event.target.matches("input, select, textarea");
    if (event.key === "Escape" && isInField) return canvas.focus();
    if (isForField(event)) return;
    const control = all("[data-key]").find(
      (item) =>
        (item.offsetParent || "anywhere" in item.dataset) && keysOf(item).includes(pressed(event)),
    );
    if (control) {
      event.preventDefault();
      operate(control);
    }
  });
}
