// The status bar, and the Inspect panel, which edits one cell.
/** @import {Cell, Point} from "./types.js" */

import { on, send } from "./connection.js";
import { all, element, form, inWords, input, make, onSubmit, select } from "./dom.js";
import { scene } from "./stage.js";

let shown = "";
/** @type {Point | null} */
let selectedPoint = null;

const directions = () => scene.board?.directions ?? [];
const centerBit = () => 1 << directions().length;

/** @param {Point | null} point */
export function hover(point) {
  element("at-pixel").textContent = point
    ? `x ${Math.floor(point[0])}, y ${Math.floor(point[1])}`
    : "";
  send("hover", { point });
}

/** @param {Cell | null} cell */
function showStatus(cell) {
  // The status bar would give away what the fog hides.
  const known = scene.mode === "explore" ? null : cell;
  const terrains = known?.terrains.map(({ name, sides }) => `${name} ${sides}`).join(" · ");
  element("at-cell").textContent = cell
    ? `row ${cell.cell[0]}, col ${cell.cell[1]} · ${cell.address}`
    : "";
  element("at-terrain").textContent = known ? terrains || "open" : "";
  element("at-cost").textContent = known?.cost ?? "";
}

/**
 * @param {Point} cell
 * @param {Cell["terrains"][number]} terrain
 */
function sidesOf(cell, { name, mask }) {
  const set = (/** @type {number} */ sides) => () =>
    send("set_sides", { cell, terrain: name, mask: sides });
  const toggles = directions().map((direction, side) => {
    const toggled = (mask & ~centerBit()) ^ (1 << side);
    const properties = {
      ariaLabel: `${name} ${direction}`,
      ariaPressed: String(Boolean(mask & (1 << side))),
    };
    return make("button", { ...properties, onclick: set(toggled || centerBit()) }, direction);
  });
  const remove = make("button", { ariaLabel: `Remove ${name}`, onclick: set(0) }, "✕");
  return make("fieldset", {}, make("legend", {}, inWords(name)), ...toggles, remove);
}

/**
 * @param {Point} cell
 * @param {[string, string]} attribute
 */
function rowOf(cell, [name, value]) {
  const field = make("input", {
    value,
    ariaLabel: name,
    onchange: () => send("set_attribute", { cell, name, value: field.value }),
  });
  const remove = make(
    "button",
    { ariaLabel: `Remove ${name}`, onclick: () => send("set_attribute", { cell, name }) },
    "✕",
  );
  return make("div", { className: "row" }, make("span", {}, name), field, remove);
}

/** @param {Cell | null} selected */
function showSelection(selected) {
  if (JSON.stringify(selected) === shown) return;
  shown = JSON.stringify(selected);
  element("selection").hidden = !selected;
  element("nothing-selected").hidden = Boolean(selected);
  if (!selected) return;
  const { cell, address, cost, markers, terrains, attributes } = selected;
  const focused = document.activeElement?.ariaLabel;
  element("selected").textContent = `${address} · row ${cell[0]}, col ${cell[1]}`;
  element("selected-facts").textContent = [
    inWords(cost),
    ...markers.map((name) => `marked ${name}`),
  ].join(", ");
  element("sides").replaceChildren(...terrains.map((terrain) => sidesOf(cell, terrain)));
  element("attributes").replaceChildren(
    ...Object.entries(attributes).map((attribute) => rowOf(cell, attribute)),
  );
  all("#selection [aria-label]")
    .find((control) => control.ariaLabel === focused)
    ?.focus();
}

on("cells", ({ hovered, selected }) => {
  showStatus(hovered);
  showSelection(selected);
});
on("board", ({ terrains, words }) => {
  element("map-words").textContent = words;
  const addable = terrains
    .filter(({ name }) => name !== "open")
    .map(({ name }) => new Option(inWords(name), name));
  select("add-terrain").replaceChildren(new Option("a terrain…", ""), ...addable);
  send("select", { point: selectedPoint });
});
select("add-terrain").onchange = () => {
  send("set_sides", {
    cell: scene.selected?.cell,
    terrain: select("add-terrain").value,
    mask: centerBit(),
  });
  select("add-terrain").value = "";
};
onSubmit("add-attribute", () => {
  send("set_attribute", {
    cell: scene.selected?.cell,
    name: input("attribute-name").value,
    value: input("attribute-value").value,
  });
  form("add-attribute").reset();
});

/** Send what is typed and not yet entered, so that a save which follows has it. */
export function commitTyping() {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement && element("attributes").contains(field)) {
    field.blur();
    field.focus();
  }
  if (input("attribute-name").value && input("attribute-value").value)
    form("add-attribute").requestSubmit();
}

/** @type {import("./main.js").Mode} */
export const inspectMode = {
  tool: {
    click(point) {
      selectedPoint = point;
      send("select", { point });
    },
  },
};
