// The Table panel: the players' view, here or in a window of their own, and the fog.

import { camera } from "./camera.js";
import { on, send } from "./connection.js";
import { all, button, element, inWords, input, make, select } from "./dom.js";
import { look, scene } from "./stage.js";
import { TABLE_TOOLS, stroking, toolButtons } from "./tools.js";

export const IS_PLAYERS_WINDOW = new URLSearchParams(location.search).has("players");
/** @type {Record<string, string>} */
const LABELS = {
  art: "The file's own art, with any secret that is painted in it",
  trap: "Traps",
  locked_door: "Which doors are locked",
  rooms: "Rooms' numbers and names",
  notes: "Your notes",
  monster: "Monsters",
  item: "Items",
};

// The players' window follows the style and the choices of the game master's.
const channel = new BroadcastChannel("players");
let tool = "reveal";
let offered = "";
/** @type {Window | null} */
let playersWindow = null;
// The map that the window may show. Any other is held back, unless fog lies over it.
let releasedId = -1;

function holdBack() {
  scene.isHeld = IS_PLAYERS_WINDOW && releasedId !== scene.board?.id;
  element("held").hidden = !scene.isHeld;
  look();
}

function share() {
  if (!IS_PLAYERS_WINDOW)
    channel.postMessage({ style: select("style").value, shown: scene.public, releasedId });
}

/** @param {boolean} isOn */
function showPlayersView(isOn) {
  scene.forPlayers = isOn;
  button("players-view").ariaPressed = String(isOn);
  button("leave-players-view").hidden = !isOn || IS_PLAYERS_WINDOW;
  document.body.classList.toggle("for-players", isOn);
  look();
}

/** @param {string} name */
function take(name) {
  const { hint, uses } = TABLE_TOOLS[name];
  scene.tool = tool = name;
  scene.brushRadius = uses === "size" ? input("fog-size").valueAsNumber - 1 : 0;
  for (const each of all("#table-tools button"))
    each.ariaPressed = String(each.dataset.tool === name);
  element("table-hint").textContent = hint;
  element("fog-size-row").hidden = uses !== "size";
  element("party-sight-row").hidden = uses !== "sight";
  look();
}

/** @param {string} name */
function choiceFor(name) {
  const box = make("input", { type: "checkbox", value: name, checked: scene.public.has(name) });
  box.onchange = () => {
    scene.public[box.checked ? "add" : "delete"](name);
    for (const twin of all(".also-show input"))
      if (twin instanceof HTMLInputElement) twin.checked = scene.public.has(twin.value);
    share();
    look();
  };
  return make("label", { className: "check" }, box, LABELS[name] ?? inWords(name));
}

on("findings", ({ hidden }) => {
  if (JSON.stringify(hidden) === offered) return;
  offered = JSON.stringify(hidden);
  for (const list of all(".also-show .chips")) list.replaceChildren(...hidden.map(choiceFor));
});
on("map", () => {
  holdBack();
  if (IS_PLAYERS_WINDOW) return channel.postMessage("ask");
  // What was shown of one map may be a secret of the next.
  [scene.public, offered] = [new Set(), ""];
  share();
});
on("state", ({ hasFog }) => {
  button("no-fog").disabled = !hasFog;
  if (hasFog) releasedId = scene.board?.id ?? -1;
  const isWaiting =
    Boolean(playersWindow && !playersWindow.closed) && releasedId !== scene.board?.id;
  button("players-window").textContent = isWaiting
    ? "Show this map in their window"
    : "Open it in a window";
  holdBack();
});
channel.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data === "ask") share();
  else if (IS_PLAYERS_WINDOW) {
    [select("style").value, scene.public] = [data.style, data.shown];
    releasedId = Math.max(releasedId, data.releasedId);
    holdBack();
  }
};

element("table-tools").append(...toolButtons(TABLE_TOOLS, take));
select("style").addEventListener("change", share);
input("fog-size").oninput = () => take(tool);
button("players-view").onclick = () => showPlayersView(!scene.forPlayers);
button("leave-players-view").onclick = () => showPlayersView(false);
button("players-window").onclick = () => {
  releasedId = scene.board?.id ?? -1;
  button("players-window").textContent = "Open it in a window";
  playersWindow = window.open(`?players${location.hash}`, "players", "popup,width=1024,height=720");
  share();
};
button("cover-all").onclick = () => send("set_fog", { is_on: true });
button("no-fog").onclick = () => send("set_fog", { is_on: false });
if (IS_PLAYERS_WINDOW) {
  document.body.classList.add("players-window");
  showPlayersView(true);
  window.addEventListener("resize", () => camera.fit());
}

/** @type {import("./main.js").Mode} */
export const tableMode = {
  enter: () => take(tool),
  tool: stroking(TABLE_TOOLS, () => ({
    size: input("fog-size").valueAsNumber,
    ...(input("party-sight").validity.valid && { radius: input("party-sight").valueAsNumber }),
  })),
};
