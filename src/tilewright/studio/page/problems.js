// The map's problems: a mark on each, and a list from which a click goes there.
/** @import {Point} from "./types.js" */

import { camera } from "./camera.js";
import { on } from "./connection.js";
import { element, make } from "./dom.js";
import { RED, addLoop, centerOf, drawBadge, strokeRimmed } from "./shapes.js";
import { handleRadius, marks, redraw, scene } from "./stage.js";

const SMALLEST_CELL = 28; // screen pixels, once the camera is there

/** @type {{cell: Point, words: string}[]} */
let problems = [];
/** The cell of the one that was clicked. */
let visited = "";

/** @param {Point} cell */
function goTo(cell) {
  const { board } = scene;
  if (!board) return;
  visited = String(cell);
  camera.glideTo(centerOf(board, ...cell), Math.max(camera.zoom, SMALLEST_CELL / board.cellSize));
}

/** @param {typeof problems} found */
function show(found) {
  if (JSON.stringify(found) === JSON.stringify(problems)) return;
  problems = found;
  element("problems").hidden = found.length === 0;
  element("problem-count").textContent =
    found.length === 1 ? "1 problem" : `${found.length} problems`;
  element("problem-list").replaceChildren(
    ...found.map(({ cell, words }) => make("button", { onclick: () => goTo(cell) }, words)),
  );
  redraw();
}

on("findings", (findings) => show(findings.problems));
on("map", () => show([]));
marks.push((pen, board) => {
  for (const { cell } of scene.mode === "table" ? [] : problems) {
    const center = centerOf(board, ...cell);
    if (String(cell) === visited)
      strokeRimmed(pen, addLoop(new Path2D(), board.outline, center), RED, 3);
    const corner = /** @type {Point} */ ([
      center[0] + board.cellSize / 3,
      center[1] - board.cellSize / 3,
    ]);
    drawBadge(pen, corner, handleRadius() * 0.7, RED, "!");
  }
});
