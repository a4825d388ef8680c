// Fills every cell in view with its color, quickly enough to do so in each frame.
/** @import {Pen} from "./types.js" */

import { SMALLEST_OUTLINED } from "./backdrop.js";
import { camera } from "./camera.js";
import { map } from "./dom.js";
import { center, cols, isHex, pitch, rows } from "./grid.js";
import { copyCanvas, fill, outlineCells, penOf } from "./pen.js";

// More small hexes than this, in all panels together, take too long to fill one by one.
const MOST_FILLED_HEXES = 6000;
// A hex is filled a little too large, so that no seam shows.
const HEX_OVERLAP = 1.04;

/** "#RRGGBB" as a pixel of an ImageData. */
export function pixelOf(/** @type {string} */ code) {
  const bytes = [1, 3, 5].map((at) => parseInt(code.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

/** @type {Map<number, string>} */
const codes = new Map();

function codeOf(/** @type {number} */ pixel) {
  const code = codes.get(pixel) ?? `rgb(${new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3)})`;
  codes.set(pixel, code);
  return code;
}

const groundColors = map.grounds.values.map(pixelOf);
const groundPixels = Uint32Array.from(map.grounds.indices, (index) => groundColors[index]);

// The mosaic is a small image with a pixel for each cell, which is stretched over the map. A hex
// has two pixels, so that every other row or col can be shifted by one. Each list is for x and y.
const pixelsPerCell = [2, 1].map((next, axis) =>
  map.centers[next][axis] === map.centers[0][axis] ? 1 : 2,
);
const mosaicPitch = pitch.map((length, axis) => length / pixelsPerCell[axis]);
const mosaicCorner = pitch.map(
  (length, axis) => Math.min(...map.centers.map((point) => point[axis])) - length / 2,
);
const mosaic = new ImageData((cols + 1) * pixelsPerCell[0] - 1, (rows + 1) * pixelsPerCell[1] - 1);
const firstPixels = Int32Array.from(groundPixels, (_, cell) => {
  const [x, y] = center(cell).map((at, axis) =>
    Math.round((at - pitch[axis] / 2 - mosaicCorner[axis]) / mosaicPitch[axis]),
  );
  return y * mosaic.width + x;
});

/** The fills of one panel. */
export class Fills {
  #colors = new Uint32Array(groundPixels.length);
  #mosaicPen = penOf(
    Object.assign(document.createElement("canvas"), { width: mosaic.width, height: mosaic.height }),
  );
  /** The hexes as they were last filled, and the color of each. */
  #hexPen = penOf(document.createElement("canvas"));
  /** @type {Uint32Array | null} */
  #filled = null;

  constructor() {
    camera.addEventListener("move", () => (this.#filled = null));
  }

  /**
   * @param {Pen} pen
   * @param {(colors: Uint32Array) => void} recolor It is given the colors of the bare ground.
   * @param {number} panelCount
   */
  draw(pen, recolor, panelCount) {
    this.#colors.set(groundPixels);
    recolor(this.#colors);
    const areFew = camera.cells.length * panelCount <= MOST_FILLED_HEXES;
    if (isHex && (areFew || camera.cellPixels >= SMALLEST_OUTLINED)) this.#drawHexes(pen);
    else this.#drawMosaic(pen);
  }

  #drawMosaic(/** @type {Pen} */ pen) {
    const { width, height, data } = mosaic;
    const [pixels, colors] = [new Uint32Array(data.buffer), this.#colors];
    const second = pixelsPerCell[0] - 1 + (pixelsPerCell[1] - 1) * width;
    for (let cell = 0; cell < colors.length; cell++) {
      pixels[firstPixels[cell]] = pixels[firstPixels[cell] + second] = colors[cell];
    }
    this.#mosaicPen.putImageData(mosaic, 0, 0);
    const [[x, y], [across, down]] = [mosaicCorner, mosaicPitch];
    // Without smoothing, a pixel that is smaller than the screen's may be left out.
    pen.imageSmoothingEnabled = Math.min(across, down) * camera.zoom * devicePixelRatio < 1;
    pen.drawImage(this.#mosaicPen.canvas, x, y, width * across, height * down);
  }

  /** Only those are filled again whose color has changed. */
  #drawHexes(/** @type {Pen} */ pen) {
    if (!this.#filled) {
      camera.prepare(this.#hexPen);
      this.#filled = new Uint32Array(groundPixels.length);
    }
    for (const cell of camera.cells) {
      if (this.#filled[cell] === this.#colors[cell]) continue;
      this.#filled[cell] = this.#colors[cell];
      outlineCells(this.#hexPen, [cell], HEX_OVERLAP);
      fill(this.#hexPen, codeOf(this.#colors[cell]));
    }
    copyCanvas(pen, this.#hexPen.canvas);
  }
}
