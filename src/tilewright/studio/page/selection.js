// The Select tool, and the form of what is selected.
/** @import {Board, Point, Selection} from "./types.js" */

import { camera } from "./camera.js";
import { on, send } from "./connection.js";
import {
  all,
  button,
  canvas,
  commitTyping,
  element,
  field,
  form,
  inWords,
  onSubmit,
} from "./dom.js";
import {
  ACCENT,
  addLoop,
  boxAround,
  cellNear,
  centerOf,
  distance,
  isHex,
  outlineOf,
  spacing,
  strokeRimmed,
} from "./shapes.js";
import { marks, redraw, scene } from "./stage.js";
import { draftOf, showDraft } from "./tools.js";

const REGIONS = ["country", "sea_name", "range_name", "forest_name", "river_name"];
const PAUSE_MS = 600;
const FIELDS = [...REGIONS, "name", "variety", "rank", "icon", "note", "is_dark", "is_rough"];
// Screen pixels: a handle's side, and how near to it a press must be.
const HANDLE = 8;
const HANDLE_REACH = 12;
// A larger selection is shown by its box.
const MOST_CELLS_OUTLINED = 20_000;

const typing = { stroke: crypto.randomUUID(), timer: 0 };
const thing = form("selected-thing");
/** @type {Selection | null} */
let selection = null;
let id = 0;
let outline = new Path2D();
/** @type {{kind: "box" | "move" | "walls", from: Point, walls: number[], isNew: boolean} | null} */
let drag = null;

export function deselect() {
  if (selection) send("choose");
}

/** A corner moves the two walls that meet there, and the middle of a wall moves that one. */
function handles() {
  const corners = scene.tool === "select" ? (selection?.corners ?? []) : [];
  return corners.flatMap(([x, y], wall) => {
    const [nextX, nextY] = corners[(wall + 1) % corners.length];
    return [
      {
        point: /** @type {Point} */ ([x, y]),
        walls: [(wall + corners.length - 1) % corners.length, wall],
      },
      { point: /** @type {Point} */ ([(x + nextX) / 2, (y + nextY) / 2]), walls: [wall] },
    ];
  });
}

/**
 * @param {Board} board
 * @param {Point} from
 * @param {Point} to
 * @param {number[]} walls
 */
function withWallsMoved(board, from, to, walls) {
  const before = selection?.corners ?? [];
  const corners = before.map((corner) => /** @type {Point} */ ([...corner]));
  for (const wall of walls) {
    const ends = [wall, (wall + 1) % corners.length];
    const [[x, y], [endX, endY]] = ends.map((end) => before[end]);
    const axis = Math.abs(x - endX) > Math.abs(y - endY) ? 1 : 0;
    const step = spacing(board)[axis];
    for (const end of ends)
      corners[end][axis] = before[end][axis] + step * Math.round((to[axis] - from[axis]) / step);
  }
  return addLoop(new Path2D(), corners);
}

/** @type {import("./gestures.js").Tool} */
export const selecting = {
  begin(from) {
    const { board, hovered } = scene;
    if (!board) return false;
    const [row, col] = cellNear(board, from);
    const reach = Math.min(HANDLE_REACH / camera.zoom, board.cellSize * 0.45);
    const handle = handles().find(({ point }) => distance(point, from) < reach);
    const isInside = selection?.runs.some(
      ([at, first, end]) => at === row && first <= col && col < end,
    );
    // A marker, a place or a piece of furniture can be dragged without being selected first.
    const isNew =
      !isInside &&
      !handle &&
      Boolean(hovered?.hasThing) &&
      String(hovered?.cell) === String([row, col]);
    if (isNew) send("choose", { points: [from] });
    drag = {
      kind: handle ? "walls" : isInside || isNew ? "move" : "box",
      from,
      walls: handle?.walls ?? [],
      isNew,
    };
    return true;
  },
  move(to) {
    const { board } = scene;
    if (!board || !drag) return;
    if (drag.kind === "box") return showDraft(draftOf(board, "box", drag.from, to));
    if (drag.kind === "walls")
      return showDraft({ path: withWallsMoved(board, drag.from, to, drag.walls) });
    const [[x, y], [toX, toY]] = [drag.from, to].map((point) =>
      centerOf(board, ...cellNear(board, point)),
    );
    const path = new Path2D();
    path.addPath(outline, new DOMMatrix().translate(toX - x, toY - y));
    showDraft({ path });
  },
  end(to) {
    const { board } = scene;
    if (!board || !drag) return;
    const { kind, from, walls, isNew } = drag;
    const hasMoved = String(cellNear(board, from)) !== String(cellNear(board, to));
    if (kind === "walls" || (kind === "move" && hasMoved))
      send("move", { points: [from, to], walls });
    else if (!isNew) send("choose", { points: hasMoved ? [from, to] : [from] });
    this.cancel?.();
  },
  cancel() {
    drag = null;
    showDraft(null);
  },
};

