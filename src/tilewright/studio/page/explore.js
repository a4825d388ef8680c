// The Explore panel. The server decides each move.

import { camera } from "./camera.js";
import { on, send } from "./connection.js";
import { all, button, element } from "./dom.js";
import { scene } from "./stage.js";

// The camera comes at least this near, and follows when the token leaves this share of the view.
const SMALLEST_CELL = 36;
const FREE_SHARE = 0.25;

const begin = (restarts = false) => send("explore", { is_on: true, restarts });

on("token", ({ token }) => {
  element("token-words").textContent = token?.words ?? "";
  if (!token || !scene.board) return;
  const keys = token.keys.length > 0 ? ` Keys: ${token.keys.join(", ")}.` : "";
  element("token-facts").textContent = `Steps: ${token.steps}.${keys}`;
  const [[left, top, right, bottom], [x, y], [middleX, middleY]] = [
    camera.box,
    token.center,
    camera.middle,
  ];
  const hasStrayed =
    Math.abs(x - middleX) > FREE_SHARE * (right - left) ||
    Math.abs(y - middleY) > FREE_SHARE * (bottom - top);
  if (token.steps === 0)
    camera.glideTo(token.center, Math.max(camera.zoom, SMALLEST_CELL / scene.board.cellSize));
  else if (hasStrayed) camera.glideTo(token.center);
});
on("map", () => scene.mode === "explore" && begin());
for (const arrow of all("[data-heading]"))
  arrow.onclick = () => send("walk", { heading: arrow.dataset.heading });
button("restart").onclick = () => begin(true);

/** @type {import("./main.js").Mode} */
export const exploreMode = {
  tool: {},
  enter() {
    scene.overlay = null;
    begin();
  },
  leave: () => send("explore", { is_on: false }),
};
