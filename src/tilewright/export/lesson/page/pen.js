// The shapes that lessons are drawn with, in the drawing's own units.
/** @import {Pen, Point} from "./types.js" */

import { add, element, map } from "./dom.js";
import { cellSize, center, stepBetween } from "./grid.js";

// Shares of a cell.
const ROUTE_WIDTH = 0.16;
const BEAD_RADIUS = 0.36;
const PIN_RADIUS = 0.42;
// Screen pixels.
const THINNEST_ROUTE = 2.5;
const SMALLEST_END = 8;
const SWATCH = 64;

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));

/**
 * Lay a canvas of the same size over a pen's own.
 * @type {(pen: Pen, canvas: HTMLCanvasElement) => void}
 */
export function copyCanvas(pen, canvas) {
  pen.save();
  pen.resetTransform();
  pen.drawImage(canvas, 0, 0);
  pen.restore();
}

/**
 * Add a closed shape around a point to the path.
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {Point} around
 */
export function addShape(pen, points, [x, y], scale = 1) {
  const [lastX, lastY] = points[points.length - 1];
  // It ends where it began, as closePath slows down on a path of many shapes.
  pen.moveTo(x + lastX * scale, y + lastY * scale);
  for (const point of points) pen.lineTo(x + point[0] * scale, y + point[1] * scale);
}

/**
 * Begin a path of these cells' outlines.
 * @param {Pen} pen
 * @param {number[]} cells
 */
export function outlineCells(pen, cells, scale = 1) {
  pen.beginPath();
  for (const cell of cells) addShape(pen, map.outline, center(cell), scale);
}

/** @type {(pen: Pen, color: string, width: number) => void} */
export function stroke(pen, color, width) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: "round", lineCap: "round" });
  pen.stroke();
}

/** @type {(pen: Pen, color: string) => void} */
export function fill(pen, color) {
  pen.fillStyle = color;
  pen.fill();
}

/** @type {(pen: Pen, size: number, weight?: number, color?: string) => void} */
export function setFont(pen, size, weight = 400, color = map.colors.ink) {
  pen.font = `${weight} ${size}px system-ui, sans-serif`;
  Object.assign(pen, { fillStyle: color, textAlign: "center", textBaseline: "middle" });
}

/**
 * Begin a path along a chain of cells. Over a seam it leaves by one edge, and enters by the other.
 * @param {Pen} pen
 * @param {number[]} cells
 */
function followCells(pen, cells) {
  pen.beginPath();
  cells.forEach((cell, index) => {
    const [x, y] = center(cell);
    if (index > 0) {
      const [lastX, lastY] = center(cells[index - 1]);
      const [across, down] = stepBetween(cells[index - 1], cell);
      if (Math.hypot(lastX + across - x, lastY + down - y) > 1) {
        pen.lineTo(lastX + across / 2, lastY + down / 2);
        pen.moveTo(x - across / 2, y - down / 2);
      }
    }
    pen.lineTo(x, y);
  });
}

/**
 * @param {Pen} pen
 * @param {number[]} cells
 * @param {number} zoom
 * @param {number[]} beads The cells that get a disk for their number, which a line would strike out.
 */
export function drawRoute(pen, cells, zoom, beads, color = map.colors.route) {
  const width = Math.max(cellSize * ROUTE_WIDTH, THINNEST_ROUTE / zoom);
  for (const casing of [width * 0.3, 0]) {
    const ink = casing ? map.colors.ink : color;
    followCells(pen, cells);
    stroke(pen, ink, width + 2 * casing);
    for (const cell of beads) {
      pen.beginPath();
      pen.arc(...center(cell), cellSize * BEAD_RADIUS + casing, 0, 2 * Math.PI);
      fill(pen, ink);
    }
  }
}

/** @type {(pen: Pen, zoom: number, isShown: (cell: number) => boolean) => void} */
export function drawPins(pen, zoom, isShown) {
  for (const { cell, label, role } of map.pins) {
    if (!isShown(cell)) continue;
    const isEnd = role === "start" || role === "goal";
    const radius = Math.max(cellSize * PIN_RADIUS, isEnd ? SMALLEST_END / zoom : 0);
    const [x, y] = center(cell);
    pen.beginPath();
    addShape(pen, map.badges[role], [x, y], radius);
    fill(pen, "white");
    stroke(pen, map.colors.ink, radius * 0.14);
    setFont(pen, radius * (label.length > 1 ? 0.72 : 1.05), 700);
    pen.fillText(label, x, y + radius * 0.06);
  }
}

/**
 * Add an entry to the legend. `draw` paints its swatch as cell 0, on a floor of this color.
 * @param {string} name
 * @param {string} floor
 * @param {(pen: Pen) => void} [draw]
 */
export function addToLegend(name, floor, draw) {
  const entry = add(element("legend"), "li");
  const pen = penOf(Object.assign(add(entry, "canvas"), { width: SWATCH, height: SWATCH }));
  const [[x, y], zoom] = [center(0), SWATCH / (2 * Math.max(...map.outline.flat()))];
  pen.setTransform(zoom, 0, 0, zoom, SWATCH / 2 - x * zoom, SWATCH / 2 - y * zoom);
  outlineCells(pen, [0]);
  fill(pen, floor);
  draw?.(pen);
  entry.append(name);
}

/** @type {(name: string, color: string, casing?: string) => void} */
export function addLineToLegend(name, color, casing = color) {
  addToLegend(name, "transparent", (pen) => {
    const [x, y] = center(0);
    pen.beginPath();
    pen.lineTo(x - cellSize * 0.35, y);
    pen.lineTo(x + cellSize * 0.35, y);
    stroke(pen, casing, cellSize * 0.3);
    stroke(pen, color, cellSize * 0.18);
  });
}

export function addGroundToLegend() {
  for (const { name, color, isLine } of map.legend) {
    (isLine ? addLineToLegend : addToLegend)(name, color);
  }
}
