// The page's elements, and the data that it came with.
/** @import {Indexed, MapData} from "./types.js" */

export const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

export const lesson = JSON.parse(element("lesson").textContent ?? "");
/** @type {MapData} */
export const map = lesson.map;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 */
export function add(parent, tag, className = "", textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

/**
 * @template Value
 * @param {Indexed<Value>} list
 * @param {number} index
 */
export const valueAt = (list, index) => list.values[list.indices[index]];

const USUAL_NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const inDigits = (/** @type {number} */ number) =>
  number === 0 || (number >= 1 && number < 1e15)
    ? USUAL_NUMBER.format(number)
    : String(Number(number.toPrecision(4)));
