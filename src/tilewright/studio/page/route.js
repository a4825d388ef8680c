// The Route panel: the trip's ends and movement, and the wave's player.
/** @import {Point} from "./types.js" */

import { on, send } from "./connection.js";
import { button, element, form, inWords, input, offer, onSubmit, select } from "./dom.js";
import { handleRadius, redraw, scene } from "./stage.js";

// Playing takes about this long, within these bounds for one round.
const PLAY_MS = 8000;
const ROUND_MS = { least: 20, most: 300 };
const GRAB_REACH = 1.6;

let hasBegun = false;
/** @type {"start" | "goal"} */
let dragged = "goal";
let timer = 0;
// A lost connection forgets the ends, and the page puts them back.
/** @type {{start: Point, goal: Point} | null} */
let lostEnds = null;

const lastRound = () =>
  scene.trip ? scene.trip.rounds + Math.max(scene.trip.route.length - 1, 0) : 0;

function ask(ends = {}) {
  if (!form("trip").checkValidity()) return;
  const [shown, movement, diagonals] = ["shown", "movement", "diagonals"].map(
    (id) => select(id).value,
  );
  element("wave").hidden = shown !== "wave";
  element("points-name").textContent = shown === "sight" ? "Radius" : "Points a turn";
  send("trip", {
    shown: hasBegun ? shown : "nothing",
    movement,
    diagonals,
    points: input("points").valueAsNumber,
    ...ends,
  });
}

function pause() {
  clearInterval(timer);
  timer = 0;
  button("wave-play").textContent = "Play";
}

/** @param {number} round */
function showRound(round) {
  const [last, rounds] = [lastRound(), scene.trip?.rounds ?? 0];
  const shown = Math.min(Math.max(round, 0), last);
  scene.round = shown === last ? Infinity : shown;
  Object.assign(input("wave-slider"), { max: last, value: shown });
  element("wave-round").textContent =
    shown > rounds ? `Step back ${shown - rounds}` : `Round ${shown} of ${rounds}`;
  if (shown === last) pause();
  redraw();
}

/** @param {number} step */
function stepWave(step) {
  pause();
  showRound(input("wave-slider").valueAsNumber + step);
}

function play() {
  if (timer) return pause();
  if (scene.round === Infinity) showRound(0);
  const delay = Math.min(Math.max(PLAY_MS / lastRound(), ROUND_MS.least), ROUND_MS.most);
  timer = setInterval(() => showRound(scene.round + 1), delay);
  button("wave-play").textContent = "Pause";
}

on("hello", ({ movements }) => {
  offer(
    select("movement"),
    movements.map((name) => new Option(inWords(name), name)),
  );
  lostEnds = scene.trip && { start: scene.trip.start, goal: scene.trip.goal };
});
on("board", ({ outline }) => {
  element("diagonals-row").hidden = outline.length === 6;
  ask(lostEnds ?? {});
  lostEnds = null;
});
on("trip", ({ words }) => {
  element("trip-words").textContent = words;
  showRound(scene.round);
});
form("trip").addEventListener("change", () => ask());
onSubmit("trip", ask);
button("wave-play").onclick = play;
button("wave-back").onclick = () => stepWave(-1);
button("wave-next").onclick = () => stepWave(1);
input("wave-slider").oninput = () => stepWave(0);

/** @type {import("./main.js").Mode} */
export const routeMode = {
  enter() {
    hasBegun = true;
    ask();
  },
  tool: {
    begin([x, y]) {
      const { trip } = scene;
      if (!trip) return false;
      const [toStart, toGoal] = [trip.start, trip.goal].map((end) =>
        Math.hypot(end[0] - x, end[1] - y),
      );
      dragged = toStart < toGoal ? "start" : "goal";
      return Math.min(toStart, toGoal) < GRAB_REACH * handleRadius();
    },
    move: (point) => send("trip", { [dragged]: point }),
    click: (point, withShift) =>
      send("trip", { [withShift || scene.trip?.shown === "sight" ? "start" : "goal"]: point }),
  },
};
