// Finding and making elements. Text only ever goes in as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function typed(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page lacks #${id}.`);
  return found;
}

export const element = (/** @type {string} */ id) => typed(id, HTMLElement);
export const button = (/** @type {string} */ id) => typed(id, HTMLButtonElement);
export const input = (/** @type {string} */ id) => typed(id, HTMLInputElement);
export const select = (/** @type {string} */ id) => typed(id, HTMLSelectElement);
export const dialog = (/** @type {string} */ id) => typed(id, HTMLDialogElement);
export const form = (/** @type {string} */ id) => typed(id, HTMLFormElement);
export const canvas = typed("map", HTMLCanvasElement);

/**
 * @param {HTMLFormElement} within
 * @param {string} name
 */
export function field(within, name) {
  const found = within.elements.namedItem(name);
  const kinds = [HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement];
  if (!kinds.some((kind) => found instanceof kind)) throw new Error(`#${within.id} lacks ${name}.`);
  return /** @type {HTMLInputElement} */ (found);
}

/**
 * @param {HTMLFormElement} within
 * @param {Record<string, unknown>} values
 */
export function fillIn(within, values) {
  for (const [name, value] of Object.entries(values))
    Object.assign(field(within, name), typeof value === "boolean" ? { checked: value } : { value });
}

/** Send what is typed and not yet entered, so that a save which follows has it. */
export function commitTyping() {
  const typedIn = document.activeElement;
  if (typedIn instanceof HTMLInputElement || typedIn instanceof HTMLTextAreaElement) {
    typedIn.blur();
    typedIn.focus();
  }
  document.dispatchEvent(new Event("commit"));
}

/** @param {string} selector */
export function all(selector, within = document.body) {
  return [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} name */
export function inWords(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll(/[_:]/g, " ");
}

/**
 * Replace a list's options, and keep the choice if it is still there.
 * @param {HTMLSelectElement} list
 * @param {HTMLOptionElement[]} options
 */
export function offer(list, options) {
  const chosen = list.value;
  list.replaceChildren(...options);
  if (options.some((option) => option.value === chosen)) list.value = chosen;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onSubmit(id, action) {
  form(id).addEventListener("submit", (event) => {
    event.preventDefault();
    form(id).closest("dialog")?.close();
    action();
  });
}

const NOTICE_MS = 7000;
const MOST_NOTICES = 3;

/**
 * An error stays until it is closed, or pushed out by later notices.
 * @param {string} words
 */
export function notify(words, isError = false) {
  const notices = element("notices");
  const close = make("button", { ariaLabel: "Dismiss", onclick: () => notice.remove() }, "✕");
  const notice = make("div", { className: "notice" }, make("p", {}, words), close);
  notice.classList.toggle("is-error", isError);
  notice.setAttribute("role", isError ? "alert" : "status");
  for (const earlier of all(".notice p")) {
    if (earlier.textContent === words) earlier.parentElement?.remove();
  }
  notices.append(notice);
  while (notices.childElementCount > MOST_NOTICES) notices.firstElementChild?.remove();
  if (isError) notice.dataset.isNew = "true";
  setTimeout(() => (isError ? delete notice.dataset.isNew : notice.remove()), NOTICE_MS);
}

/** A new error stays, as it may say that what was typed just before a save is not in the file. */
export function clearNotices() {
  for (const notice of all(".notice:not([data-is-new])")) notice.remove();
}
