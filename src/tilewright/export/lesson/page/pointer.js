// Pointing at a cell, zooming and panning: by mouse, touch, buttons and keys.
/** @import {Point} from "./types.js" */

import { camera } from "./camera.js";
import { map } from "./dom.js";
import { NO_CELL, cellAt, center, cols, placeOf, rows } from "./grid.js";
import { onButton, onKeys } from "./keys.js";
import { cursor, panels, redraw } from "./view.js";

const ZOOM_STEP = 1.6;
// For each pixel of a wheel's travel. A trackpad's pinch comes as a wheel with Ctrl, in less.
const WHEEL_RATE = 0.0025;
const PINCH_RATE = 0.01;
const PIXELS_PER_LINE = 33;
const TAP_SLACK = 6;
const CURSOR_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function pointAt(/** @type {number} */ cell) {
  if (cell !== cursor.cell) redraw();
  cursor.cell = cell;
}

/** @type {(down: number, right: number) => void} */
function moveCursor(down, right) {
  if (cursor.cell === NO_CELL) {
    const start = camera.isFitted && map.pins.find((pin) => pin.role === "start");
    pointAt(start ? start.cell : cellAt(camera.toMap(camera.middle)));
  } else {
    const [row, col] = placeOf(cursor.cell);
    const within = (/** @type {number} */ at, /** @type {number} */ count) =>
      Math.min(Math.max(at, 0), count - 1);
    pointAt(within(row + down, rows) * cols + within(col + right, cols));
  }
  if (cursor.cell !== NO_CELL) camera.reveal(cursor.cell);
}

/** Toward the cell that is pointed at, if there is one. */
function zoomBy(/** @type {number} */ factor) {
  const point = cursor.cell === NO_CELL ? camera.middle : camera.toScreen(center(cursor.cell));
  camera.drag(point, point, factor);
}

function listenTo(/** @type {HTMLCanvasElement} */ canvas) {
  /** The pointers that are down, and where each was last. @type {Map<number, Point>} */
  const pressed = new Map();
  let travel = 0;
  /** @type {(event: MouseEvent) => Point} */
  const pointOf = (event) => [event.offsetX, event.offsetY];
  /** @type {(event: MouseEvent) => number} */
  const cellUnder = (event) => cellAt(camera.toMap(pointOf(event)));
  /** @type {(a: Point, b: Point) => number} */
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    travel = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, pointOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (!from) return pointAt(cellUnder(event));
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    pressed.set(event.pointerId, to);
    travel += gap(from, to);
    // In a pinch the fingers move in turn, and the map stays under the one that is still.
    if (other) camera.drag(other, other, gap(to, other) / (gap(from, other) || 1));
    else camera.drag(from, to);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId) || travel > TAP_SLACK) return;
    const isTappedAgain = event.pointerType === "touch" && cellUnder(event) === cursor.cell;
    pointAt(isTappedAgain ? NO_CELL : cellUnder(event));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") pointAt(NO_CELL);
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1);
      const rate = event.ctrlKey ? PINCH_RATE : WHEEL_RATE;
      camera.drag(pointOf(event), pointOf(event), Math.exp(-pixels * rate));
    },
    { passive: false },
  );
}

export function listenToPointers() {
  for (const panel of panels) listenTo(panel.canvas);
  onButton("zoom-in", ["+", "="], () => zoomBy(ZOOM_STEP));
  onButton("zoom-out", ["-", "_"], () => zoomBy(1 / ZOOM_STEP));
  onButton("fit", ["0"], () => camera.fit());
  onKeys(["Escape"], () => pointAt(NO_CELL));
  for (const [key, [down, right]] of Object.entries(CURSOR_KEYS)) {
    onKeys([`Shift+${key}`], () => moveCursor(down, right));
  }
}
