// Draws the map and all that lies over it, at most once a frame.
/** @import {Board, Cell, Moves, Overlay, Point, Token, Trip} from "./types.js" */

import { camera } from "./camera.js";
import { on, send } from "./connection.js";
import { canvas, notify, select } from "./dom.js";
import { drawOverlay } from "./overlay.js";
import {
  CREAM,
  RED,
  addLoop,
  cellsInView,
  centerOf,
  crossesSeam,
  drawBadge,
  strokeRimmed,
} from "./shapes.js";
import { beginLevel, drawTiles, forgetEarlierLevels, forgetTiles, takePixels } from "./tiles.js";
import { drawUnits } from "./units.js";

const SMALLEST_GRID = 8; // screen pixels
const SMALLEST_HANDLE = 11;
const ACCENT = "#ffb347";
const NAVY = "#22346e";
const DARKNESS = "#181a26";

/** What is shown. Whoever changes it calls `redraw`. */
export const scene = {
  /** @type {Board | null} */ board: null,
  /** @type {Trip | null} */ trip: null,
  /** @type {Overlay | null} */ overlay: null,
  /** @type {Moves | null} */ moves: null,
  /** @type {Token | null} */ token: null,
  /** @type {Cell | null} */ hovered: null,
  /** @type {Cell | null} */ selected: null,
  /** @type {Point[][]} */ rooms: [],
  /** The corners of a room that is being dragged out. @type {[Point, Point] | null} */ draft: null,
  /** @type {{name: string, center: Point}[]} */ markers: [],
  isSourceArt: false,
  /** Whether the tiles show only what a token knows. */
  isExplored: false,
  mode: "",
  showsGrid: false,
  showsRooms: false,
  brushRadius: 0,
  /** The round of a wave, or the tick of moves, that is shown. It may have a fraction. */
  moment: Infinity,
};

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
let isDue = false;
let hasNewView = false;
let hasNewPatch = false;

export function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

/** Tell the server what is in view. */
export function look() {
  hasNewView = true;
  redraw();
}

/** @param {string} shown */
export const movesUnits = (shown) => shown === "plan" || shown === "gathering";

export function handleRadius() {
  return Math.max(SMALLEST_HANDLE / camera.zoom, 0.36 * (scene.board?.cellSize ?? 0));
}

/** @param {Board} board */
function drawGrid(board) {
  if (board.cellSize * camera.zoom < SMALLEST_GRID) return;
  const [[top, left, bottom, right], path] = [cellsInView(board), new Path2D()];
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++)
      addLoop(path, board.outline, centerOf(board, row, col));
  }
  pen.strokeStyle = "#1b1e2b70";
  pen.lineWidth = 1 / camera.zoom;
  pen.stroke(path);
}

/**
 * @param {Board} board
 * @param {Trip} trip
 */
function drawTrip(board, { route, turns, start, goal, rounds, shown }) {
  // After the wave's last round, each further one traces a step back.
  const traced =
    shown === "wave"
      ? route.slice(Math.max(route.length - 1 - (Math.floor(scene.moment) - rounds), 0))
      : route;
  const path = new Path2D();
  traced.forEach(([x, y], step) => {
    if (step === 0 || crossesSeam(board, traced[step - 1], [x, y])) path.moveTo(x, y);
    else path.lineTo(x, y);
  });
  strokeRimmed(pen, path, RED, Math.max(3, board.cellSize * camera.zoom * 0.09), CREAM);
  const radius = handleRadius();
  if (board.cellSize * camera.zoom >= SMALLEST_GRID) {
    turns.forEach((point, turn) => drawBadge(pen, point, radius * 0.7, NAVY, String(turn + 1)));
  }
  drawBadge(pen, start, radius, NAVY, "S");
  if (shown !== "sight") drawBadge(pen, goal, radius, RED, "G");
}

