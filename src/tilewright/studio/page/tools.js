// The table of the tools in editor/tools.py, their buttons, and strokes with them.
/** @import {Board, Point} from "./types.js" */
/** @import {Tool} from "./gestures.js" */

import { camera } from "./camera.js";
import { send } from "./connection.js";
import { make } from "./dom.js";
import {
  ACCENT,
  CREAM,
  INK,
  addLoop,
  boxAround,
  cellNear,
  centerOf,
  strokeRimmed,
} from "./shapes.js";
import { marks, redraw, scene } from "./stage.js";

/**
 * A `click` sends one point, and a `drag` every piece of the way. The others show a draft of that
 * shape, and send their two ends when the pointer is released. `uses` are the controls shown.
 * `icon` is an SVG path on 24 × 24.
 * @typedef {"click" | "drag" | "line" | "box" | "ellipse"} Gesture
 * @typedef {{label: string, key: string, gesture: Gesture, uses: string, hint: string, icon: string}} ToolRow
 */

/** @type {Record<string, ToolRow>} */
export const PAINT_TOOLS = {
  select: {
    label: "Select",
    key: "v",
    gesture: "box",
    uses: "paste",
    icon: "M6 3l13 9-6 1 3 6-3 1.5-3-6-4 4z",
    hint: "Click a room, a thing or a named region, or drag a box. Drag what is selected to move it.",
  },
  brush: {
    label: "Brush",
    key: "b",
    gesture: "drag",
    uses: "terrain tiles size rough",
    icon: "M20 3l-10 9 2 2 9-10zM9 13c-4 0-3 5-6 7 5 1 9-1 8-5z",
    hint: "Drag to paint. One stroke is one undo step.",
  },
  fill: {
    label: "Fill",
    key: "f",
    gesture: "click",
    uses: "terrain tiles",
    icon: "M10 3l8 9-7 7-8-8 7-6M4 12h13M20 15c-3 4 0 6 0 6s3-2 0-6",
    hint: "Click to fill all connected ground of the same kind.",
  },
  line: {
    label: "Line",
    key: "l",
    gesture: "line",
    uses: "terrain tiles size rough",
    icon: "M4 20L20 4",
    hint: "Drag from one end to the other.",
  },
  rectangle: {
    label: "Rectangle",
    key: "u",
    gesture: "box",
    uses: "terrain tiles hollow rough",
    icon: "M3 6h18v12H3z",
    hint: "Drag from corner to corner. A road or a fence runs around it.",
  },
  ellipse: {
    label: "Ellipse",
    key: "o",
    gesture: "ellipse",
    uses: "terrain tiles hollow rough",
    icon: "M3 12a9 6.5 0 1 0 18 0a9 6.5 0 1 0-18 0",
    hint: "Drag across it. A road or a fence runs around it.",
  },
  erase: {
    label: "Erase",
    key: "e",
    gesture: "drag",
    uses: "size tiles",
    icon: "M14 4l7 7-9 9H7l-4-4zM8 10l7 7M12 20h9",
    hint: "Drag to take away all that is there, down to the bare ground.",
  },
  pick: {
    label: "Pick",
    key: "i",
    gesture: "click",
    uses: "",
    icon: "M13 6l5 5M15 8l3-4 2 2-4 3M14 8L5 17l-1 3 3-1 9-9",
    hint: "The eyedropper: click the map to paint with what is there.",
  },
  marker: {
    label: "Marker",
    key: "m",
    gesture: "click",
    uses: "marker",
    icon: "M6 21V3l13 5-13 5",
    hint: "Click a cell to mark it, and again to unmark it.",
  },
  town: {
    label: "Town",
    key: "t",
    gesture: "click",
    uses: "",
    icon: "M3 20v-8l5-5 5 5v8zM13 20h8V9l-3-5-3 5v11",
    hint: "Click to found a town, or click one to name it.",
  },
  place: {
    label: "Place",
    key: "p",
    gesture: "click",
    uses: "choices",
    icon: "M12 21c-4-5-7-8-7-11a7 7 0 0 1 14 0c0 3-3 6-7 11zM10 10a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
    hint: "Choose an icon and click the map. Then give it a name and a note.",
  },
  country: {
    label: "Country",
    key: "n",
    gesture: "drag",
    uses: "country size",
    icon: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
    hint: "Drag over the land that belongs to it.",
  },
  room: {
    label: "Room",
    key: "r",
    gesture: "box",
    uses: "",
    icon: "M9 20H4V4h16v16h-5",
    hint: "Drag out a room, or drag from one to add to it. Click a corner to notch it. Select moves it and its walls.",
  },
  corridor: {
    label: "Corridor",
    key: "c",
    gesture: "line",
    uses: "",
    icon: "M3 5h12v10h6M3 10h7v10h11",
    hint: "Drag from one room or passage to another. It finds its own way.",
  },
  door: {
    label: "Door",
    key: "d",
    gesture: "click",
    uses: "choices",
    icon: "M3 21h18M6 21V3h12v18M14 12v1",
    hint: "Click near a wall or a passage. Click a door to change it or take it away.",
  },
  furniture: {
    label: "Furniture",
    key: "h",
    gesture: "box",
    uses: "choices",
    icon: "M3 9h18M5 9v10M19 9v10M5 13h14M10 9V5h4v4",
    hint: "Click to put it down, or drag for another size. Click it again to take it away.",
  },
  lock: {
    label: "Lock",
    key: "k",
    gesture: "click",
    uses: "",
    icon: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4M12 15v2",
    hint: "Click a door to lock it, and then click where its key lies. Click the door again to unlock it.",
  },
  secret: {
    label: "Secret",
    key: "s",
    gesture: "click",
    uses: "",
    icon: "M2 12c5-8 15-8 20 0-5 8-15 8-20 0M4 20L20 4",
    hint: "Click a door, room, passage, town or thing to keep it from the players, or to show it again. What they miss is purple.",
  },
};

