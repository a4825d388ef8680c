// The panels: each shows the map, with a color on each cell and a lesson's marks over it.
/** @import {Pen} from "./types.js" */

import { SMALLEST_OUTLINED, drawLines, drawRulers } from "./backdrop.js";
import { camera } from "./camera.js";
import { add, element, map } from "./dom.js";
import { NO_CELL, aboutCell, cellSize, center, cols, isHex, pitch, rows } from "./grid.js";
import { drawPins, fill, outlineCells, penOf, stroke } from "./pen.js";

/**
 * What a lesson shows in one panel.
 * @typedef {object} Content
 * @property {(colors: Uint32Array) => void} color Recolors cells, which begin as bare ground.
 * @property {(pen: Pen) => void} mark Draws over the cells.
 * @property {(cell: number) => string} describe What to say of the cell that is pointed at.
 */

// Screen pixels.
const RULER_ROOM = 24;
const SMALLEST_CURSOR = 12;
// More small hexes than this take too long to fill one by one.
const MOST_FILLED_HEXES = 6000;
// A panel narrower than this many letters' heights has two lines for each text.
const NARROW_PANEL = 29;

/** "#RRGGBB" as a pixel of an ImageData. */
export function pixelOf(/** @type {string} */ code) {
  const bytes = [1, 3, 5].map((at) => parseInt(code.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

const codeOf = (/** @type {number} */ pixel) =>
  `rgb(${new Uint8Array(Uint32Array.of(pixel).buffer).slice(0, 3)})`;

const groundColors = map.grounds.values.map(pixelOf);
const groundPixels = Uint32Array.from(map.grounds.indices, (index) => groundColors[index]);

/**
 * A small image with a pixel for each cell, which is stretched over the map. That is far quicker
 * than a path for each. A hex has two pixels, so that every other row or col can shift by one.
 */
class Mosaic {
  #split = [2, 1].map((next, axis) => (map.centers[next][axis] === map.centers[0][axis] ? 1 : 2));
  #pixelSize = pitch.map((length, axis) => length / this.#split[axis]);
  #image = new ImageData((cols + 1) * this.#split[0] - 1, (rows + 1) * this.#split[1] - 1);
  #corner = pitch.map((length, axis) => {
    const least = Math.min(...map.centers.map((point) => point[axis]));
    return least - length / 2;
  });
  #firstPixels = Int32Array.from(groundPixels, (_, cell) => {
    const [x, y] = center(cell).map((at, axis) =>
      Math.round((at - pitch[axis] / 2 - this.#corner[axis]) / this.#pixelSize[axis]),
    );
    return y * this.#image.width + x;
  });

  /** @type {(pen: Pen, colors: Uint32Array, scratch: Pen) => void} */
  draw(pen, colors, scratch) {
    const { width, height, data } = this.#image;
    const [pixels, places] = [new Uint32Array(data.buffer), this.#firstPixels];
    const second = this.#split[0] - 1 + (this.#split[1] - 1) * width;
    for (let cell = 0; cell < colors.length; cell++) {
      pixels[places[cell]] = pixels[places[cell] + second] = colors[cell];
    }
    if (scratch.canvas.width !== width || scratch.canvas.height !== height) {
      Object.assign(scratch.canvas, { width, height });
    }
    scratch.putImageData(this.#image, 0, 0);
    const [[x, y], [across, down]] = [this.#corner, this.#pixelSize];
    // Without smoothing, a pixel that is smaller than the screen's may be left out.
    pen.imageSmoothingEnabled = Math.min(across, down) * camera.zoom * devicePixelRatio < 1;
    pen.drawImage(scratch.canvas, x, y, width * across, height * down);
  }
}

const mosaic = new Mosaic();

/** @type {Panel[]} */
export const panels = [];
/** The cell that is pointed at, in every panel. */
export const cursor = { cell: NO_CELL };

export class Panel {
  box = add(element("panels"), "section", "panel");
  #view = add(this.box, "div", "view");
  canvas = add(this.#view, "canvas");
  #readout = add(this.box, "p", "readout");
  #scratch = penOf(document.createElement("canvas"));
  #colors = new Uint32Array(groundPixels.length);
  #content;

  /**
   * @param {string} name For a screen reader.
   * @param {Content} content
   */
  constructor(name, content) {
    this.#content = content;
    Object.assign(this.canvas, { role: "img", ariaLabel: name });
    this.#readout.ariaLive = "polite";
    panels.push(this);
  }

  draw() {
    const pen = penOf(this.canvas);
    camera.prepare(pen);
    this.#colors.set(groundPixels);
    this.#content.color(this.#colors);
    const areFew = camera.cells.length * panels.length <= MOST_FILLED_HEXES;
    if (isHex && (areFew || camera.cellPixels >= SMALLEST_OUTLINED)) this.#fillHexes(pen);
    else mosaic.draw(pen, this.#colors, this.#scratch);
    drawLines(pen);
    this.#content.mark(pen);
    const [first, last] = [camera.cells[0], camera.cells[camera.cells.length - 1]];
    drawPins(pen, camera.zoom, (cell) => cell >= first && cell <= last);
    const isPointed = cursor.cell !== NO_CELL;
    if (isPointed) drawCursor(pen);
    if (camera.rulers) drawRulers(pen);
    const words = isPointed ? aboutCell(cursor.cell, this.#content.describe(cursor.cell)) : "";
    if (words !== this.#readout.textContent) this.#readout.textContent = words;
    this.box.classList.toggle("pointed", isPointed);
  }

  #fillHexes(/** @type {Pen} */ pen) {
    let last = -1;
    for (const cell of camera.cells) {
      const color = this.#colors[cell];
      outlineCells(pen, [cell], 1.02); // a little large, so that no seam shows
      if (color === last) pen.fill();
      else fill(pen, codeOf(color));
      last = color;
    }
  }
}

function drawCursor(/** @type {Pen} */ pen) {
  const width = Math.max(cellSize * 0.06, 2 / camera.zoom);
  outlineCells(pen, [cursor.cell], Math.max(1, SMALLEST_CURSOR / camera.cellPixels));
  stroke(pen, "white", 2 * width);
  stroke(pen, map.colors.ink, width);
}

let isFrameDue = false;

function drawPanels() {
  isFrameDue = false;
  for (const panel of panels) panel.draw();
}

/** Draw every panel in the next frame, however often this is called before it. */
export function redraw() {
  if (!isFrameDue) requestAnimationFrame(drawPanels);
  isFrameDue = true;
}

/** Put the panels in a number of columns. Returns the size that their maps then have. */
function arrange(/** @type {number} */ columns) {
  element("panels").style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  const [{ box, canvas }] = panels;
  const isNarrow = box.clientWidth < NARROW_PANEL * parseFloat(getComputedStyle(box).fontSize);
  for (const panel of panels) panel.box.classList.toggle("narrow", isNarrow);
  const { width, height } = canvas.getBoundingClientRect();
  return /** @type {[number, number]} */ ([Math.max(width, 1), Math.max(height, 1)]);
}

/** Show the panels, and keep them in the number of columns that makes their maps largest. */
export function showPanels() {
  camera.rulers = panels.length === 1 ? RULER_ROOM : 0;
  camera.addEventListener("move", redraw);
  function layOut() {
    const zooms = panels.map((_, index) => camera.fittingZoom(arrange(index + 1)));
    camera.resize(arrange(zooms.indexOf(Math.max(...zooms)) + 1));
    drawPanels();
  }
  new ResizeObserver(layOut).observe(element("panels"));
  layOut();
}
