// The status bar, and the Inspect panel, which edits one cell.
/** @import {Cell, Point} from "./types.js" */

import { on, send } from "./connection.js";
import { all, canvas, element, form, inWords, input, make, onSubmit, select } from "./dom.js";
import { ACCENT, addLoop, strokeRimmed } from "./shapes.js";
import { marks, scene } from "./stage.js";

let shown = "";

const directions = () => scene.board?.directions ?? [];
const kindOf = (/** @type {string} */ terrain) =>
  scene.terrains.find(({ name }) => name === terrain)?.kind;

/** @param {Point | null} point */
export function hover(point) {
  send("hover", { point });
}

/** @param {Cell | null} cell */
function showStatus(cell) {
  // The status bar would give away what the fog hides.
  const known = scene.mode === "explore" || scene.forPlayers ? null : cell;
  const terrains = known?.terrains.map(({ name, sides }) =>
    kindOf(name) === "area" ? name : `${name} ${sides}`,
  );
  element("at-cell").textContent = cell
    ? `row ${cell.cell[0]}, col ${cell.cell[1]} · ${cell.address}`
    : "";
  element("at-terrain").textContent = terrains
    ? terrains.join(" · ").replaceAll("_", " ") || "open"
    : "";
  element("at-cost").textContent = known?.cost ?? "";
  element("at-names").textContent = known ? [...known.names, ...known.markers].join(" · ") : "";
}

/**
 * The sides of an area follow its neighbors, so it has no buttons for them.
 * @param {Point} cell
 * @param {Cell["terrains"][number]} terrain
 */
function sidesOf(cell, { name, mask }) {
  const set = (/** @type {object} */ change) => () =>
    send("set_terrain", { cell, terrain: name, ...change });
  const toggles = (kindOf(name) === "area" ? [] : directions()).map((direction, side) => {
    const isSet = Boolean(mask & (1 << side));
    const properties = { ariaLabel: `${name} ${direction}`, ariaPressed: String(isSet) };
    return make("button", { ...properties, onclick: set({ side, is_set: !isSet }) }, direction);
  });
  const remove = make(
    "button",
    { ariaLabel: `Remove ${name}`, onclick: set({ is_set: false }) },
    "✕",
  );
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
on("error", () => (shown = ""));
on("board", ({ words }) => (element("map-words").textContent = words));
on("terrains", ({ terrains }) => {
  const addable = terrains
    .filter(({ name }) => name !== "open")
    .map(({ name }) => new Option(inWords(name), name));
  select("add-terrain").replaceChildren(new Option("a terrain…", ""), ...addable);
});
select("add-terrain").onchange = () => {
  const terrain = select("add-terrain").value;
  send("set_terrain", { cell: scene.selected?.cell, terrain, is_set: true });
  select("add-terrain").value = "";
};
onSubmit("add-attribute", () => {
  send("set_attribute", {
    cell: scene.selected?.cell,
    name: input("attribute-name").value,
    value: input("attribute-value").value,
  });
  form("add-attribute").reset();
  canvas.focus();
});
document.addEventListener("commit", () => {
  if (input("attribute-name").value && input("attribute-value").value)
    form("add-attribute").requestSubmit();
});
marks.push((pen, { outline }) => {
  if (scene.selected && scene.mode === "inspect")
    strokeRimmed(pen, addLoop(new Path2D(), outline, scene.selected.center), ACCENT, 3);
});

/** @type {import("./main.js").Mode} */
export const inspectMode = {
  tool: { click: (point) => send("select", { point }) },
};
