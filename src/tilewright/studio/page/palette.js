// What the tools paint with: terrains, the user's tiles, doors, furniture, icons, markers, countries.
/** @import {Board, Terrain, TileSheet} from "./types.js" */

import { address, on, send } from "./connection.js";
import { all, element, inWords, input, make, offer, select } from "./dom.js";
import { isHex } from "./shapes.js";
import { scene } from "./stage.js";

const TILE_SHOWN = 30; // screen pixels
const MARKERS = {
  start: "Start",
  goal: "Goal",
  monster: "Monster",
  gold: "Gold",
  item: "Item",
  U: "Unit",
  Res: "Resource",
  B: "Base",
};
/** Each terrain goes under the first heading that it fits. @type {[string, (terrain: Terrain) => boolean][]} */
const GROUPS = [
  ["In your tiles", ({ hasTile }) => hasTile],
  ["Your own", ({ isOwn }) => isOwn],
  ["Roads and rivers", ({ kind }) => kind === "line"],
  ["Along sides", ({ kind }) => kind === "side"],
  [
    "Dungeon",
    ({ name, tags }) =>
      !tags.includes("country") || (["open", "water"].includes(name) && !isWorld()),
  ],
  ["Land", () => true],
];
const ORDER_IN_DUNGEONS = [
  "In your tiles",
  "Your own",
  "Dungeon",
  "Roads and rivers",
  "Along sides",
  "Land",
];
const ORDER_IN_WORLDS = [
  "In your tiles",
  "Your own",
  "Land",
  "Roads and rivers",
  "Along sides",
  "Dungeon",
];

/** A `tile` of the user's goes before the `terrain`. The others are by their tools' names. */
export const chosen = {
  terrain: "forest",
  tile: "",
  door: "door",
  furniture: "table",
  place: "ruin",
  country: "New country",
};
/** It says "change" when another is chosen. */
export const palette = new EventTarget();

let style = "";
let builtFor = "";
/** @type {{furniture: string[], icons: string[]}} */
let catalog = { furniture: [], icons: [] };
/** @type {string[]} */
let countries = [];

const isWorld = () => Boolean(scene.board && isHex(scene.board) && !scene.board.isRock);
export const chosenTerrain = () =>
  chosen.tile ? undefined : scene.terrains.find(({ name }) => name === chosen.terrain);

/** @param {string} name */
export function terrainLabel(name) {
  return name === "open" ? (isWorld() ? "Land" : "Floor") : inWords(name);
}

/** @param {Partial<typeof chosen>} choice */
export function choose(choice) {
  Object.assign(chosen, "terrain" in choice && { tile: "" }, choice);
  showChosen();
  palette.dispatchEvent(new Event("change"));
}

/**
 * @param {keyof typeof chosen} what
 * @param {string} value
 * @param {string} label
 * @param {Record<string, string>} [picture] The query for its picture.
 */
function choiceButton(what, value, label, picture) {
  const made = make("button", { value, onclick: () => choose({ [what]: value }) }, label);
  made.dataset.chooses = what;
  // The board's id is there so that the browser asks again for each map.
  const src = address("swatch", { style, map: String(scene.board?.id), ...picture });
  if (picture) made.prepend(make("img", { alt: "", loading: "lazy", src }));
  return made;
}

/**
 * @param {keyof typeof chosen} what
 * @param {Terrain} terrain
 */
function terrainButton(what, { name, version }) {
  return choiceButton(what, name, terrainLabel(name), { terrain: name, version });
}

/**
 * @param {string} heading
 * @param {HTMLElement[]} buttons
 */
function group(heading, buttons) {
  if (buttons.length === 0) return [];
  return [make("h2", {}, heading), make("div", { className: "swatches" }, ...buttons)];
}

/**
 * A tileset as its artist laid it out. A click or the arrows pick a tile.
 * @param {TileSheet} sheet
 * @param {number} index
 */
