// Which part of the map is shown. Every panel has the same size, and shows the same part.
/** @import {Pen, Point} from "./types.js" */

import { map } from "./dom.js";
import { cellSize, cellsIn, center } from "./grid.js";

// Screen pixels.
const LARGEST_FITTED_CELL = 84;
const LARGEST_CELL = 160;
const MARGIN = 6;

class Camera extends EventTarget {
  /** A panel's canvas, in screen pixels. @type {Point} */
  size = [1, 1];
  /** The room for rulers at the left and the top of a canvas. */
  rulers = 0;
  /** Screen pixels to one unit of the drawing. */
  zoom = 0;
  /** Where the map's top left lies on a canvas. @type {Point} */
  corner = [0, 0];
  /** The cells in view. @type {number[]} */
  cells = [];

  get cellPixels() {
    return cellSize * this.zoom;
  }

  get isFitted() {
    return this.zoom <= this.fittingZoom(this.size);
  }

  /** @returns {Point} */
  get middle() {
    return [this.size[0] / 2, this.size[1] / 2];
  }

  /** The zoom at which the whole map shows on a canvas of this size. */
  fittingZoom(/** @type {number[]} */ size) {
    const zooms = size.map((length, axis) => (length - this.rulers - 2 * MARGIN) / map.size[axis]);
    return Math.max(1e-4, Math.min(...zooms, LARGEST_FITTED_CELL / cellSize));
  }

  /** @returns {Point} */
  toMap(/** @type {Point} */ [x, y]) {
    return [(x - this.corner[0]) / this.zoom, (y - this.corner[1]) / this.zoom];
  }

  /** @returns {Point} */
  toScreen(/** @type {Point} */ [x, y]) {
    return [this.corner[0] + x * this.zoom, this.corner[1] + y * this.zoom];
  }

  /** Size a pen's canvas, clear it, and make the pen draw in the map's units. */
  prepare(/** @type {Pen} */ pen) {
    const [width, height] = this.size.map((length) => Math.round(length * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, { width, height });
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    pen.transform(this.zoom, 0, 0, this.zoom, ...this.corner);
  }

  /**
   * Zoom by a factor, and bring what was under one screen point to another.
   * @param {Point} from
   * @param {Point} to
   */
  drag(from, to, factor = 1) {
    this.#place(this.toMap(from), to, this.zoom * factor);
  }

  fit() {
    this.#place([0, 0], [0, 0], 0);
  }

  resize(/** @type {Point} */ size) {
    const [middle, zoom] = this.isFitted ? [center(0), 0] : [this.toMap(this.middle), this.zoom];
    this.size = size;
    this.#place(middle, this.middle, zoom);
  }

  /** Move as little as it takes to bring a cell into view. */
  reveal(/** @type {number} */ cell) {
    const from = this.toScreen(center(cell));
    const [x, y] = from.map((at, axis) =>
      Math.min(Math.max(at, this.rulers + this.cellPixels), this.size[axis] - this.cellPixels),
    );
    this.drag(from, [x, y]);
  }

  /**
   * Put a point of the map at a point of the screen, as nearly as the map's edges allow.
   * @param {Point} onMap
   * @param {Point} onScreen
   * @param {number} zoom
   */
  #place(onMap, onScreen, zoom) {
    this.zoom = Math.min(Math.max(zoom, this.fittingZoom(this.size)), LARGEST_CELL / cellSize);
    const [x, y] = this.size.map((length, axis) => {
      const first = this.rulers + MARGIN;
      const last = length - MARGIN - map.size[axis] * this.zoom;
      if (last >= first) return (first + last) / 2;
      return Math.min(Math.max(onScreen[axis] - onMap[axis] * this.zoom, last), first);
    });
    this.corner = [x, y];
    this.cells = cellsIn(this.toMap([0, 0]), this.toMap(this.size));
    this.dispatchEvent(new Event("move"));
  }
}

export const camera = new Camera();
