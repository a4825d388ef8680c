// The race: a panel for each search, and every search visits one cell in each tick.
/** @import {Pen, RaceData, SearchData} from "./types.js" */

import { camera } from "./camera.js";
import { add, inDigits, lesson, map } from "./dom.js";
import { pixelOf } from "./fills.js";
import { NO_CELL, cellSize, center, stepBetween } from "./grid.js";
import {
  addGroundToLegend,
  addLineToLegend,
  addToLegend,
  drawRoute,
  fill,
  outlineCells,
  setFont,
  stroke,
} from "./pen.js";
import { startPlayer } from "./player.js";
import { listenToPointers } from "./pointer.js";
import { Replay } from "./replay.js";
import { startVerdict } from "./verdict.js";
import { Panel, cursor, redraw, showPanels } from "./view.js";

// Screen pixels of a cell, from which it has an arrow and any ring, a number, and its decimals.
const SMALLEST_RINGED = 12;
const SMALLEST_NUMBERED = 17;
const SMALLEST_WITH_DECIMALS = 34;
// Shares of a cell.
const ARROW_LENGTH = 0.17;
const NUMBER_SIZE = 0.42;
const NUMBER_ROOM = 0.64;
const ARROW_COLOR = "#27407a";
const WAY_BACK_COLOR = "white";
const NEWEST_COLOR = "#ffe14d";

/** @type {RaceData} */
const { searches, estimates, verdict, numberMeaning, visited, frontier } = lesson;

