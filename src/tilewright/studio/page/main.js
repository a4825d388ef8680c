// Puts the page together: the modes, the top bar and the connection.

import { camera } from "./camera.js";
import { connect, on, send } from "./connection.js";
import {
  all,
  button,
  canvas,
  clearNotices,
  element,
  inWords,
  notify,
  offer,
  select,
} from "./dom.js";
import { exploreMode } from "./explore.js";
import { generateMode } from "./generate.js";
import { listen } from "./gestures.js";
import { hover, inspectMode } from "./inspect.js";
import "./map_forms.js";
import "./opening.js";
import { paintMode } from "./paint.js";
import "./player.js";
import "./problems.js";
import { routeMode } from "./route.js";
import "./saving.js";
import { setUpShortcuts } from "./shortcuts.js";
import { look, redraw, scene } from "./stage.js";
import { IS_PLAYERS_WINDOW, tableMode } from "./table.js";

/** @typedef {{tool: import("./gestures.js").Tool, enter?: () => void, leave?: () => void}} Mode */

const ZOOM_STEP = 1.5;
/** @type {Record<string, string>} */
const STYLE_NAMES = { tiles: "The file's art", tileset: "Your tiles" };
/** @type {Record<string, Mode>} */
const MODES = {
  generate: generateMode,
  paint: paintMode,
  inspect: inspectMode,
  route: routeMode,
  explore: exploreMode,
  table: tableMode,
  players: { tool: {} },
};

let journalError = "";

/** @param {string} mode */
function enter(mode) {
  const left = MODES[scene.mode];
  if (left === MODES[mode]) return;
  Object.assign(scene, { mode, tool: "", brushRadius: 0 });
  left?.leave?.();
  for (const tab of all("[data-mode]")) {
    tab.ariaSelected = String(tab.dataset.mode === mode);
    element(`${tab.dataset.mode}-panel`).hidden = tab.dataset.mode !== mode;
  }
  canvas.classList.toggle("can-pan", !MODES[mode].tool.begin && !MODES[mode].tool.click);
  MODES[mode].enter?.();
  look();
}

on("hello", ({ greeting }) => greeting && notify(greeting));
on("saving", ({ name }) => notify(`Saving ${name}…`));
on("done", ({ words }) => {
  clearNotices();
  notify(words);
});
// A refusal is about the last attempt.
canvas.addEventListener("pointerdown", () =>
  all(".notice.is-error").forEach((each) => each.remove()),
);
on("error", ({ words }) => notify(words, true));
on("board", ({ styles }) => {
  offer(select("style"), [
    new Option("Usual style", ""),
    ...styles.map((name) => new Option(STYLE_NAMES[name] ?? inWords(name), name)),
  ]);
});
on("state", (state) => {
  const name = state.name || "Untitled";
  element("name").textContent = state.isUnsaved ? `Not saved: ${name}` : name;
  document.title = `${state.isUnsaved ? "• " : ""}${name} · Tilewright`;
  button("undo").disabled = !state.canUndo;
  button("redo").disabled = !state.canRedo;
  if (state.journalError && state.journalError !== journalError) notify(state.journalError, true);
  journalError = state.journalError;
});

for (const tab of all("[data-mode]")) tab.onclick = () => enter(tab.dataset.mode ?? "");
button("undo").onclick = () => send("undo");
button("redo").onclick = () => send("redo");
select("style").addEventListener("change", look);
button("zoom-in").onclick = () => camera.glideTo(camera.middle, camera.zoom * ZOOM_STEP);
button("zoom-out").onclick = () => camera.glideTo(camera.middle, camera.zoom / ZOOM_STEP);
button("fit").onclick = () => camera.fit();
button("grid").onclick = () => {
  scene.showsGrid = !scene.showsGrid;
  button("grid").ariaPressed = String(scene.showsGrid);
  redraw();
};

if (IS_PLAYERS_WINDOW) {
  listen(
    () => ({}),
    () => {},
  );
  enter("players");
} else {
  // Escape ends a drag before it does anything else, so the map listens first.
  listen(() => MODES[scene.mode].tool, hover);
  setUpShortcuts();
  enter("generate");
}
connect();
