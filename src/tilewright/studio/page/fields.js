// Form controls for the options that generators and formats declare.
/** @import {Field} from "./types.js" */

import { inWords, make } from "./dom.js";

/** @type {Record<string, string>} */
const CHOICES = {
  "even-q": "Flat tops (even-q)",
  "odd-q": "Flat tops (odd-q)",
  "even-r": "Pointed tops (even-r)",
  "odd-r": "Pointed tops (odd-r)",
  cols: "East joins west",
  centers: "Through hexes",
  sides: "Along their sides",
};

/**
 * @param {Field} field
 * @param {unknown} value
 */
function controlFor({ name, kind, choices }, value) {
  // A flag with no default is left to the map, unless it is answered.
  if (kind === "flag" && value === null) {
    const answers = [new Option("Automatic", ""), new Option("Yes", "on"), new Option("No", "off")];
    return make("select", { name }, ...answers);
  }
  if (kind === "flag") return make("input", { name, type: "checkbox", checked: Boolean(value) });
  if (choices.length > 0) {
    const list = Object.assign(document.createElement("select"), { name });
    if (value === null) list.append(new Option("Default", ""));
    list.append(
      ...choices.map(
        (choice) => new Option(CHOICES[choice] ?? inWords(choice), choice, false, choice === value),
      ),
    );
    return list;
  }
  const type = kind === "text" ? "text" : "number";
  return make("input", {
    name,
    type,
    step: kind === "whole" ? "1" : "any",
    value: String(value ?? ""),
    placeholder: "automatic",
  });
}

/**
 * @param {Field} field
 * @param {unknown} value
 */
export function rowFor(field, value = field.default) {
  const label = make("span", {}, field.label);
  return make("label", { className: "row", title: field.help }, label, controlFor(field, value));
}

/**
 * An empty control or a choice at its default is left out, as a file may then decide that option.
 * @param {Field[]} fields
 * @param {HTMLFormElement} form
 */
export function valuesOf(fields, form) {
  const data = new FormData(form);
  /** @type {Record<string, unknown>} */
  const values = {};
  for (const { name, kind, choices, default: usual } of fields) {
    const text = String(data.get(name));
    if (kind === "flag") values[name] = usual === null && text === "" ? null : text === "on";
    else if (text !== "" && !(choices.length > 0 && text === usual))
      values[name] = kind === "text" ? text : Number(text);
  }
  return values;
}