/** A color under a film of another, as "#RRGGBB". */
function tinted(/** @type {string} */ ground, { color, opacity } = visited) {
  const channels = [1, 3, 5].map((at) => {
    const [under, over] = [ground, color].map((code) => parseInt(code.slice(at, at + 2), 16));
    return Math.round(under + (over - under) * opacity);
  });
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

const visitedPixels = map.grounds.values.map((ground) => pixelOf(tinted(ground)));
const ringedPixels = map.grounds.values.map((ground) => pixelOf(tinted(ground, frontier)));
const frontierPixel = pixelOf(frontier.color);

/** @type {(pen: Pen, cells: number[]) => void} */
function drawRings(pen, cells) {
  outlineCells(pen, cells, frontier.ring);
  stroke(pen, frontier.color, cellSize * frontier.width);
}

/**
 * An arrowhead at the edge of a cell, pointing at a neighbor that lies this far away.
 * @type {(pen: Pen, cell: number, step: number[]) => void}
 */
function drawArrow(pen, cell, [across, down]) {
  const [x, y] = center(cell);
  const share = (cellSize * ARROW_LENGTH) / Math.hypot(across, down);
  const [tipX, tipY] = [x + across * 0.56, y + down * 0.56];
  const [backX, backY] = [across * share, down * share];
  pen.beginPath();
  pen.lineTo(tipX, tipY);
  pen.lineTo(tipX - backX + backY * 0.65, tipY - backY - backX * 0.65);
  pen.lineTo(tipX - backX - backY * 0.65, tipY - backY + backX * 0.65);
  fill(pen, ARROW_COLOR);
}

/** Short enough for a cell. */
function cellText(/** @type {number} */ number) {
  if (number < 1) return String(Number(number.toPrecision(2)));
  const hasRoom = number < (camera.cellPixels >= SMALLEST_WITH_DECIMALS ? 1000 : 10);
  return String(Number(number.toFixed(hasRoom ? 1 : 0)));
}

class SearchPanel {
  #search;
  #replay;
  #counts;
  #box;
  #onRoute;

  constructor(/** @type {SearchData} */ search) {
    this.#search = search;
    this.#replay = new Replay(search, estimates);
    this.#onRoute = new Set(search.route);
    this.#box = new Panel(`${search.title} on the map`, this).box;
    const heading = add(this.#box, "div", "heading");
    add(heading, "h2", "", search.title);
    this.#counts = add(heading, "span", "counts");
    this.#box.prepend(heading, add(this.#box, "p", "rule", search.rule));
  }

  show(/** @type {number} */ tick) {
    const replay = this.#replay;
    replay.seek(tick);
    this.#box.classList.toggle("ended", replay.hasEnded);
    this.#counts.textContent = replay.hasEnded
      ? this.#search.outcome
      : `${inDigits(replay.tick)} visited, ${inDigits(replay.frontierSize)} in frontier`;
  }

  color(/** @type {Uint32Array} */ colors) {
    const [replay, grounds] = [this.#replay, map.grounds.indices];
    const isRinged = camera.cellPixels >= SMALLEST_RINGED;
    for (const cell of camera.cells) {
      if (replay.isVisited(cell)) colors[cell] = visitedPixels[grounds[cell]];
      else if (replay.isReached(cell)) {
        colors[cell] = isRinged ? ringedPixels[grounds[cell]] : frontierPixel;
      }
    }
  }

  mark(/** @type {Pen} */ pen) {
    const [replay, size] = [this.#replay, camera.cellPixels];
    const reached =
      size >= SMALLEST_RINGED ? camera.cells.filter((cell) => replay.isReached(cell)) : [];
    const numbered = size >= SMALLEST_NUMBERED ? reached : [];
    if (replay.tick > 0 && !replay.hasEnded) {
      outlineCells(pen, [this.#search.visited[replay.tick - 1]], Math.max(0.86, 5 / size));
      fill(pen, NEWEST_COLOR);
    }
    drawRings(
      pen,
      reached.filter((cell) => !replay.isVisited(cell)),
    );
    for (const cell of reached) {
      const parent = replay.parent(cell);
      if (parent !== NO_CELL) drawArrow(pen, cell, stepBetween(cell, parent));
    }
    if (replay.hasEnded) {
      const beads = numbered.filter((cell) => this.#onRoute.has(cell));
      drawRoute(pen, this.#search.route, camera.zoom, beads);
    }
    if (cursor.cell !== NO_CELL && replay.isReached(cursor.cell)) {
      const way = replay.wayBack(cursor.cell);
      const onWay = new Set(numbered.length ? way : []);
      const beads = numbered.filter((cell) => onWay.has(cell));
      drawRoute(pen, way, camera.zoom, beads, WAY_BACK_COLOR);
    }
    setFont(pen, cellSize * (size >= SMALLEST_WITH_DECIMALS ? 0.32 : NUMBER_SIZE), 500);
    for (const cell of numbered) {
      const [x, y] = center(cell);
      pen.fillText(cellText(replay.priority(cell)), x, y + 1, cellSize * NUMBER_ROOM);
    }
  }

  describe(/** @type {number} */ cell) {
    const [replay, { priority }] = [this.#replay, this.#search];
    const estimate = `estimate ${inDigits(replay.estimate(cell))}`;
    if (!replay.isReached(cell)) return `not reached, ${estimate}`;
    const cost = `cost so far ${inDigits(replay.cost(cell))}`;
    if (priority === "sum") return `${cost} + ${estimate} = ${inDigits(replay.sum(cell))}`;
    const steps = priority === "steps" ? `step ${inDigits(replay.steps(cell))}, ` : "";
    return `${steps}${cost}, ${estimate}`;
  }
}

function fillLegend() {
  const floor = map.colors.floor;
  addToLegend("visited", tinted(floor));
  addToLegend("frontier", tinted(floor, frontier), (pen) => drawRings(pen, [0]));
  addToLegend("just visited", NEWEST_COLOR);
  addToLegend(numberMeaning, tinted(floor), (pen) => {
    setFont(pen, cellSize * 0.55, 500);
    pen.fillText("12", ...center(0));
  });
  addToLegend("where it came from", tinted(floor), (pen) => {
    pen.translate(...center(0));
    pen.scale(2.6, 2.6);
    pen.translate(cellSize * 0.47 - center(0)[0], -center(0)[1]);
    drawArrow(pen, 0, [-cellSize, 0]);
  });
  addLineToLegend("route", map.colors.route, map.colors.ink);
  addLineToLegend("way back", WAY_BACK_COLOR, map.colors.ink);
  addGroundToLegend();
}

const searchPanels = searches.map((search) => new SearchPanel(search));
const lastTick = Math.max(...searches.map((search) => search.visited.length));
const showVerdict = startVerdict(verdict);
fillLegend();
startPlayer(
  lastTick,
  (tick) => `Tick ${inDigits(tick)} of ${inDigits(lastTick)}`,
  (tick) => {
    for (const panel of searchPanels) panel.show(tick);
    showVerdict(tick === lastTick);
    redraw();
  },
);
showPanels();
listenToPointers();
