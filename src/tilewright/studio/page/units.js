// The units of a plan or a gathering, at any moment of it.
/** @import {Board, Moves, Point} from "./types.js" */

import { camera } from "./camera.js";
import { CREAM, INK, centerOf, crossesSeam, isHex } from "./shapes.js";

const SMALLEST_RADIUS = 2.5; // screen pixels
const SMALLEST_NUMBERED = 8;
const LOAD = "#ffd23f";

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Board} board
 * @param {Moves} moves
 * @param {number} moment Between two ticks the units are on their way.
 */
export function drawUnits(pen, board, { kind, units, ticks, size, colors, payload }, moment) {
  const cells = new Int32Array(payload, 0, 2 * units * (ticks + 1));
  const loads = new Uint8Array(payload, cells.byteLength);
  const tick = Math.min(Math.floor(moment), ticks);
  const share = tick < ticks ? moment - tick : 0;
  // A block of squares is named by its top left, and a disk of hexes by its middle.
  const offset = isHex(board) ? 0 : ((size - 1) * board.cellSize) / 2;
  const width = board.cellSize * (isHex(board) ? 2 * size - 1 : size);
  const radius = Math.max(0.4 * width, SMALLEST_RADIUS / camera.zoom);
  /** @type {(when: number, unit: number) => Point} */
  const place = (when, unit) => {
    const index = 2 * (Math.min(when, ticks) * units + unit);
    const [x, y] = centerOf(board, cells[index], cells[index + 1]);
    return [x + offset, y + offset];
  };
  /** @type {(center: Point, reach: number) => void} */
  const circle = (center, reach) => {
    pen.beginPath();
    pen.arc(...center, reach, 0, 2 * Math.PI);
  };

  pen.lineWidth = radius * 0.25;
  for (let unit = 0; kind === "plan" && unit < units; unit++) {
    circle(place(ticks, unit), radius * 0.65);
    pen.strokeStyle = colors[unit % colors.length];
    pen.stroke();
  }
  pen.font = `700 ${radius * 1.1}px system-ui, sans-serif`;
  for (let unit = 0; unit < units; unit++) {
    const [before, after] = [place(tick, unit), place(tick + 1, unit)];
    const gone = crossesSeam(board, before, after) ? 0 : share;
    const [x, y] = before.map((first, axis) => first + gone * (after[axis] - first));
    circle([x, y], radius);
    Object.assign(pen, { strokeStyle: CREAM, fillStyle: colors[unit % colors.length] });
    pen.stroke();
    pen.fill();
    pen.fillStyle = CREAM;
    if (radius * camera.zoom >= SMALLEST_NUMBERED) pen.fillText(String(unit), x, y, 1.6 * radius);
    if (loads[tick * units + unit]) {
      circle([x + 0.7 * radius, y - 0.7 * radius], 0.45 * radius);
      Object.assign(pen, { strokeStyle: INK, fillStyle: LOAD });
      pen.stroke();
      pen.fill();
    }
  }
}
