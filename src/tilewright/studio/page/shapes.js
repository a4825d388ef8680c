// Drawing cells, lines and badges in map pixels.
/** @import {Board, Box, Point} from "./types.js" */

import { camera } from "./camera.js";

export const INK = "#1b1e2b";
export const CREAM = "#fbf3da";
export const RED = "#d8352a";

/**
 * Every layout repeats after two rows and two cols, and the server gives the first of them.
 * @param {Board} board
 * @param {number} row
 * @param {number} col
 * @returns {Point}
 */
export function centerOf({ centers }, row, col) {
  const [[x, y], first, twoOn] = [centers[2 * (row & 1) + (col & 1)], centers[0], centers[4]];
  return [x + (col >> 1) * (twoOn[0] - first[0]), y + (row >> 1) * (twoOn[1] - first[1])];
}

/**
 * Whether a step between two centers goes around a wrapped map.
 * @param {Board} board
 * @param {Point} before
 * @param {Point} after
 */
export function crossesSeam({ cellSize }, before, after) {
  return Math.hypot(after[0] - before[0], after[1] - before[1]) > 1.5 * cellSize;
}

/**
 * The rows and cols on the screen, and a few beside them.
 * @param {Board} board
 * @returns {Box}
 */
export function cellsInView({ centers: [first, , , , twoOn], rows, cols }) {
  const [left, top, right, bottom] = camera.box;
  const [across, down] = [(twoOn[0] - first[0]) / 2, (twoOn[1] - first[1]) / 2];
  return [
    Math.max(Math.floor(top / down) - 1, 0),
    Math.max(Math.floor(left / across) - 1, 0),
    Math.min(Math.ceil(bottom / down), rows),
    Math.min(Math.ceil(right / across), cols),
  ];
}

/**
 * @param {Path2D} path
 * @param {Point[]} points
 * @param {Point} offset
 */
export function addLoop(path, points, [x, y] = [0, 0]) {
  path.moveTo(x + points[0][0], y + points[0][1]);
  for (const point of [...points.slice(1), points[0]]) path.lineTo(x + point[0], y + point[1]);
  return path;
}

/**
 * A line with a rim, so that it shows on any ground. Its width is in screen pixels.
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} path
 * @param {string} color
 * @param {number} width
 */
export function strokeRimmed(pen, path, color, width, rim = INK) {
  for (const [shade, pixels] of /** @type {const} */ ([
    [rim, width + 3],
    [color, width],
  ])) {
    pen.strokeStyle = shade;
    pen.lineWidth = pixels / camera.zoom;
    pen.stroke(path);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} center
 * @param {number} radius in map pixels
 * @param {string} color
 * @param {string} label
 */
export function drawBadge(pen, [x, y], radius, color, label) {
  const disk = new Path2D();
  disk.arc(x, y, radius, 0, 2 * Math.PI);
  strokeRimmed(pen, disk, CREAM, 3);
  pen.fillStyle = color;
  pen.fill(disk);
  pen.fillStyle = CREAM;
  pen.font = `700 ${radius * 1.15}px system-ui, sans-serif`;
  pen.fillText(label, x, y + radius * 0.06, 1.6 * radius);
}
