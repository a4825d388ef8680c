// Where the cells lie, in the drawing's own units.
/** @import {Point} from "./types.js" */

import { map, valueAt } from "./dom.js";

export const { rows, cols, cellSize } = map;
export const NO_CELL = -1;
export const isHex = map.outline.length === 6;
/** From one col to the next, and from one row to the next. */
export const pitch = [0, 1].map((axis) => (map.centers[4][axis] - map.centers[0][axis]) / 2);

/** @returns {Point} The row and the col. */
export const placeOf = (/** @type {number} */ cell) => [Math.floor(cell / cols), cell % cols];

/** @returns {Point} */
export function center(/** @type {number} */ cell) {
  const [row, col] = placeOf(cell);
  const [x, y] = map.centers[2 * (row % 2) + (col % 2)];
  return [x + (col & ~1) * pitch[0], y + (row & ~1) * pitch[1]];
}

/**
 * The cells that a box may touch.
 * @param {Point} topLeft
 * @param {Point} bottomRight
 */
export function cellsIn([left, top], [right, bottom]) {
  const [firstCol, firstRow] = [left / pitch[0], top / pitch[1]].map((at) =>
    Math.max(0, Math.floor(at) - 1),
  );
  const cells = [];
  for (let row = firstRow; row < Math.min(rows, bottom / pitch[1]); row++) {
    for (let col = firstCol; col < Math.min(cols, right / pitch[0]); col++) {
      cells.push(row * cols + col);
    }
  }
  return cells;
}

export function cellAt(/** @type {Point} */ [x, y]) {
  if (x < 0 || y < 0 || x >= map.size[0] || y >= map.size[1]) return NO_CELL;
  const distance = (/** @type {number} */ cell) =>
    Math.hypot(center(cell)[0] - x, center(cell)[1] - y);
  return cellsIn([x, y], [x + 1, y + 1]).sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * From a cell's center to its neighbor's. Over the seam of a wrapping map, it points off the edge.
 * @param {number} cell
 * @param {number} neighbor
 */
export function stepBetween(cell, neighbor) {
  const [from, to] = [center(cell), center(neighbor)];
  return [cols, rows].map((count, axis) => {
    const [length, around] = [to[axis] - from[axis], count * pitch[axis]];
    return map.wraps[axis] ? length - around * Math.round(length / around) : length;
  });
}

/** @returns {string} */
export function colName(/** @type {number} */ col) {
  const index = map.origin[1] + col;
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : colName(Math.floor(index / 26) - 1 - map.origin[1]) + letter;
}

export const rowName = (/** @type {number} */ row) => String(map.origin[0] + row + 1);

/**
 * Some words on a cell, between its address and any name of its ground.
 * @param {number} cell
 * @param {string} words
 */
export function aboutCell(cell, words) {
  const [[row, col], ground] = [placeOf(cell), valueAt(map.groundNames, cell)];
  return `${colName(col)}${rowName(row)}: ${words}${ground && ` (${ground})`}`;
}
