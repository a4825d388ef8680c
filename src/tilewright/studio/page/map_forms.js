// The dialogs about the whole map: a new one, this one's title and size, and Finish.
/** @import {Field, State} from "./types.js" */

import { on, send } from "./connection.js";
import {
  all,
  button,
  clearNotices,
  commitTyping,
  dialog,
  element,
  field,
  fillIn,
  form,
  inWords,
  make,
  onSubmit,
  select,
} from "./dom.js";
import { rowFor, valuesOf } from "./fields.js";
import { isHex } from "./shapes.js";
import { scene } from "./stage.js";

const PRESETS = {
  Dungeon: { layout: "square", cols: 40, rows: 30, fill: "wall", scale: "5 feet" },
  World: { layout: "even-q", cols: 48, rows: 28, fill: "water", scale: "6 miles" },
  "Bare floor": { layout: "square", cols: 30, rows: 20, fill: "open", scale: "" },
};
/** @type {Record<string, string>} */
const FILLS = {
  wall: "Solid rock",
  water: "Sea",
  open: "Floor, or open land",
  forest: "",
  hills: "",
  sand: "",
  marsh: "",
  tundra: "",
  ice: "",
};
const LARGEST_SEED = 10_000;

const [fresh, settings, finishing] = ["new-map", "map-form", "finishing"].map(form);
/** @type {State | null} */
let state = null;
/** @type {Field[]} */
let finishFields = [];
/** Tilesets that were dropped on the page. @type {Set<string>} */
const dropped = new Set();
// The option for the tileset that the map has already. No file has this name.
const PRESENT = "/";

/** @param {HTMLFormElement} within */
const valuesIn = (within) =>
  /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(within)));

// A new map

let isShownAsRock = false;

/**
 * Bare rock is not yet known to be a dungeon, and shows no cells to aim at.
 * @param {boolean} isOn
 */
function showAsRock(isOn) {
  isShownAsRock = isOn;
  select("style").value = isOn ? "ink" : "";
  select("style").dispatchEvent(new Event("change"));
  if (scene.showsGrid !== isOn) button("grid").click();
}

/** @param {keyof typeof PRESETS} name */
function usePreset(name) {
  fillIn(fresh, PRESETS[name]);
  for (const each of all("#presets button")) each.ariaPressed = String(each.textContent === name);
}

for (const list of all(".fills"))
  list.append(
    ...Object.entries(FILLS).map(([name, label]) => new Option(label || inWords(name), name)),
  );
for (const name of /** @type {(keyof typeof PRESETS)[]} */ (Object.keys(PRESETS)))
  element("presets").append(
    make("button", { type: "button", onclick: () => usePreset(name) }, name),
  );
usePreset("Dungeon");
button("new").onclick = () => {
  commitTyping();
  fillIn(fresh, { title: "" });
  dialog("new-dialog").showModal();
};
onSubmit("new-map", () => {
  const values = valuesIn(fresh);
  clearNotices();
  send("new", { ...values, rows: Number(values.rows), cols: Number(values.cols) });
});
on("created", ({ fill }) => showAsRock(fill === "wall"));
on("map", ({ isRock }) => isShownAsRock && !isRock && showAsRock(false));

// This map

function isResized() {
  const { rows, cols } = valuesIn(settings);
  return Number(rows) !== scene.board?.rows || Number(cols) !== scene.board.cols;
}

/** @param {string[]} names */
function offerTilesets(names) {
  const [list, present] = [field(settings, "tileset"), scene.board?.tileset];
  const others = [...names, ...dropped].map(
    (name) => new Option(dropped.has(name) ? name.split("/").at(-1) : name, name),
  );
  list.replaceChildren(
    ...(present ? [new Option(`${present}, as it is now`, PRESENT)] : []),
    new Option("None", ""),
    ...others,
  );
}

button("map-settings").onclick = () => {
  const { board } = scene;
  if (!board || !state) return;
  commitTyping();
  const fill = board.isRock ? "wall" : isHex(board) ? "water" : "open";
  fillIn(settings, {
    title: state.title,
    subtitle: state.subtitle,
    scale: state.scale,
    rows: board.rows,
    cols: board.cols,
    fill,
  });
  element("resizing").hidden = true;
  offerTilesets([]);
  send("list");
  dialog("map-dialog").showModal();
};
settings.addEventListener("input", () => (element("resizing").hidden = !isResized()));
onSubmit("map-form", () => {
  const [{ title, subtitle, scale, rows, cols, anchor, fill, tileset }, { board }] = [
    valuesIn(settings),
    scene,
  ];
  if (!board) return;
  send("set_title", { title, subtitle, scale });
  const [down, across] = anchor.split(",").map(Number);
  const [top, left] = [
    Math.trunc((board.rows - Number(rows)) * down),
    Math.trunc((board.cols - Number(cols)) * across),
  ];
  if (isResized())
    send("crop", { window: [top, left, top + Number(rows), left + Number(cols)], fill });
  if (tileset !== (board.tileset ? PRESENT : "")) {
    select("style").value = "";
    send("tileset", { name: tileset });
  }
});
on("state", (latest) => (state = latest));
on("files", ({ tilesets }) => offerTilesets(tilesets));
on("no_map", ({ tileset }) => tileset && dropped.add(tileset));

// Finish

on("hello", (hello) => {
  if (finishFields.length === 0)
    element("finish-options").append(...hello.finishFields.map((each) => rowFor(each)));
  finishFields = hello.finishFields;
});
button("finish").onclick = () => {
  fillIn(finishing, { seed: Math.floor(Math.random() * LARGEST_SEED) });
  dialog("finish-dialog").showModal();
};
onSubmit("finishing", () => {
  clearNotices();
  send("finish", {
    seed: Number(valuesIn(finishing).seed),
    options: valuesOf(finishFields, finishing),
  });
});
