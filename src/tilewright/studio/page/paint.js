// The Paint panel: its tools and palette, and strokes on the map.
/** @import {Point} from "./types.js" */

import { address, on, send } from "./connection.js";
import { all, button, element, inWords, input, make } from "./dom.js";
import { redraw, scene } from "./stage.js";

const KINDS = { area: "Ground", line: "Roads and rivers", side: "Along sides" };
/**
 * How the page works each tool of editor/tools.py. A `click` sends one point, a `drag` every piece
 * of the way, and a `box` its two ends when the pointer is released. `uses` are the controls shown.
 * The brush has a row for each kind of terrain.
 * @type {Record<string, {gesture: "click" | "drag" | "box", uses: string[], hint: string}>}
 */
const TOOLS = {
  area: {
    gesture: "drag",
    uses: ["terrain", "size"],
    hint: "Drag to paint. One stroke is one undo step.",
  },
  line: { gesture: "drag", uses: ["terrain"], hint: "Drag through the cells that it should link." },
  side: {
    gesture: "click",
    uses: ["terrain"],
    hint: "Click near a side of a cell to add it there, and again to remove it.",
  },
  fill: {
    gesture: "click",
    uses: ["terrain"],
    hint: "Click to fill all connected ground of the same kind.",
  },
  erase: { gesture: "drag", uses: ["size"], hint: "Drag to clear cells to open ground." },
  marker: {
    gesture: "click",
    uses: ["marker"],
    hint: "Click a cell to mark it, and again to unmark it.",
  },
  room: {
    gesture: "box",
    uses: ["rooms"],
    hint: "Drag out a new room, or click a room's corner to notch it.",
  },
};

let tool = "brush";
let terrain = "forest";
let paletteKey = "";
/** @type {{id: string, first: Point, last: Point} | null} */
let stroke = null;

const kind = () => scene.board?.terrains.find(({ name }) => name === terrain)?.kind ?? "area";
const current = () => TOOLS[tool === "brush" ? kind() : tool];
const uses = (/** @type {string} */ control) => current().uses.includes(control);

function refresh() {
  const isOpen = scene.mode === "paint";
  for (const choice of all("[data-tool]"))
    choice.ariaPressed = String(choice.dataset.tool === tool);
  for (const choice of all(".swatches button"))
    choice.ariaPressed = String(choice.getAttribute("value") === terrain);
  element("tool-hint").textContent = current().hint;
  element("size-row").hidden = !uses("size");
  element("size-shown").textContent = input("size").value;
  element("marker-row").hidden = !uses("marker");
  element("palette").hidden = element("palette-keys").hidden = !uses("terrain");
  scene.showsRooms = isOpen && uses("rooms");
  scene.brushRadius = isOpen && uses("size") ? input("size").valueAsNumber - 1 : 0;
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
      if (current().gesture !== "box") apply([point]);
      return true;
    },
    move(point) {
      if (!stroke) return;
      if (current().gesture === "box") scene.draft = [stroke.first, point];
      else if (current().gesture === "drag") apply([stroke.last, point]);
      stroke.last = point;
      redraw();
    },
    end(point) {
      if (stroke && current().gesture === "box") apply([stroke.first, point]);
      else if (stroke && current().gesture === "drag" && String(point) !== String(stroke.last))
        apply([stroke.last, point]);
      stroke = scene.draft = null;
      redraw();
    },
  },
};
