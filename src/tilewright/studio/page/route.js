// The Route panel: the trip's ends and movement, and what to show.

import { on, send } from "./connection.js";
import { all, element, form, inWords, input, offer, onSubmit, select } from "./dom.js";
import { distance, isHex } from "./shapes.js";
import { handleRadius, movesUnits, scene } from "./stage.js";

const GRAB_REACH = 1.6;
const AMOUNTS = ["points", "radius", "units"];

let hasBegun = false;
let problem = "";
/** @type {"start" | "goal"} */
let dragged = "goal";

/** A field that is wrong takes the answer away, as that was for another value. */
function ask() {
  const [shown, movement, diagonals] = ["shown", "movement", "diagonals"].map(
    (id) => select(id).value,
  );
  for (const row of all("[data-for]")) row.hidden = !row.dataset.for?.split(" ").includes(shown);
  const amounts = AMOUNTS.map(input).filter((amount) => !amount.closest("label")?.hidden);
  const wrong = amounts.find((amount) => !amount.validity.valid);
  problem = wrong
    ? `Give ${wrong.step === "any" ? "a number above 0" : "a whole number from 1"}.`
    : "";
  element("trip-words").textContent ||= problem;
  element("ends-hint").hidden = movesUnits(shown);
  element("units-hint").hidden = !movesUnits(shown);
  send("trip", {
    shown: hasBegun && !wrong ? shown : "nothing",
    movement,
    diagonals,
    ...(!wrong && Object.fromEntries(amounts.map(({ id, valueAsNumber }) => [id, valueAsNumber]))),
  });
}

on("hello", ({ movements }) => {
  const presets = movements.map((name) => new Option(inWords(name), name));
  offer(select("movement"), [new Option("As usual", ""), ...presets]);
});
on("map", ({ savedMoves }) => {
  if (!savedMoves) return;
  for (const [id, value] of Object.entries(savedMoves)) Object.assign(element(id), { value });
  element("route-tab").click();
  ask();
});
on("board", (board) => {
  element("diagonals-row").hidden = isHex(board);
  ask();
});
on("trip", ({ words, legend }) => {
  element("trip-words").textContent = problem || words;
  element("legend").hidden = !legend;
  if (!legend) return;
  element("legend-low").textContent = `${legend.label} ${legend.ends[0]}`;
  element("legend-high").textContent = legend.ends[1];
  element("legend-colors").style.background = `linear-gradient(to right, ${legend.colors})`;
});
form("trip").addEventListener("input", ({ target }) => target instanceof HTMLInputElement && ask());
form("trip").addEventListener("change", ask);
onSubmit("trip", ask);

/** @type {import("./main.js").Mode} */
export const routeMode = {
  enter() {
    hasBegun = true;
    ask();
  },
  tool: {
    begin(point) {
      const { trip } = scene;
      if (!trip || movesUnits(trip.shown)) return false;
      const toGoal = Math.min(...trip.goals.map((goal) => distance(goal, point)));
      dragged = distance(trip.start, point) < toGoal ? "start" : "goal";
      return Math.min(distance(trip.start, point), toGoal) < GRAB_REACH * handleRadius();
    },
    move: (point) => send("trip", { [dragged]: point }),
    click: (point, withShift) =>
      send("trip", { [withShift || scene.trip?.goals.length === 0 ? "start" : "goal"]: point }),
  },
};
