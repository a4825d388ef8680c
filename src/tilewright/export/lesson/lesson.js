
"use strict";

const element = (id) => document.getElementById(id);
const lesson = JSON.parse(element("lesson").textContent);
const { cellSize, colors, labels, stages, trace } = lesson;
const canvas = element("map");
const pen = canvas.getContext("2d");

// Screen pixels.
const RULER = 28;
const SMALLEST_LETTERED = 13;
const LARGEST_CELL = 84;
// Shares of a cell.
const BEAD_RADIUS = 0.35;
const PIN_RADIUS = 0.42;
// Playing takes about this long, within these bounds for one step.
const PLAY_MS = 25000;
const STEP_MS = { least: 30, most: 700 };

let current = 0;
let timer = null;

function center(cell) {
  const [row, col] = [Math.floor(cell / lesson.cols), cell % lesson.cols];
  const [first, , , , twoOn] = lesson.centers;
  const [x, y] = lesson.centers[2 * (row % 2) + (col % 2)];
  return [x + (col >> 1) * (twoOn[0] - first[0]), y + (row >> 1) * (twoOn[1] - first[1])];
}

function columnLetters(col) {
  const letter = String.fromCharCode(65 + (col % 26));
  return col < 26 ? letter : columnLetters(Math.floor(col / 26) - 1) + letter;
}

function path(points, [x, y], scale = 1) {
  pen.beginPath();
  for (const point of points) pen.lineTo(x + point[0] * scale, y + point[1] * scale);
}

