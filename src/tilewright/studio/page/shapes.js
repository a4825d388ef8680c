// Drawing cells, lines and badges in map pixels.
/** @import {Board, Box, Point} from "./types.js" */

import { camera } from "./camera.js";

export const INK = "#1b1e2b";
export const CREAM = "#fbf3da";
export const RED = "#d8352a";
export const NAVY = "#22346e";
export const ACCENT = "#ffb347";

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
 * The pixels from one column to the next, and from one row to the next.
 * @param {Board} board
 * @returns {Point}
 */
export function spacing({ centers: [first, , , , twoOn] }) {
  return [(twoOn[0] - first[0]) / 2, (twoOn[1] - first[1]) / 2];
}

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Board} board */
export const isHex = ({ outline }) => outline.length === 6;

/**
 * The row and col of the cell that is nearest to a point.
 * @param {Board} board
 * @param {Point} point
 * @returns {Point}
 */
export function cellNear(board, point) {
  const [across, down] = spacing(board);
  const around = (/** @type {number} */ middle, /** @type {number} */ count) =>
    [-1, 0, 1].map((step) => Math.min(Math.max(Math.floor(middle) + step, 0), count - 1));
  const cells = around(point[1] / down, board.rows).flatMap((row) =>
    around(point[0] / across, board.cols).map((col) => /** @type {Point} */ ([row, col])),
  );
  const gap = (/** @type {Point} */ cell) => distance(centerOf(board, ...cell), point);
  return cells.reduce((best, cell) => (gap(cell) < gap(best) ? cell : best));
}

/**
 * Whether a step between two centers goes around a wrapped map.
 * @param {Board} board
 * @param {Point} before
 * @param {Point} after
 */
export function crossesSeam({ cellSize }, before, after) {
  return distance(before, after) > 1.5 * cellSize;
}

/**
 * The rows and cols on the screen, and a few beside them.
 * @param {Board} board
 * @returns {Box}
 */
export function cellsInView(board) {
  const [[left, top, right, bottom], [across, down], { rows, cols }] = [
    camera.box,
    spacing(board),
    board,
  ];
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
 * The line around some cells, which are given as runs: a row, a first col and the col after the last.
 * @param {Board} board
 * @param {[number, number, number][]} runs
 */
export function outlineOf(board, runs) {
  // A side that two of the cells share comes twice, and is left out.
  /** @type {Map<string, [Point, Point]>} */
  const sides = new Map();
  const { outline } = board;
  for (const [row, first, end] of runs) {
    for (let col = first; col < end; col++) {
      const [x, y] = centerOf(board, row, col);
      const corners = outline.map(([dx, dy]) => /** @type {Point} */ ([x + dx, y + dy]));
      corners.forEach((start, side) => {
        const stop = corners[(side + 1) % corners.length];
        const key = [0, 1].map((axis) => Math.round((start[axis] + stop[axis]) / 2 + 0.01)).join();
        if (!sides.delete(key)) sides.set(key, [start, stop]);
      });
    }
  }
  const path = new Path2D();
  for (const [start, stop] of sides.values()) {
    path.moveTo(...start);
    path.lineTo(...stop);
  }
  return path;
}

/**
 * The left, top, width and height of the box around two cells.
 * @param {Board} board
 * @param {Point} first
 * @param {Point} last
 * @returns {Box}
 */
export function boxAround(board, first, last) {
  const [a, b, half] = [centerOf(board, ...first), centerOf(board, ...last), board.cellSize / 2];
  const [left, top] = [Math.min(a[0], b[0]) - half, Math.min(a[1], b[1]) - half];
  return [left, top, Math.abs(a[0] - b[0]) + 2 * half, Math.abs(a[1] - b[1]) + 2 * half];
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