/** @type {Record<string, ToolRow>} */
export const TABLE_TOOLS = {
  reveal: {
    label: "Reveal",
    key: "r",
    gesture: "drag",
    uses: "size",
    icon: "M2 12c5-8 15-8 20 0-5 8-15 8-20 0M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    hint: "Drag to lift the fog. The players see nothing of what is shaded.",
  },
  cover: {
    label: "Cover",
    key: "c",
    gesture: "drag",
    uses: "size",
    icon: "M7 18a4 4 0 0 1 0-8 6 6 0 0 1 11 1 3.5 3.5 0 0 1 0 7z",
    hint: "Drag to bring the fog back.",
  },
  party: {
    label: "Party",
    key: "p",
    gesture: "drag",
    uses: "sight",
    icon: "M8 7a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 21c1-9 15-9 16 0",
    hint: "Click or drag to move the party's token. What they see is revealed.",
  },
  open_door: {
    label: "Open",
    key: "o",
    gesture: "click",
    uses: "",
    icon: "M3 21h18M6 21V3h12v18M6 3l7 3v13l-7 2",
    hint: "Click a door to unlock, open or shut it, or a secret once they have found it.",
  },
};

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {Record<string, ToolRow>} tools
 * @param {(name: string) => void} choose
 */
export function toolButtons(tools, choose) {
  return Object.entries(tools).map(([name, { label, key, icon }]) => {
    const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
    picture.setAttribute("viewBox", "0 0 24 24");
    path.setAttribute("d", icon);
    picture.append(path);
    const made = make("button", { onclick: () => choose(name) }, picture, label);
    Object.assign(made.dataset, { tool: name, key });
    return made;
  });
}

/** @typedef {{path: Path2D, words?: string, at?: Point}} Draft */

/** @type {Draft | null} */
let draft = null;

/** @param {Draft | null} shown What a drag will make, and any words to show at the pointer. */
export function showDraft(shown) {
  draft = shown;
  redraw();
}

/**
 * @param {Board} board
 * @param {Gesture} gesture
 * @param {Point} from
 * @param {Point} at
 */
export function draftOf(board, gesture, from, at) {
  const [first, last, path] = [cellNear(board, from), cellNear(board, at), new Path2D()];
  const [left, top, width, height] = boxAround(board, first, last);
  const [rows, cols] = [0, 1].map((axis) => Math.abs(first[axis] - last[axis]) + 1);
  if (gesture === "line") addLoop(path, [centerOf(board, ...first), centerOf(board, ...last)]);
  else if (gesture === "box") path.rect(left, top, width, height);
  else path.ellipse(left + width / 2, top + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
  return { path, at, words: gesture === "line" ? "" : `${cols} × ${rows}` };
}

marks.push((pen) => {
  if (!draft) return;
  strokeRimmed(pen, draft.path, ACCENT, 2);
  if (!draft.words || !draft.at) return;
  const [x, y] = [draft.at[0] + 34 / camera.zoom, draft.at[1] - 16 / camera.zoom];
  pen.font = `600 ${14 / camera.zoom}px system-ui, sans-serif`;
  Object.assign(pen, { strokeStyle: INK, fillStyle: CREAM, lineWidth: 4 / camera.zoom });
  pen.strokeText(draft.words, x, y);
  pen.fillText(draft.words, x, y);
});

/**
 * Works `scene.tool`, which is one of `tools`.
 * @param {Record<string, ToolRow>} tools
 * @param {() => object} settings
 * @returns {Required<Pick<Tool, "begin" | "move" | "end" | "cancel">>}
 */
export function stroking(tools, settings) {
  /** @type {{stroke: string, tool: string, first: Point} | null} */
  let active = null;
  /** @type {(points: Point[], isLast: boolean) => void} */
  const apply = (points, isLast) =>
    send("stroke", {
      stroke: active?.stroke,
      tool: active?.tool,
      points,
      is_last: isLast,
      ...settings(),
    });
  const gesture = () => active && tools[active.tool].gesture;
  const cancel = () => {
    active = null;
    showDraft(null);
  };
  return {
    begin(point) {
      active = { stroke: crypto.randomUUID(), tool: scene.tool, first: point };
      if (gesture() === "drag") apply([point], false);
      else if (gesture() === "click") apply([point], true);
      return true;
    },
    move(point) {
      const [shape, { board }] = [gesture(), scene];
      if (shape === "drag") apply([point], false);
      else if (active && board && shape && shape !== "click")
        showDraft(draftOf(board, shape, active.first, point));
    },
    end(point) {
      if (gesture() === "drag") apply([point], true);
      else if (active && gesture() !== "click") apply([active.first, point], true);
      cancel();
    },
    cancel,
  };
}
