// The server's color and number for each cell: a range, a field, a wave or fog.
/** @import {Board, Overlay, Point} from "./types.js" */

import { camera } from "./camera.js";
import { CREAM, INK, addLoop, cellsInView, centerOf } from "./shapes.js";

/** @typedef {[string, number, number]} Label */

// Screen pixels. Smaller cells are drawn as a block of pixels, and then without numbers.
const SMALLEST_OUTLINED = 9;
const SMALLEST_NUMBERED = 22;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Board} board
 * @param {Overlay} overlay
 * @param {number} highest Cells with a higher number are left bare.
 * @returns {Label[]} The numbers, which are drawn after any route.
 */
export function drawOverlay(pen, board, { window, stride, shape, payload }, highest) {
  if (!window) return [];
  const [rows, cols] = shape;
  const colors = new Uint8ClampedArray(payload.slice(0, 4 * rows * cols));
  const numbers = new Float32Array(payload, colors.length);
  numbers.forEach((number, index) => {
    if (number > highest) colors[4 * index + 3] = 0;
  });
  const size = board.cellSize * camera.zoom;
  if (size < SMALLEST_OUTLINED || stride > 1) {
    const sheet = new OffscreenCanvas(cols, rows);
    sheet.getContext("2d")?.putImageData(new ImageData(colors, cols, rows), 0, 0);
    const [across, down] = [board.size[0] / board.cols, board.size[1] / board.rows];
    pen.imageSmoothingEnabled = false;
    pen.drawImage(
      sheet,
      window[1] * across,
      window[0] * down,
      cols * stride * across,
      rows * stride * down,
    );
    return [];
  }
  // Cells of one color are filled together, so that no seam shows between them.
  /** @type {Map<string, Path2D>} */
  const paths = new Map();
  /** @type {Label[]} */
  const labels = [];
  const [top, left, bottom, right] = cellsInView(board);
  for (let row = Math.max(top, window[0]); row < Math.min(bottom, window[2]); row++) {
    for (let col = Math.max(left, window[1]); col < Math.min(right, window[3]); col++) {
      const index = (row - window[0]) * cols + col - window[1];
      const [red, green, blue, opacity] = colors.subarray(4 * index, 4 * index + 4);
      if (opacity === 0) continue;
      const [color, center] = [
        `rgb(${red} ${green} ${blue} / ${opacity / 255})`,
        centerOf(board, row, col),
      ];
      paths.set(color, addLoop(paths.get(color) ?? new Path2D(), board.outline, center));
      if (index < numbers.length)
        labels.push([String(Number(numbers[index].toFixed(1))), ...center]);
    }
  }
  for (const [color, path] of paths) {
    pen.fillStyle = color;
    pen.fill(path);
  }
  return size < SMALLEST_NUMBERED ? [] : labels;
}

/**
 * Those on the route have a disk behind them, so that its line does not strike them through.
 * @param {CanvasRenderingContext2D} pen
 * @param {Board} board
 * @param {Label[]} labels
 * @param {Point[]} route
 */
export function drawNumbers(pen, { cellSize }, labels, route) {
  const [onRoute, disks] = [new Set(route.map(String)), new Path2D()];
  for (const [, x, y] of labels.filter(([, ...center]) => onRoute.has(String(center)))) {
    disks.moveTo(x + 0.36 * cellSize, y);
    disks.arc(x, y, 0.36 * cellSize, 0, 2 * Math.PI);
  }
  pen.fillStyle = CREAM;
  pen.fill(disks);
  pen.fillStyle = INK;
  pen.font = `600 ${cellSize * 0.38}px system-ui, sans-serif`;
  for (const label of labels) pen.fillText(...label, cellSize * 0.8);
}
