// What a step of a lesson does not change: grid lines, roads, walls between cells, and rulers.
/** @import {Pen} from "./types.js" */

import { camera } from "./camera.js";
import { map } from "./dom.js";
import { cellSize, center, colName, cols, isHex, pitch, rowName, rows } from "./grid.js";
import { copyCanvas, outlineCells, penOf, setFont, stroke } from "./pen.js";

// Screen pixels.
export const SMALLEST_OUTLINED = 12;
// Between smaller cells, walls would hide all else.
const SMALLEST_WITH_STROKES = 2.5;
const RULER_TEXT = 11;
// The room for one label along a ruler: for a row's, and for each letter of a col's.
const LABEL_ROOM = 11;
// Shares of a cell, around the cells in view.
const STROKE_REACH = 1;

// It is drawn once after the camera moves, and copied to each panel in every frame.
const linesPen = penOf(document.createElement("canvas"));
let areLinesDrawn = false;
camera.addEventListener("move", () => (areLinesDrawn = false));

export function drawLines(/** @type {Pen} */ pen) {
  if (!areLinesDrawn) {
    camera.prepare(linesPen);
    if (camera.cellPixels >= SMALLEST_OUTLINED) drawGrid(linesPen);
    if (camera.cellPixels * devicePixelRatio >= SMALLEST_WITH_STROKES) drawStrokes(linesPen);
    areLinesDrawn = true;
  }
  copyCanvas(pen, linesPen.canvas);
}

function drawGrid(/** @type {Pen} */ pen) {
  const [color, width] = ["#ffffff70", 1 / camera.zoom];
  if (isHex) {
    outlineCells(pen, camera.cells);
    return stroke(pen, color, width);
  }
  pen.fillStyle = color;
  for (let col = 1; col < cols; col++) pen.fillRect(col * cellSize, 0, width, map.size[1]);
  for (let row = 1; row < rows; row++) pen.fillRect(0, row * cellSize, map.size[0], width);
}

function drawStrokes(/** @type {Pen} */ pen) {
  const reach = STROKE_REACH * camera.cellPixels;
  const [left, top] = camera.toMap([-reach, -reach]);
  const [right, bottom] = camera.toMap([camera.size[0] + reach, camera.size[1] + reach]);
  for (const { ends, width, color, cells } of map.strokes) {
    const [[fromX, fromY], [toX, toY]] = ends;
    pen.beginPath();
    for (const cell of cells) {
      const [x, y] = center(cell);
      if (x < left || x > right || y < top || y > bottom) continue;
      pen.moveTo(x + fromX, y + fromY);
      pen.lineTo(x + toX, y + toY);
    }
    stroke(pen, color, cellSize * width);
  }
}

/** The names of the cols and the rows, beside the map or over the edge of the canvas. */
export function drawRulers(/** @type {Pen} */ pen) {
  const [room, [width, height]] = [camera.rulers, camera.size];
  const [left, top] = camera.corner.map((at) => Math.max(at, room));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, room, height);
  pen.clearRect(0, 0, width, room);
  setFont(pen, RULER_TEXT, 400, "#5c6070");
  const spacing = [LABEL_ROOM * colName(cols - 1).length, LABEL_ROOM];
  const [colStep, rowStep] = pitch.map((each, axis) =>
    Math.ceil(spacing[axis] / (each * camera.zoom)),
  );
  for (let col = 0; col < cols; col += colStep) {
    const [x] = camera.toScreen(center(col));
    if (x > room && x < width) pen.fillText(colName(col), x, top - room / 2);
  }
  for (let row = 0; row < rows; row += rowStep) {
    const [, y] = camera.toScreen(center(row * cols));
    if (y > room && y < height) pen.fillText(rowName(row), left - room / 2, y);
  }
}
