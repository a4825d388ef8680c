// Draws the map and all that lies over it, at most once a frame.
/** @import {Board, Cell, Moves, Overlay, Point, Terrain, Token, Trip} from "./types.js" */

import { camera } from "./camera.js";
import { on, send } from "./connection.js";
import { canvas, select } from "./dom.js";
import { drawNumbers, drawOverlay } from "./overlay.js";
import {
  CREAM,
  NAVY,
  RED,
  addLoop,
  cellsInView,
  centerOf,
  crossesSeam,
  drawBadge,
  isHex,
  strokeRimmed,
} from "./shapes.js";
import { beginLevel, drawTiles, forgetEarlierLevels, forgetTiles, takePixels } from "./tiles.js";
import { drawUnits } from "./units.js";

const SMALLEST_GRID = 8; // screen pixels
const SMALLEST_HANDLE = 11;
const CROSSHAIR = 7;
const DARKNESS = "#181a26";

/** What is shown. Whoever changes it calls `redraw`, or `look` if the server needs to know. */
export const scene = {
  /** @type {Board | null} */ board: null,
  /** @type {Terrain[]} */ terrains: [],
  /** @type {Trip | null} */ trip: null,
  /** @type {Overlay | null} */ overlay: null,
  /** @type {Moves | null} */ moves: null,
  /** @type {Token | null} */ token: null,
  /** @type {Cell | null} */ hovered: null,
  /** @type {Cell | null} */ selected: null,
  /** @type {{name: string, center: Point}[]} */ markers: [],
  /** Whether the tiles show only what players or a token know. */
  isPrivate: false,
  forPlayers: false,
  /** Whether the players' window is to show nothing of this map yet. */
  isHeld: false,
  /** What players are shown besides what they always see. @type {Set<string>} */
  public: new Set(),
  mode: "",
  tool: "",
  showsGrid: false,
  /** Whether the arrows were used last, so that Enter's target is marked. */
  hasCrosshair: false,
  brushRadius: 0,
  /** The round of a wave, or the tick of moves, that is shown. It may have a fraction. */
  moment: Infinity,
};

/** Panels add their own marks here. Players never see them. @type {((pen: CanvasRenderingContext2D, board: Board) => void)[]} */
export const marks = [];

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
  pen.strokeStyle = "#1b1e2b50";
  pen.lineWidth = 1 / camera.zoom;
  pen.stroke(path);
}

/**
 * @param {Board} board
 * @param {Trip} trip
 * @param {import("./overlay.js").Label[]} numbers
 */
function drawTrip(board, { route, turns, start, goals, rounds, shown }, numbers) {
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
  drawNumbers(pen, board, numbers, traced);
  const radius = handleRadius();
  if (board.cellSize * camera.zoom >= SMALLEST_GRID) {
    turns.forEach((point, turn) => drawBadge(pen, point, radius * 0.7, NAVY, String(turn + 1)));
  }
  drawBadge(pen, start, radius, NAVY, "S");
  for (const goal of goals) drawBadge(pen, goal, radius, RED, "G");
}

/** @param {Board} board */
function drawPointer(board) {
  const path = new Path2D();
  if (scene.hovered) {
    const [[x, y], radius] = [scene.hovered.center, (scene.brushRadius + 0.5) * board.cellSize];
    if (scene.brushRadius === 0) addLoop(path, board.outline, [x, y]);
    else if (isHex(board)) path.arc(x, y, radius, 0, 2 * Math.PI);
    else path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
  if (scene.hasCrosshair) {
    const arm = CROSSHAIR / camera.zoom;
    addLoop(
      path,
      [
        [-arm, 0],
        [arm, 0],
      ],
      camera.middle,
    );
    addLoop(
      path,
      [
        [0, -arm],
        [0, arm],
      ],
      camera.middle,
    );
  }
  strokeRimmed(pen, path, CREAM, 1.5, "#1b1e2b80");
}

/** @param {Board} board */
function drawForGameMaster(board) {
  const { trip, overlay } = scene;
  for (const { name, center } of scene.markers)
    drawBadge(pen, center, handleRadius() * 0.8, NAVY, [...name][0]);
  const highest = trip?.shown === "wave" ? scene.moment : Infinity;
  const numbers = overlay ? drawOverlay(pen, board, overlay, highest) : [];
  if (scene.mode !== "table") {
    if (scene.moves) drawUnits(pen, board, scene.moves, scene.moment);
    else if (trip && trip.shown !== "nothing" && !movesUnits(trip.shown))
      drawTrip(board, trip, numbers);
  }
  for (const mark of marks) mark(pen, board);
}

/** @param {Board} board */
function drawForExplorer(board) {
  const { overlay, token } = scene;
  if (!overlay || !token) return;
  drawOverlay(pen, board, overlay, Infinity);
  pen.strokeStyle = DARKNESS;
  pen.lineWidth = isHex(board) ? board.cellSize : 0.01;
  pen.strokeRect(0, 0, ...board.size);
  drawBadge(pen, token.center, handleRadius(), NAVY, "@");
}

function draw() {
  isDue = false;
  const { board, overlay, token } = scene;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) =>
    Math.round(length * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.reset();
  if (!board) return;
  const [zoom, [left, top]] = [camera.zoom * devicePixelRatio, camera.box];
  const isExploring = scene.mode === "explore";
  const forPlayers = scene.forPlayers && !isExploring;
  if (hasNewView) {
    const shown = { tool: scene.tool, for_players: forPlayers, public: [...scene.public] };
    send("view", { box: camera.box, zoom, style: select("style").value || null, ...shown });
  }
  if (scene.isHeld) return;
  pen.setTransform(zoom, 0, 0, zoom, -left * zoom, -top * zoom);
  Object.assign(pen, {
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
    lineCap: "round",
  });
  // Nothing of the map shows until its fog, and tiles without its secrets, have come.
  if (isExploring ? token && overlay?.window && scene.isPrivate : !forPlayers || scene.isPrivate)
    drawTiles(pen);
  if (scene.showsGrid) drawGrid(board);
  if (isExploring) drawForExplorer(board);
  else if (!forPlayers) drawForGameMaster(board);
  if (!isExploring) drawPointer(board);
  if (hasNewPatch) canvas.dispatchEvent(new Event("patched"));
  hasNewView = hasNewPatch = false;
}

on("board", (board) => {
  Object.assign(scene, {
    board,
    isPrivate: false,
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
  if (level.isPrivate && !scene.isPrivate) forgetTiles();
  scene.isPrivate = level.isPrivate;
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
on("markers", ({ markers }) => (scene.markers = markers));
on("terrains", ({ terrains }) => (scene.terrains = terrains));
on("trip", (trip) => (scene.trip = trip));
on("overlay", (overlay) => (scene.overlay = overlay));
on("token", ({ token }) => (scene.token = token));
for (const kind of /** @type {const} */ ([
  "pixels",
  "cells",
  "markers",
  "trip",
  "overlay",
  "token",
]))
  on(kind, redraw);
camera.addEventListener("move", look);
new ResizeObserver(look).observe(canvas);