function sheetOf({ name, columns, tile_size: [width, height], gids }, index) {
  const [across, down] = [width, height].map((side) =>
    Math.round((TILE_SHOWN * side) / Math.min(width, height)),
  );
  const src = address("swatch", { sheet: String(index), map: String(scene.board?.id) });
  const image = make("img", {
    alt: "",
    src,
    width: columns * across,
    height: Math.ceil(gids.length / columns) * down,
    draggable: false,
  });
  const frame = make("span");
  const sheet = make(
    "div",
    {
      className: "sheet",
      tabIndex: 0,
      role: "application",
      ariaLabel: `The tiles of ${name}. Arrows pick one.`,
    },
    image,
    frame,
  );
  const place = () => gids.indexOf(Number(chosen.tile));
  const pick = (/** @type {number} */ at) => at in gids && choose({ tile: String(gids[at]) });
  image.onclick = ({ offsetX, offsetY }) =>
    pick(Math.floor(offsetY / down) * columns + Math.floor(offsetX / across));
  sheet.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step) return;
    event.preventDefault();
    pick(place() < 0 ? 0 : place() + step);
    frame.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  sheet.addEventListener("show", () => {
    frame.hidden = place() < 0;
    const [left, top] = [(place() % columns) * across, Math.floor(place() / columns) * down];
    Object.assign(frame.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${across}px`,
      height: `${down}px`,
    });
  });
  return [make("h2", {}, name), sheet];
}

/** @param {Board} board */
function buildTiles({ tiles }) {
  const layers = (tiles?.layers ?? []).map(([name, label]) => new Option(label, name));
  offer(select("layer"), [new Option("Automatic", ""), ...layers.reverse()]);
  const brushes = (tiles?.terrains ?? []).map(({ id, label }) =>
    choiceButton("tile", id, label, { tile: id }),
  );
  element("tile-sheets").replaceChildren(
    ...group("Terrains that join up", brushes),
    ...(tiles?.sheets ?? []).flatMap(sheetOf),
  );
}

function buildTerrains() {
  const key = JSON.stringify([style, scene.board?.id, scene.terrains]);
  if (key === builtFor || !style) return;
  builtFor = key;
  const headingOf = (/** @type {Terrain} */ terrain) =>
    GROUPS.find(([, fits]) => fits(terrain))?.[0];
  const groups = (isWorld() ? ORDER_IN_WORLDS : ORDER_IN_DUNGEONS).flatMap((heading) =>
    group(
      heading,
      scene.terrains
        .filter((each) => headingOf(each) === heading)
        .map((each) => terrainButton("terrain", each)),
    ),
  );
  element("palette").replaceChildren(...groups);
  buildChoices();
}

/** Those of the tool in hand. */
export function buildChoices() {
  const tagged = (/** @type {"door" | "furniture"} */ what, /** @type {string[]} */ tags) =>
    scene.terrains
      .filter((each) => tags.some((tag) => each.tags.includes(tag)))
      .map((each) => terrainButton(what, each));
  /** @type {Record<string, () => HTMLElement[]>} */
  const builders = {
    door: () => tagged("door", ["door"]),
    furniture: () => [
      ...tagged("furniture", ["stairs", "trap"]),
      ...[...catalog.furniture]
        .sort()
        .map((piece) => choiceButton("furniture", piece, inWords(piece), { piece })),
    ],
    place: () => catalog.icons.map((icon) => choiceButton("place", icon, inWords(icon), { icon })),
  };
  element("choices-palette").replaceChildren(...(style ? (builders[scene.tool]?.() ?? []) : []));
  showChosen();
}

function buildCountries() {
  const names = new Set([...countries, chosen.country].filter(Boolean));
  const another = make("button", {}, "+ Another");
  another.onclick = () => {
    let number = 1;
    while (names.has(`Country ${number}`)) number++;
    choose({ country: `Country ${number}` });
    input("country").select();
  };
  const known = [...names].map((name) => choiceButton("country", name, name));
  const shown = [...known, another, choiceButton("country", "", "No one's")];
  // Buttons that are replaced under the pointer would lose its click.
  const labels = (/** @type {Element[]} */ buttons) =>
    JSON.stringify(buttons.map((each) => each.textContent));
  const old = all("button", element("countries"));
  if (labels(old) !== labels(shown)) element("countries").replaceChildren(...shown);
}

function showChosen() {
  buildCountries();
  for (const each of all("[data-chooses]")) {
    const what = /** @type {keyof typeof chosen} */ (each.dataset.chooses);
    const isChosen =
      chosen[what] === each.getAttribute("value") && !(what === "terrain" && chosen.tile);
    each.ariaPressed = String(isChosen);
  }
  for (const each of all("#marker-names button"))
    each.ariaPressed = String(each.getAttribute("value") === input("marker").value);
  for (const sheet of all(".sheet")) sheet.dispatchEvent(new Event("show"));
  if (document.activeElement !== input("country")) input("country").value = chosen.country;
  element("country-row").hidden = !chosen.country;
}

/** @param {number} step */
export function chooseNext(step) {
  const swatches = all("#paint-panel .swatches button").filter((each) => each.offsetParent);
  const next = swatches.at(
    (swatches.findIndex((each) => each.ariaPressed === "true") + step) % swatches.length,
  );
  next?.click();
  next?.scrollIntoView({ block: "nearest" });
}

on("hello", (hello) => (catalog = hello));
on("map", (board) => {
  const [brush, sheet] = [board.tiles?.terrains[0]?.id, board.tiles?.sheets[0].gids[0]];
  [style, countries] = ["", []];
  buildTiles(board);
  choose({ tile: board.tiles ? (brush ?? String(sheet)) : "" });
});
on("level", ({ mapStyle, isPrivate }) => {
  if (!isPrivate) style = mapStyle;
  buildTerrains();
});
on("terrains", () => {
  if (!chosen.tile && !chosenTerrain()) choose({ terrain: "forest" });
  buildTerrains();
  palette.dispatchEvent(new Event("change"));
});
on("countries", ({ names }) => {
  countries = names;
  showChosen();
});
input("country").onchange = () => {
  const name = input("country").value.trim();
  if (name && countries.includes(chosen.country))
    send("rename_region", { attribute: "country", old: chosen.country, new: name });
  countries = countries.filter((each) => each !== chosen.country);
  input("country").value = name || chosen.country;
  choose({ country: input("country").value });
};
input("marker").oninput = showChosen;
element("marker-names").append(
  ...Object.entries(MARKERS).map(([value, label]) => {
    const onclick = () => {
      input("marker").value = value;
      showChosen();
    };
    return make("button", { value, onclick }, label);
  }),
);
