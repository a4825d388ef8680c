// The picture, as the tiles that the server has sent. The server bounds how many there are.
/** @import {Box, Incoming} from "./types.js" */

/** @typedef {Incoming["level"] & {tiles: Map<string, {x: number, y: number, sheet: OffscreenCanvas}>}} Level */

// Earlier levels show through until the newest one covers the view.
const MOST_LEVELS = 3;

/** @type {Level[]} */
let levels = [];
// The tiles as they last lay on the screen. Stretching them anew is most of a frame's work.
const laid = new OffscreenCanvas(1, 1);
const laidPen = /** @type {OffscreenCanvasRenderingContext2D} */ (laid.getContext("2d"));
let laidFor = "";
/** Boxes of the newest level that have changed since. @type {Box[]} */
let patches = [];

export function forgetTiles() {
  levels = [];
  laidFor = "";
}

export function forgetEarlierLevels() {
  if (levels.length > 1) laidFor = "";
  levels = levels.slice(-1);
}

/** @param {Incoming["level"]} level */
export function beginLevel(level) {
  const kept = levels.filter(({ tiles }) => tiles.size > 0).slice(1 - MOST_LEVELS);
  levels = [...kept, { ...level, tiles: new Map() }];
  laidFor = "";
}

/** @param {Incoming["pixels"]} message */
export function takePixels({ box: [left, top, right, bottom], payload, isPatch, dropped = [] }) {
  const level = levels.at(-1);
  if (!level) return;
  const pixels = new ImageData(new Uint8ClampedArray(payload), right - left, bottom - top);
  if (isPatch) {
    for (const { x, y, sheet } of level.tiles.values()) {
      const isTouched = x < right && left < x + sheet.width && y < bottom && top < y + sheet.height;
      if (isTouched) sheet.getContext("2d")?.putImageData(pixels, left - x, top - y);
    }
    patches.push([left, top, right, bottom]);
    return;
  }
  const sheet = new OffscreenCanvas(pixels.width, pixels.height);
  sheet.getContext("2d")?.putImageData(pixels, 0, 0);
  level.tiles.set(`${left / level.tile},${top / level.tile}`, { x: left, y: top, sheet });
  for (const key of dropped) level.tiles.delete(key.join());
  laidFor = "";
}

/**
 * Boxes go to whole pixels of the screen, so that no seam shows between tiles.
 * @param {DOMMatrix} view
 * @param {Level} level
 * @param {Box} box
 * @returns {Box} left, top, width and height
 */
function onScreen(view, { stretch, shift }, box) {
  const { a, d, e, f } = view.translate(...shift).scale(...stretch);
  const [left, top, right, bottom] = box.map((at, side) =>
    Math.round(side % 2 ? d * at + f : a * at + e),
  );
  return [left, top, right - left, bottom - top];
}

/**
 * @param {DOMMatrix} view
 * @param {Box} part left, top, width and height on the screen
 */
function lay(view, part) {
  laidPen.save();
  laidPen.beginPath();
  laidPen.rect(...part);
  laidPen.clip();
  laidPen.clearRect(...part);
  for (const level of levels) {
    for (const { x, y, sheet } of level.tiles.values())
      laidPen.drawImage(sheet, ...onScreen(view, level, [x, y, x + sheet.width, y + sheet.height]));
  }
  laidPen.restore();
}

/** @param {CanvasRenderingContext2D} pen */
export function drawTiles(pen) {
  const [view, { width, height }, level] = [pen.getTransform(), pen.canvas, levels.at(-1)];
  const wanted = `${view} ${width} ${height}`;
  if (wanted !== laidFor) {
    if (laid.width !== width || laid.height !== height) Object.assign(laid, { width, height });
    lay(view, [0, 0, width, height]);
  } else if (level) {
    for (const box of patches) lay(view, onScreen(view, level, box));
  }
  [laidFor, patches] = [wanted, []];
  pen.save();
  pen.resetTransform();
  if (width > 0 && height > 0) pen.drawImage(laid, 0, 0);
  pen.restore();
}
