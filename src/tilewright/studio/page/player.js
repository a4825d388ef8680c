// Plays a wave round by round, or many units tick by tick.

import { on } from "./connection.js";
import { button, element, input } from "./dom.js";
import { redraw, scene } from "./stage.js";

// Playing takes about this long, within these bounds for one round and for one tick.
const PLAY_MS = 8000;
const ROUND_MS = { least: 20, most: 300 };
const TICK_MS = { least: 70, most: 300 };

let request = 0;

function lastMoment() {
  if (scene.moves) return scene.moves.ticks;
  return scene.trip ? scene.trip.rounds + Math.max(scene.trip.route.length - 1, 0) : 0;
}

/** @param {number} moment */
function caption(moment) {
  const { moves, trip } = scene;
  if (moves) {
    const done = moves.doneAt.filter((tick) => tick <= moment).length;
    return `Tick ${moment} of ${moves.ticks}: ${done} ${moves.kind === "plan" ? "home" : "delivered"}`;
  }
  const rounds = trip?.rounds ?? 0;
  return moment > rounds ? `Step back ${moment - rounds}` : `Round ${moment} of ${rounds}`;
}

function pause() {
  cancelAnimationFrame(request);
  request = 0;
  button("player-play").textContent = "Play";
}

/** @param {number} moment */
function show(moment) {
  const last = lastMoment();
  const shown = Math.min(Math.max(moment, 0), last);
  scene.moment = shown === last ? Infinity : shown;
  Object.assign(input("player-slider"), { max: last, value: Math.floor(shown) });
  element("player-moment").textContent = caption(Math.floor(shown));
  if (shown === last) pause();
  redraw();
}

/** @param {number} change */
function step(change) {
  pause();
  show(input("player-slider").valueAsNumber + change);
}

function play() {
  if (request) return step(0);
  if (scene.moment === Infinity) show(0);
  const { least, most } = scene.moves ? TICK_MS : ROUND_MS;
  const pace = Math.min(Math.max(PLAY_MS / lastMoment(), least), most);
  const began = performance.now() - scene.moment * pace;
  const advance = () => {
    request = requestAnimationFrame(advance);
    show((performance.now() - began) / pace);
  };
  button("player-play").textContent = "Pause";
  advance();
}

on("trip", ({ shown }) => {
  element("player").hidden = !["wave", "plan", "gathering"].includes(shown);
  if (!scene.moves) show(scene.moment);
});
on("moves", (moves) => {
  const isNewKind = moves.kind !== scene.moves?.kind;
  scene.moves = moves.units ? moves : null;
  // Units wait at their starts until they are played, where a wave is shown whole.
  if (isNewKind) pause();
  show(isNewKind ? (scene.moves ? 0 : Infinity) : scene.moment);
});
button("player-play").onclick = play;
button("player-back").onclick = () => step(-1);
button("player-next").onclick = () => step(1);
input("player-slider").oninput = () => step(0);