function stroke(color, width) {
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

function fill(color) {
  pen.fillStyle = color;
  pen.fill();
}

function write(text, [x, y], size, { color = colors.ink, bold = false, room } = {}) {
  pen.font = `${bold ? 700 : 400} ${size}px system-ui, sans-serif`;
  pen.fillStyle = color;
  pen.fillText(text, x, y + size * 0.05, room);
}

/** Size the canvas to its box, and return the screen pixels in one unit of the drawing. */
function fitCanvas() {
  const box = element("view").getBoundingClientRect();
  const [width, height] = lesson.size;
  const room = [(box.width - RULER - 8) / width, (box.height - RULER - 8) / height];
  const zoom = Math.max(1e-3, Math.min(...room, LARGEST_CELL / cellSize));
  const shown = [width, height].map((length) => Math.ceil(length * zoom) + RULER + 8);
  const density = window.devicePixelRatio;
  [canvas.style.width, canvas.style.height] = shown.map((length) => `${length}px`);
  [canvas.width, canvas.height] = shown.map((length) => length * density);
  pen.setTransform(zoom * density, 0, 0, zoom * density, RULER * density, RULER * density);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = pen.lineCap = "round";
  return zoom;
}

function drawRulers(zoom) {
  const every = Math.ceil(22 / (cellSize * zoom));
  const [offset, size, color] = [-RULER / 2 / zoom, 11 / zoom, "#5c6070"];
  for (let col = 0; col < lesson.cols; col += every) {
    write(columnLetters(lesson.origin[1] + col), [center(col)[0], offset], size, { color });
  }
  for (let row = 0; row < lesson.rows; row += every) {
    write(lesson.origin[0] + row + 1, [offset, center(row * lesson.cols)[1]], size, { color });
  }
}

function drawCells(stage, zoom) {
  labels.forEach((label, cell) => {
    const isNumbered = label >= 0 && label <= stage.round;
    const color = isNumbered ? lesson.shades[label] : lesson.grounds[lesson.ground[cell]];
    path(lesson.outline, center(cell));
    pen.closePath();
    fill(color);
    if (cellSize * zoom >= SMALLEST_LETTERED) stroke("#ffffff80", 1 / zoom);
  });
  for (const { ends, cells } of lesson.fences) {
    for (const cell of cells) {
      path(ends, center(cell));
      stroke(colors.ink, cellSize * 0.13);
    }
  }
}

/** Ring the cells that this stage is about. */
function drawNewest(stage) {
  const isSpreading = stage.traced === 0 && stages[current - 1]?.round !== stage.round;
  labels.forEach((label, cell) => {
    if (!isSpreading || label !== stage.round) return;
    path(lesson.outline, center(cell), 0.86);
    pen.closePath();
    stroke("#d9770a", cellSize * 0.07);
  });
}

function drawTrace(cells, zoom, isLettered) {
  const width = Math.max(cellSize * 0.16, 2.5 / zoom);
  for (const [color, casing] of [[colors.ink, width * 0.3], [colors.route, 0]]) {
    pen.beginPath();
    cells.map(center).forEach(([x, y], step, points) => {
      const [lastX, lastY] = points[step - 1] ?? [x, y];
      const crossesSeam = Math.hypot(x - lastX, y - lastY) > 1.5 * cellSize;
      pen[crossesSeam ? "moveTo" : "lineTo"](x, y);
    });
    stroke(color, width + 2 * casing);
    for (const cell of isLettered ? cells : []) {
      pen.beginPath();
      pen.arc(...center(cell), cellSize * BEAD_RADIUS + casing, 0, 2 * Math.PI);
      fill(color);
    }
  }
}

function drawNumbers(stage, traced) {
  const size = cellSize * (lesson.shades.length > 100 ? 0.34 : 0.42);
  labels.forEach((label, cell) => {
    if (label < 0 || label > stage.round) return;
    write(label, center(cell), size, { bold: traced.has(cell), room: cellSize * 0.66 });
  });
}

function drawPins(zoom) {
  for (const { cell, label, role } of lesson.pins) {
    const isEnd = role === "start" || role === "goal";
    const radius = Math.max(cellSize * PIN_RADIUS, isEnd ? 8 / zoom : 0);
    path(lesson.badges[role], center(cell), radius);
    pen.closePath();
    fill("white");
    stroke(colors.ink, radius * 0.14);
    write(label, center(cell), radius * (label.length > 1 ? 0.72 : 1.05), { bold: true });
  }
}

function draw() {
  const [stage, zoom] = [stages[current], fitCanvas()];
  const isLettered = cellSize * zoom >= SMALLEST_LETTERED;
  const traced = trace.slice(0, stage.traced);
  drawRulers(zoom);
  drawCells(stage, zoom);
  drawNewest(stage);
  drawTrace(traced, zoom, isLettered);
  if (isLettered) drawNumbers(stage, new Set(traced));
  drawPins(zoom);
}

function ruleOf(step) {
  if (stages[step].traced > 0) return "rule-trace";
  if (step === 0) return "rule-start";
  const isLastRound = step === stages.length - 1 || stages[step + 1].traced > 0;
  return isLastRound ? "rule-stop" : "rule-spread";
}

function show(step) {
  const last = stages.length - 1;
  current = Math.min(Math.max(step, 0), last);
  element("caption").textContent = stages[current].caption;
  element("detail").textContent = stages[current].detail;
  element("count").textContent = `${current + 1} of ${stages.length}`;
  Object.assign(element("slider"), { max: last, value: current });
  for (const id of ["first", "back"]) element(id).setAttribute("aria-disabled", current === 0);
  for (const id of ["next", "last"]) element(id).setAttribute("aria-disabled", current === last);
  for (const rule of element("rules").children) {
    rule.setAttribute("aria-current", rule.id === ruleOf(current) ? "step" : "false");
  }
  draw();
  if (current === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  element("play").textContent = "Play";
}

function togglePlay() {
  if (timer !== null) return pause();
  if (current === stages.length - 1) show(0);
  const delay = Math.min(Math.max(PLAY_MS / stages.length, STEP_MS.least), STEP_MS.most);
  timer = setInterval(() => show(current + 1), delay);
  element("play").textContent = "Pause";
}

function go(step) {
  pause();
  show(step);
}

const actions = {
  first: () => go(0),
  back: () => go(current - 1),
  play: togglePlay,
  next: () => go(current + 1),
  last: () => go(stages.length),
};
const KEYS = {
  Home: "first", ArrowLeft: "back", PageUp: "back", " ": "play",
  End: "last", ArrowRight: "next", PageDown: "next",
};

for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
element("slider").addEventListener("input", (event) => go(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!(event.key in KEYS) || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});
window.addEventListener("resize", draw);
show(0);
