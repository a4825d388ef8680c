// The Paint panel: its tools and palette, and strokes on the map.
/** @import {Point} from "./types.js" */

import { address, on, send } from "./connection.js";
import { all, button, element, inWords, input, make } from "./dom.js";
import { redraw, scene } from "./stage.js";

const KINDS = { area: "Ground", line: "Roads and rivers", side: "Along sides" };
/** @type {Record<string, string>} */
const HINTS = {
  area: "Drag to paint. One stroke is one undo step.",
  line: "Drag through the cells that it should link.",
  side: "Click near a side of a cell to add it there, and again to remove it.",
  fill: "Click to fill all connected ground of the same kind.",
  erase: "Drag to clear cells to open ground.",
  marker: "Click a cell to mark it, and again to unmark it.",
  room: "Drag out a new room, or click a room's corner to notch it.",
};

let tool = "brush";
let terrain = "forest";
let paletteKey = "";
/** @type {{id: string, first: Point, last: Point} | null} */
let stroke = null;

const kind = () => scene.board?.terrains.find(({ name }) => name === terrain)?.kind ?? "area";
const hasSize = () => tool === "erase" || (tool === "brush" && kind() === "area");
const isDragged = () => tool === "erase" || (tool === "brush" && kind() !== "side");

function refresh() {
  const isOpen = scene.mode === "paint";
  for (const choice of all("[data-tool]"))
    choice.ariaPressed = String(choice.dataset.tool === tool);
  for (const choice of all(".swatches button"))
    choice.ariaPressed = String(choice.getAttribute("value") === terrain);
  element("tool-hint").textContent = HINTS[tool === "brush" ? kind() : tool];
  element("size-row").hidden = !hasSize();
  element("size-shown").textContent = input("size").value;
  element("marker-row").hidden = tool !== "marker";
  element("palette").hidden = element("palette-keys").hidden = tool !== "brush" && tool !== "fill";
  scene.showsRooms = isOpen && tool === "room";
  scene.brushRadius = isOpen && hasSize() ? input("size").valueAsNumber - 1 : 0;
  redraw();
}

/** @param {string} name */
function choose(name) {
  terrain = name;
  if (kind() !== "area") tool = "brush";
  refresh();
}

/** @param {string} style */
function buildPalette(style) {
  const { board } = scene;
  const key = JSON.stringify([style, board?.directions, board?.terrains]);
  if (!board || key === paletteKey) return;
  paletteKey = key;
  if (!board.terrains.some(({ name }) => name === terrain)) terrain = "forest";
  const swatch = (/** @type {{name: string}} */ { name }) => {
    const image = make("img", { alt: "", loading: "lazy" });
    image.src = address("swatch", { terrain: name, style, sides: board.directions.join() });
    return make("button", { value: name, onclick: () => choose(name) }, image, inWords(name));
  };
  const groups = Object.entries(KINDS).flatMap(([shown, heading]) => [
    make("h2", {}, heading),
    make(
      "div",
      { className: "swatches" },
      ...board.terrains.filter((item) => item.kind === shown).map(swatch),
    ),
  ]);
  element("palette").replaceChildren(...groups);
  refresh();
}

/** @param {Point[]} points */
function apply(points) {
  send("stroke", {
    stroke: stroke?.id,
    tool,
    terrain,
    size: input("size").valueAsNumber,
    marker: input("marker").value,
    points,
  });
}

/** @param {number} step */
function nextTerrain(step) {
  const swatches = all(".swatches button");
  const next = swatches.at(
    (swatches.findIndex((item) => item.ariaPressed === "true") + step) % swatches.length,
  );
  next?.click();
  next?.scrollIntoView({ block: "nearest" });
}

/** @param {number} step */
function resize(step) {
  input("size").stepUp(step);
  refresh();
}

on("level", ({ mapStyle }) => buildPalette(mapStyle));
for (const choice of all("[data-tool]")) {
  choice.onclick = () => {
    tool = choice.dataset.tool ?? tool;
    refresh();
  };
}
input("size").oninput = refresh;
button("smaller").onclick = () => resize(-1);
button("larger").onclick = () => resize(1);
button("previous-terrain").onclick = () => nextTerrain(-1);
button("next-terrain").onclick = () => nextTerrain(1);

/** @type {import("./main.js").Mode} */
export const paintMode = {
  enter: refresh,
  leave: refresh,
  tool: {
    begin(point) {
      stroke = { id: crypto.randomUUID(), first: point, last: point };
      if (tool !== "room") apply([point]);
      return true;
    },
    move(point) {
      if (!stroke) return;
      if (tool === "room") scene.draft = [stroke.first, point];
      else if (isDragged()) apply([stroke.last, point]);
      stroke.last = point;
      redraw();
    },
    end(point) {
      if (stroke && tool === "room") apply([stroke.first, point]);
      else if (stroke && isDragged() && String(point) !== String(stroke.last))
        apply([stroke.last, point]);
      stroke = scene.draft = null;
      redraw();
    },
  },
};
