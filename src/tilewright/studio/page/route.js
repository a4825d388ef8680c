// The Route panel: the trip's ends and movement, and what to show.
/** @import {Point} from "./types.js" */

import { on, send } from "./connection.js";
import { element, form, inWords, input, offer, onSubmit, select } from "./dom.js";
import { handleRadius, movesUnits, scene } from "./stage.js";

const GRAB_REACH = 1.6;
/** @type {Record<string, string>} */
const POINTS_NAMES = { sight: "Radius", plan: "Units" };

let hasBegun = false;
/** @type {"start" | "goal"} */
let dragged = "goal";
// A lost connection forgets the ends, and the page puts them back.
/** @type {{start: Point, goal: Point} | null} */
let lostEnds = null;

function ask(ends = {}) {
  if (!form("trip").checkValidity()) return;
  const [shown, movement, diagonals] = ["shown", "movement", "diagonals"].map(
    (id) => select(id).value,
  );
  element("points-name").textContent = POINTS_NAMES[shown] ?? "Points a turn";
  element("points-row").hidden = shown === "gathering";
  element("ends-hint").hidden = movesUnits(shown);
  element("units-hint").hidden = !movesUnits(shown);
  send("trip", {
    shown: hasBegun ? shown : "nothing",
    movement,
    diagonals,
    points: input("points").valueAsNumber,
    ...ends,
  });
}

on("hello", ({ movements }) => {
  offer(
    select("movement"),
    movements.map((name) => new Option(inWords(name), name)),
  );
  lostEnds = scene.trip && { start: scene.trip.start, goal: scene.trip.goal };
});
on("board", ({ outline, savedMoves }) => {
  if (savedMoves) {
    for (const [id, value] of Object.entries(savedMoves)) Object.assign(element(id), { value });
    element("route-tab").click();
  }
  element("diagonals-row").hidden = outline.length === 6;
  ask(lostEnds ?? {});
  lostEnds = null;
});
on("trip", ({ words }) => (element("trip-words").textContent = words));
form("trip").addEventListener("change", () => ask());
onSubmit("trip", ask);

/** @type {import("./main.js").Mode} */
export const routeMode = {
  enter() {
    hasBegun = true;
    ask();
  },
  tool: {
    begin([x, y]) {
      const { trip } = scene;
      if (!trip || movesUnits(trip.shown)) return false;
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
