// The Paint panel: which tool is in hand, and the controls that it needs.
/** @import {Point} from "./types.js" */

import { camera } from "./camera.js";
import { on, send } from "./connection.js";
import { all, button, element, input, select } from "./dom.js";
import { buildChoices, choose, chooseNext, chosen, chosenTerrain, palette } from "./palette.js";
import { deselect, selecting } from "./selection.js";
import { ACCENT, addLoop, isHex, strokeRimmed } from "./shapes.js";
import { look, marks, redraw, scene } from "./stage.js";
import "./terrain_form.js";
import { PAINT_TOOLS, stroking, toolButtons } from "./tools.js";

/** @type {Record<string, string>} */
const BRUSH_HINTS = {
  line: "Drag through the cells that it should link.",
  side: "Drag along the sides of cells, or click one side to add it and again to remove it.",
};
// What a new map is begun with, by what it is filled with.
/** @type {Record<string, {tool: string, terrain: string, size: number}>} */
const BEGINNINGS = {
  wall: { tool: "room", terrain: "open", size: 1 },
  water: { tool: "brush", terrain: "open", size: 4 },
};

let tool = "brush";
/** @type {Point[][]} */
let rooms = [];

const kind = () => chosenTerrain()?.kind ?? "area";

/** @param {string} control */
function uses(control) {
  const { board } = scene;
  const isOwn = PAINT_TOOLS[tool].uses.split(" ").includes(control);
  if (control === "tiles") return isOwn && Boolean(board?.tiles);
  if (control === "rough")
    return isOwn && chosenTerrain()?.name === "open" && Boolean(board?.isRock);
  if (["size", "hollow"].includes(control) && uses("terrain")) return isOwn && kind() === "area";
  return isOwn;
}

function refresh() {
  const { board } = scene;
  for (const each of all("#tools button")) each.ariaPressed = String(each.dataset.tool === tool);
  for (const each of all("[data-uses]")) each.hidden = !uses(each.dataset.uses ?? "");
  element("tool-hint").textContent =
    (tool === "brush" && BRUSH_HINTS[kind()]) || PAINT_TOOLS[tool].hint;
  element("size-shown").textContent = input("size").value;
  element("palette-keys").hidden = !uses("terrain") && !uses("choices");
  element("finish").hidden = !board || !isHex(board) || board.isRock || Boolean(board.tiles);
  element("change-terrain").hidden = !chosenTerrain()?.isOwn;
  if (scene.mode !== "paint") return;
  scene.brushRadius = uses("size") ? input("size").valueAsNumber - 1 : 0;
  redraw();
}

/** @param {string} name */
function take(name) {
  if (name !== tool && name !== "select") deselect();
  if (!PAINT_TOOLS[name].uses.includes("terrain")) element("tool-settings").scrollTop = 0;
  scene.tool = tool = name;
  buildChoices();
  refresh();
  look();
}

/** @param {number} step */
function resize(step) {
  input("size").stepUp(step);
  refresh();
}

const painting = stroking(PAINT_TOOLS, () => ({
  terrain: chosen.terrain,
  tile: chosen.tile,
  layer: select("layer").value,
  size: uses("size") ? input("size").valueAsNumber : 1,
  is_hollow: input("hollow").checked,
  is_rough: uses("rough") && input("rough").checked,
  marker: input("marker").value,
  choice: chosen[/** @type {keyof typeof chosen} */ (tool)] ?? "",
}));
/** @type {import("./gestures.js").Tool} */
const picking = { click: (point) => send("pick", { point }) };
/** @returns {import("./gestures.js").Tool} */
const current = () => (tool === "select" ? selecting : tool === "pick" ? picking : painting);

element("tools").append(...toolButtons(PAINT_TOOLS, take));
palette.addEventListener("change", () => {
  if (tool === "fill" && kind() !== "area") take("brush");
  refresh();
});
on("picked", ({ tool: wanted, terrain, tile, layer = "", choice }) => {
  choose(choice ? { [wanted]: choice } : tile ? { tile } : { terrain });
  select("layer").value = layer;
  take(wanted);
});
on("created", ({ fill }) => {
  const usual = {
    tool: "brush",
    terrain: scene.board && isHex(scene.board) ? "forest" : "wall",
    size: 1,
  };
  const { tool: first, terrain, size } = BEGINNINGS[fill] ?? usual;
  all("[data-mode=paint]")[0].click();
  input("size").valueAsNumber = size;
  choose({ terrain });
  take(first);
});
on("rooms", ({ outlines }) => {
  rooms = outlines;
  redraw();
});
marks.push((pen) => {
  const [path, side] = [new Path2D(), 6 / camera.zoom];
  for (const [x, y] of scene.tool === "room" ? rooms.flat() : [])
    addLoop(path, [
      [x - side / 2, y],
      [x, y - side / 2],
      [x + side / 2, y],
      [x, y + side / 2],
    ]);
  strokeRimmed(pen, path, ACCENT, 2);
});
input("size").oninput = refresh;
button("smaller").onclick = () => resize(-1);
button("larger").onclick = () => resize(1);
button("previous-terrain").onclick = () => chooseNext(-1);
button("next-terrain").onclick = () => chooseNext(1);
button("paste").onclick = () => {
  all("[data-mode=paint]")[0].click();
  take("select");
  send("act", { action: "paste", point: scene.hovered?.center ?? camera.middle });
};

/** @type {import("./main.js").Mode} */
export const paintMode = {
  enter: () => take(tool),
  tool: {
    begin: (point) => Boolean(current().begin?.(point)),
    move: (point) => current().move?.(point),
    end: (point) => current().end?.(point),
    cancel: () => current().cancel?.(),
    click: (point) => current().click?.(point, false),
    isFine: () => uses("terrain") && kind() === "side",
  },
};
