// The wave's lesson: it spreads round by round, and is then traced back.
/** @import {Pen, WaveData} from "./types.js" */

import { camera } from "./camera.js";
import { element, inDigits, lesson } from "./dom.js";
import { pixelOf } from "./fills.js";
import { cellSize, center } from "./grid.js";
import { addGroundToLegend, drawRoute, outlineCells, setFont, stroke } from "./pen.js";
import { startPlayer } from "./player.js";
import { listenToPointers } from "./pointer.js";
import { Panel, redraw, showPanels } from "./view.js";

// Screen pixels.
const SMALLEST_NUMBERED = 15;

/** @type {WaveData} */
const { labels, shades, stages, trace } = lesson;
const shadePixels = shades.map(pixelOf);
let step = 0;

const isNumbered = (/** @type {number} */ cell) =>
  labels[cell] >= 0 && labels[cell] <= stages[step].round;

function colorRounds(/** @type {Uint32Array} */ colors) {
  for (let cell = 0; cell < labels.length; cell++) {
    if (isNumbered(cell)) colors[cell] = shadePixels[labels[cell]];
  }
}

/** Ring the cells that this stage has numbered. */
function drawNewest(/** @type {Pen} */ pen) {
  const { round, traced } = stages[step];
  if (traced > 0 || stages[step - 1]?.round === round) return;
  const newest = camera.cells.filter((cell) => labels[cell] === round);
  outlineCells(pen, newest, 0.86);
  stroke(pen, "#d9770a", Math.max(cellSize * 0.07, 1 / camera.zoom));
}

function markRounds(/** @type {Pen} */ pen) {
  const traced = trace.slice(0, stages[step].traced);
  const numbered = camera.cellPixels >= SMALLEST_NUMBERED ? camera.cells.filter(isNumbered) : [];
  const isTraced = new Set(numbered.length ? traced : []);
  const beads = numbered.filter((cell) => isTraced.has(cell));
  drawNewest(pen);
  drawRoute(pen, traced, camera.zoom, beads);
  const size = cellSize * (shades.length > 100 ? 0.36 : 0.44);
  for (const isBold of [false, true]) {
    setFont(pen, size, isBold ? 700 : 400);
    for (const cell of numbered.filter((each) => isTraced.has(each) === isBold)) {
      const [x, y] = center(cell);
      pen.fillText(String(labels[cell]), x, y + size * 0.05, cellSize * 0.66);
    }
  }
}

function currentRule() {
  if (stages[step].traced > 0) return "rule-trace";
  if (step === 0) return "rule-start";
  const isLastRound = step === stages.length - 1 || stages[step + 1].traced > 0;
  return isLastRound ? "rule-stop" : "rule-spread";
}

function showStage(/** @type {number} */ number) {
  step = number;
  element("caption").textContent = stages[step].caption;
  element("detail").textContent = stages[step].detail;
  for (const rule of element("rules").children) {
    rule.ariaCurrent = rule.id === currentRule() ? "step" : "false";
  }
  redraw();
}

new Panel("The wave on the map", {
  color: colorRounds,
  mark: markRounds,
  describe: (cell) => (isNumbered(cell) ? `number ${inDigits(labels[cell])}` : "no number"),
});
addGroundToLegend();
const stageCount = (/** @type {number} */ number) =>
  `${inDigits(number + 1)} of ${inDigits(stages.length)}`;
startPlayer(stages.length - 1, stageCount, showStage);
showPanels();
listenToPointers();
