// The panels: each shows the map, with a color on each cell and a lesson's marks over it.
/** @import {Pen} from "./types.js" */

import { drawLines, drawRulers } from "./backdrop.js";
import { camera } from "./camera.js";
import { add, element, map } from "./dom.js";
import { Fills } from "./fills.js";
import { NO_CELL, aboutCell, cellSize } from "./grid.js";
import { drawPins, outlineCells, penOf, stroke } from "./pen.js";

/**
 * What a lesson shows in one panel.
 * @typedef {object} Content
 * @property {(colors: Uint32Array) => void} color Recolors cells, which begin as bare ground.
 * @property {(pen: Pen) => void} mark Draws over the cells.
 * @property {(cell: number) => string} describe What to say of the cell that is pointed at.
 */

// Screen pixels.
const RULER_ROOM = 20;
const SMALLEST_CURSOR = 12;
// A panel narrower than this many letters' heights has two lines for each text.
const NARROW_PANEL = 29;

/** @type {Panel[]} */
export const panels = [];
/** The cell that is pointed at, in every panel. */
export const cursor = { cell: NO_CELL };

export class Panel {
  box = add(element("panels"), "section", "panel");
  #view = add(this.box, "div", "view");
  canvas = add(this.#view, "canvas");
  #readout = add(this.box, "p", "readout");
  #fills = new Fills();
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
    this.#fills.draw(pen, (colors) => this.#content.color(colors), panels.length);
    drawLines(pen);
    this.#content.mark(pen);
    const [first, last] = [camera.cells[0], camera.cells[camera.cells.length - 1]];
    drawPins(pen, camera.zoom, (cell) => cell >= first && cell <= last);
    const isPointed = cursor.cell !== NO_CELL;
    if (isPointed) drawCursor(pen);
    drawRulers(pen);
    const words = isPointed ? aboutCell(cursor.cell, this.#content.describe(cursor.cell)) : "";
    if (words !== this.#readout.textContent) this.#readout.textContent = words;
    this.box.classList.toggle("pointed", isPointed);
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
  element("panels").classList.toggle("fitted", camera.isFitted);
  for (const panel of panels) panel.draw();
}

/** Draw every panel in the next frame, however often this is called before it. */
export function redraw() {
  if (!isFrameDue) requestAnimationFrame(drawPanels);
  isFrameDue = true;
}

/**
 * Put the panels in a number of columns, with their text above their maps or beside them.
 * Returns the size that the maps then have, which is next to none if the text does not fit.
 * @param {{columns: number, isBeside: boolean}} arrangement
 * @returns {[number, number]}
 */
function arrange({ columns, isBeside }) {
  element("panels").style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  const [{ box, canvas }] = panels;
  const isNarrow = box.clientWidth < NARROW_PANEL * parseFloat(getComputedStyle(box).fontSize);
  for (const panel of panels) {
    panel.box.classList.toggle("narrow", isNarrow || isBeside);
    panel.box.classList.toggle("beside", isBeside);
  }
  if (isBeside && box.scrollHeight > box.clientHeight) return [1, 1];
  const { width, height } = canvas.getBoundingClientRect();
  return [Math.max(width, 1), Math.max(height, 1)];
}

/** Show the panels, and keep them in the arrangement that makes their maps largest. */
export function showPanels() {
  const arrangements = (panels.length > 1 ? [false, true] : [false]).flatMap((isBeside) =>
    panels.map((_, index) => ({ columns: index + 1, isBeside })),
  );
  camera.rulers = RULER_ROOM;
  camera.addEventListener("move", redraw);
  function layOut() {
    const zooms = arrangements.map((each) => camera.fittingZoom(arrange(each)));
    camera.resize(arrange(arrangements[zooms.indexOf(Math.max(...zooms))]));
    drawPanels();
  }
  new ResizeObserver(layOut).observe(element("panels"));
  layOut();
}