/**
 * @param {string} name
 * @param {string | boolean | null | undefined} value It is hidden if there is none.
 * @param {boolean} isSameThing
 */
function showField(name, value, isSameThing) {
  const control = field(thing, name);
  Object.assign(control.closest("label") ?? {}, { hidden: value === undefined || value === null });
  const isBeingTyped =
    isSameThing && control === document.activeElement && control.value !== control.dataset.kept;
  if (typeof value === "boolean") control.checked = value;
  else if (!isBeingTyped) control.value = control.dataset.kept = value ?? "";
}

on("selection", (message) => {
  const [{ board }, isSameThing] = [scene, message.id === id];
  ({ id, selection } = message);
  thing.hidden = !selection;
  redraw();
  if (!selection || !board) return;
  const { kind, heading, fields, isSecret, runs, window } = selection;
  const isArea = kind === "area" || kind === "room";
  if (!isSameThing) thing.scrollIntoView({ block: "nearest" });
  element("selected-heading").textContent = heading;
  for (const name of FIELDS) showField(name, fields[name], isSameThing);
  showField("secret", isSecret, isSameThing);
  element("land-stays").hidden = !(kind === "area" && isSecret && !board.isRock);
  element("never-seen").hidden = isSecret !== null;
  for (const each of all("[data-action=turn], [data-action=mirror], [data-action=flip]"))
    each.hidden = !(isArea || (kind === "furniture" && each.dataset.action === "turn"));
  all("[data-action=reroll]")[0].hidden =
    kind !== "area" || !isHex(board) || board.isRock || Boolean(board.tiles);
  button("crop").hidden = kind !== "area";
  outline = new Path2D();
  if ((window[2] - window[0]) * (window[3] - window[1]) <= MOST_CELLS_OUTLINED)
    outline = outlineOf(board, runs);
  else outline.rect(...boxAround(board, [window[0], window[1]], [window[2] - 1, window[3] - 1]));
});
on("map", () => (selection = null));
on("state", ({ canPaste }) => (button("paste").disabled = !canPaste));
on("hello", ({ icons }) => {
  const options = icons.map((icon) => new Option(inWords(icon), icon));
  field(thing, "icon").replaceChildren(new Option("None", ""), ...options);
});
marks.push((pen) => {
  if (!selection || scene.mode !== "paint") return;
  strokeRimmed(pen, outline, ACCENT, 2);
  const [squares, side] = [new Path2D(), HANDLE / camera.zoom];
  for (const { point } of handles())
    squares.rect(point[0] - side / 2, point[1] - side / 2, side, side);
  strokeRimmed(pen, squares, ACCENT, 1);
  pen.fillStyle = ACCENT;
  pen.fill(squares);
});

/** @param {HTMLInputElement} control */
function sendField({ name, value, checked, type }) {
  clearTimeout(typing.timer);
  if (name === "secret") send("act", { action: checked ? "hide" : "show" });
  else if (name === "variety") {
    const cell = selection?.runs[0].slice(0, 2);
    send("set_attribute", { cell, name: selection?.fields.name, value: value || null });
  } else if (REGIONS.includes(name))
    send("rename_region", { attribute: name, old: selection?.fields[name], new: value });
  else {
    const given = type === "checkbox" ? checked : name === "rank" ? Number(value) : value;
    send("describe", { id, stroke: typing.stroke, [name]: given });
  }
}

thing.addEventListener("change", ({ target }) => {
  const control = /** @type {HTMLInputElement} */ (target);
  control.dataset.kept = control.value;
  sendField(control);
  typing.stroke = crypto.randomUUID();
});
// A name or a note is sent at each pause, so that it outlives a reload or a crash.
thing.addEventListener("input", ({ target }) => {
  const control = /** @type {HTMLInputElement} */ (target);
  const isWorthSending =
    control.name === "note" || (control.name === "name" && control.value.trim());
  clearTimeout(typing.timer);
  if (isWorthSending) typing.timer = window.setTimeout(() => sendField(control), PAUSE_MS);
});
window.addEventListener("beforeunload", commitTyping);
thing.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target instanceof HTMLInputElement) setTimeout(() => canvas.focus());
});
onSubmit("selected-thing", () => canvas.focus());
for (const each of all("[data-action]"))
  each.onclick = () => send("act", { action: each.dataset.action });
button("deselect").onclick = deselect;
button("crop").onclick = () => send("crop", { window: selection?.window });
