// Mouse, trackpad, touch and keys on the map: each either moves the camera or works a tool.
/** @import {Point} from "./types.js" */

import { camera } from "./camera.js";
import { canvas } from "./dom.js";
import { cellNear, centerOf, distance } from "./shapes.js";
import { redraw, scene } from "./stage.js";

/**
 * Points are in map pixels. A drag that `begin` declines pans the map instead.
 * @typedef {object} Tool
 * @property {(point: Point) => boolean} [begin]
 * @property {(point: Point) => void} [move]
 * @property {(point: Point) => void} [end]
 * @property {() => void} [cancel]
 * @property {(point: Point, withShift: boolean) => void} [click]
 * @property {() => boolean} [isFine] Whether it needs places between the middles of cells.
 */

const CLICK_SLACK = 4;
// In cells: a step of an arrow with Control, and for a tool that works on sides.
const LONG_STEP = 10;
const FINE_STEP = 0.25;
const WHEEL_ZOOM = 0.002;
const PINCH_ZOOM = 0.01;
// A wheel turns by notches at least this large, and only up and down.
const SMALLEST_NOTCH = 50;
// A second finger that lands this soon means a pinch, so the first one does not paint yet.
const TOUCH_DELAY_MS = 90;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Map<number, Point>} */
const pointers = new Map();
/** @type {{from: Point, began: number, state: "undecided" | "tool" | "pan", hasMoved: boolean} | null} */
let drag = null;
let isSpaceDown = false;

/** @returns {Point} */
const screenPoint = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
/** @type {(a: Point, b: Point) => Point} */
const between = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/**
 * @param {() => Tool} currentTool
 * @param {(point: Point | null) => void} hover
 */
export function listen(currentTool, hover) {
  function decide() {
    if (drag?.state === "undecided") {
      drag.state = currentTool().begin?.(camera.toPlan(drag.from)) ? "tool" : "pan";
    }
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus(); // which first sends what was typed in a field
    scene.hasCrosshair = false;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, screenPoint(event));
    const pans = event.button !== 0 || isSpaceDown || pointers.size > 1;
    if (drag?.state === "tool") currentTool().cancel?.();
    drag = {
      from: screenPoint(event),
      began: event.timeStamp,
      state: pans ? "pan" : "undecided",
      hasMoved: pans,
    };
    if (event.pointerType !== "touch") decide();
    hover(camera.toPlan(screenPoint(event)));
  });

  canvas.addEventListener("pointermove", (event) => {
    const [last, point] = [pointers.get(event.pointerId), screenPoint(event)];
    hover(camera.toPlan(point));
    if (!last || !drag) return;
    pointers.set(event.pointerId, point);
    drag.hasMoved ||= distance(point, drag.from) > CLICK_SLACK;
    if (event.timeStamp - drag.began > TOUCH_DELAY_MS) decide();
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const factor = distance(point, other) / (distance(last, other) || 1);
      camera.drag(between(last, other), between(point, other), factor);
    } else if (drag.state === "pan") camera.drag(last, point);
    else if (drag.state === "tool") currentTool().move?.(camera.toPlan(point));
  });

  /** @param {PointerEvent} event */
  function release(event) {
    const point = camera.toPlan(pointers.get(event.pointerId) ?? screenPoint(event));
    pointers.delete(event.pointerId);
    if (event.type === "pointerup") decide();
    if (drag?.state === "tool") currentTool().end?.(point);
    else if (drag && !drag.hasMoved && event.type === "pointerup")
      currentTool().click?.(point, event.shiftKey);
    if (pointers.size === 0) drag = null;
  }
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", () => scene.hasCrosshair || hover(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const [x, y] = screenPoint(event);
      const travel =
        event.deltaMode === WheelEvent.DOM_DELTA_PIXEL
          ? event.deltaY
          : Math.sign(event.deltaY) * 100;
      const isNotch = event.deltaX === 0 && Math.abs(travel) >= SMALLEST_NOTCH;
      if (isNotch || event.ctrlKey)
        camera.drag([x, y], [x, y], Math.exp(-travel * (isNotch ? WHEEL_ZOOM : PINCH_ZOOM)));
      else camera.drag([x, y], [x - event.deltaX, y - event.deltaY]);
      hover(camera.toPlan([x, y]));
    },
    { passive: false },
  );

  listenToKeys(currentTool, hover);
}

/**
 * The arrows move the map under its middle, which Enter clicks. With Shift they drag.
 * @param {() => Tool} currentTool
 * @param {(point: Point | null) => void} hover
 */
function listenToKeys(currentTool, hover) {
  let isDragging = false;

  /**
   * @param {Point} way
   * @param {number} cells
   */
  function step([right, down], cells) {
    const { board } = scene;
    if (!board) return;
    const [[x, y], [row, col]] = [camera.middle, cellNear(board, camera.middle)];
    const length = cells * FINE_STEP * board.cellSize;
    const next = cellNear(board, centerOf(board, row + cells * down, col + cells * right));
    const isFine = currentTool().isFine?.();
    camera.jumpTo(isFine ? [x + right * length, y + down * length] : centerOf(board, ...next));
    scene.hasCrosshair = true;
    hover(camera.middle);
  }

  function drop() {
    if (isDragging) currentTool().end?.(camera.middle);
    isDragging = false;
  }

  window.addEventListener("blur", () => {
    isSpaceDown = false;
    drop();
  });
  document.addEventListener("keyup", ({ key }) => {
    if (key === " ") isSpaceDown = false;
    else if (key === "Shift") drop();
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const [tool, isOnMap] = [currentTool(), target === canvas || target === document.body];
    const isOnButton = target instanceof HTMLButtonElement && !target.closest("dialog");
    if (event.defaultPrevented || event.altKey) return;
    if (key in ARROWS && scene.mode !== "explore" && (isOnMap || isOnButton)) {
      canvas.focus();
      if (event.shiftKey && !isDragging) {
        step([0, 0], 0);
        isDragging = Boolean(tool.begin?.(camera.middle));
      }
      step(ARROWS[key], event.ctrlKey || event.metaKey ? LONG_STEP : 1);
      if (isDragging) tool.move?.(camera.middle);
    } else if (key === "Escape" && (isDragging || drag?.state === "tool")) {
      tool.cancel?.();
      [isDragging, drag] = [false, null];
    } else if (key === " " && isOnMap) isSpaceDown = true;
    else if (key === "Enter" && isOnMap && !event.ctrlKey && !event.metaKey) {
      step([0, 0], 0);
      if (tool.begin?.(camera.middle)) tool.end?.(camera.middle);
      else tool.click?.(camera.middle, event.shiftKey);
    } else return;
    event.preventDefault();
    redraw();
  });
}
