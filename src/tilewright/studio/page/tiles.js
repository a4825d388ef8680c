// The picture, as the tiles that the server has sent. The server bounds how many there are.
/** @import {Incoming} from "./types.js" */

/** @typedef {Incoming["level"] & {tiles: Map<string, {x: number, y: number, sheet: OffscreenCanvas}>}} Level */

// Earlier levels show through until the newest one covers the view.
const MOST_LEVELS = 3;

/** @type {Level[]} */
let levels = [];

export function forgetTiles() {
  levels = [];
}

/** @param {Incoming["level"]} level */
export function beginLevel(level) {
  const kept = levels.filter(({ tiles }) => tiles.size > 0).slice(1 - MOST_LEVELS);
  levels = [...kept, { ...level, tiles: new Map() }];
}

/** @param {Incoming["pixels"]} message */
export function takePixels({
  box: [left, top, right, bottom],
  payload,
  isPatch,
  isLast,
  dropped = [],
}) {
  const level = levels.at(-1);
  if (!level) return;
  const pixels = new ImageData(new Uint8ClampedArray(payload), right - left, bottom - top);
  if (isPatch) {
    for (const { x, y, sheet } of level.tiles.values()) {
      const isTouched = x < right && left < x + sheet.width && y < bottom && top < y + sheet.height;
      if (isTouched) sheet.getContext("2d")?.putImageData(pixels, left - x, top - y);
    }
    return;
  }
  const sheet = new OffscreenCanvas(pixels.width, pixels.height);
  sheet.getContext("2d")?.putImageData(pixels, 0, 0);
  level.tiles.set(`${left / level.tile},${top / level.tile}`, { x: left, y: top, sheet });
  for (const key of dropped) level.tiles.delete(key.join());
  if (isLast) levels = [level];
}

/**
 * Tiles are drawn to whole pixels of the screen, so that no seam shows between them.
 * @param {CanvasRenderingContext2D} pen
 */
export function drawTiles(pen) {
  const view = pen.getTransform();
  pen.save();
  pen.resetTransform();
  for (const { stretch, shift, tiles } of levels) {
    const toScreen = view.translate(...shift).scale(...stretch);
    for (const { x, y, sheet } of tiles.values()) {
      const [left, right] = [x, x + sheet.width].map((at) =>
        Math.round(toScreen.a * at + toScreen.e),
      );
      const [top, bottom] = [y, y + sheet.height].map((at) =>
        Math.round(toScreen.d * at + toScreen.f),
      );
      const isSeen = right > 0 && bottom > 0 && left < pen.canvas.width && top < pen.canvas.height;
      if (isSeen) pen.drawImage(sheet, left, top, right - left, bottom - top);
    }
  }
  pen.restore();
}