/** @param {Board} board */
function drawPointers(board) {
  const { hovered, selected, draft } = scene;
  const rooms = new Path2D();
  for (const outline of scene.showsRooms ? scene.rooms : []) {
    addLoop(rooms, outline);
    for (const [x, y] of outline)
      rooms.rect(x - 3 / camera.zoom, y - 3 / camera.zoom, 6 / camera.zoom, 6 / camera.zoom);
  }
  if (draft) rooms.rect(...draft[0], draft[1][0] - draft[0][0], draft[1][1] - draft[0][1]);
  strokeRimmed(pen, rooms, ACCENT, 2);
  if (selected && scene.mode === "inspect")
    strokeRimmed(pen, addLoop(new Path2D(), board.outline, selected.center), ACCENT, 3);
  if (hovered) {
    const path = addLoop(new Path2D(), board.outline, hovered.center);
    const [[x, y], radius] = [hovered.center, (scene.brushRadius + 0.5) * board.cellSize];
    if (scene.brushRadius > 0) {
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
    strokeRimmed(pen, path, CREAM, 1.5, "#1b1e2b80");
  }
}

function draw() {
  isDue = false;
  const { board, trip, overlay, token } = scene;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) =>
    Math.round(length * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.reset();
  if (!board) return;
  const [zoom, [left, top]] = [camera.zoom * devicePixelRatio, camera.box];
  if (hasNewView) send("view", { box: camera.box, zoom, style: select("style").value || null });
  pen.setTransform(zoom, 0, 0, zoom, -left * zoom, -top * zoom);
  Object.assign(pen, {
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
    lineCap: "round",
  });
  // Nothing of the map shows until its fog, and tiles without its secrets, have come.
  const isExploring = scene.mode === "explore";
  if (!isExploring || (token && overlay?.window && scene.isExplored)) drawTiles(pen);
  if (scene.showsGrid) drawGrid(board);
  for (const { name, center } of scene.isSourceArt && !isExploring ? scene.markers : [])
    drawBadge(pen, center, handleRadius() * 0.8, NAVY, [...name][0]);
  if (overlay?.window)
    drawOverlay(pen, board, overlay, trip?.shown === "wave" && !token ? scene.moment : Infinity);
  if (token) {
    pen.strokeStyle = DARKNESS;
    pen.lineWidth = board.outline.length === 6 ? board.cellSize : 0.01;
    pen.strokeRect(0, 0, ...board.size);
    drawBadge(pen, token.center, handleRadius(), NAVY, "@");
  } else {
    if (scene.moves) drawUnits(pen, board, scene.moves, scene.moment);
    else if (trip && trip.shown !== "nothing" && !movesUnits(trip.shown)) drawTrip(board, trip);
    drawPointers(board);
  }
  if (hasNewPatch) canvas.dispatchEvent(new Event("patched"));
  hasNewView = hasNewPatch = false;
}

on("board", (board) => {
  Object.assign(scene, {
    board,
    isSourceArt: false,
    trip: null,
    overlay: null,
    moves: null,
    token: null,
    hovered: null,
    selected: null,
  });
  forgetTiles();
  canvas.ariaBusy = "true";
  camera.open(board.size);
});
on("level", (level) => {
  if (scene.isSourceArt && !level.isSourceArt && !select("style").value) {
    notify(
      "The file's own tiles cannot show this edit, so its terrain is drawn. Undo brings them back.",
    );
  }
  if (level.isExplored && !scene.isExplored) forgetTiles();
  Object.assign(scene, { isSourceArt: level.isSourceArt, isExplored: level.isExplored });
  beginLevel(level);
  canvas.ariaBusy = "true";
});
on("pixels", (pixels) => {
  takePixels(pixels);
  hasNewPatch ||= Boolean(pixels.isPatch);
  if (!pixels.isPatch) canvas.ariaBusy = "true";
});
on("covered", () => {
  forgetEarlierLevels();
  canvas.ariaBusy = "false";
  redraw();
});
on("cells", (cells) => Object.assign(scene, { hovered: cells.hovered, selected: cells.selected }));
on("rooms", ({ outlines, markers }) => Object.assign(scene, { rooms: outlines, markers }));
on("trip", (trip) => (scene.trip = trip));
on("overlay", (overlay) => (scene.overlay = overlay));
on("token", ({ token }) => (scene.token = token));
for (const kind of /** @type {const} */ (["pixels", "cells", "rooms", "trip", "overlay", "token"]))
  on(kind, redraw);
camera.addEventListener("move", look);
new ResizeObserver(look).observe(canvas);
