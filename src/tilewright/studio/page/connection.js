// The socket to the server. It reconnects by itself, and then sends again what may have been lost.
/** @import {Incoming} from "./types.js" */

import { element } from "./dom.js";

const RETRY_MS = 500;
const HEADER_BYTES = 4;
const FORBIDDEN = 403;
// The server speaks every second. After a laptop's sleep a socket may seem open, and stay silent.
const TICK_MS = 1000;
const MOST_SILENT_TICKS = 4;
// These only say what the page wants to see. It says so again when it is back.
const NOT_REPEATED = new Set(["view", "hover", "preview", "preview_file"]);
const TAB = crypto.randomUUID();

/** @type {Map<string, ((message: never) => void)[]>} */
const listeners = new Map();
/** What the server has not yet acknowledged. It skips any that it has had. @type {{number: number, text: string}[]} */
let unacknowledged = [];
let lastNumber = 0;
let silentTicks = 0;
/** @type {WebSocket | null} */
let socket = null;
// Which board the page shows. An edit that was meant for another is refused.
let boardId = -1;

/**
 * @param {string} route
 * @param {Record<string, string>} query
 */
export function address(route, query = {}) {
  return `/api/${route}?${new URLSearchParams({ token: location.hash.slice(1), ...query })}`;
}

/**
 * @template {keyof Incoming} Kind
 * @param {Kind} kind
 * @param {(message: Incoming[Kind]) => void} listener
 */
export function on(kind, listener) {
  listeners.set(kind, [...(listeners.get(kind) ?? []), listener]);
}

/**
 * @param {string} type
 * @param {object} fields
 */
export function send(type, fields = {}) {
  const number = NOT_REPEATED.has(type) ? 0 : ++lastNumber;
  const text = JSON.stringify({ type, ...fields, board_id: boardId, number });
  if (number && element("offline").hidden) unacknowledged.push({ number, text });
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
}

/**
 * @param {string} type
 * @param {object} message
 */
function emit(type, message) {
  for (const listener of listeners.get(type) ?? []) listener(/** @type {never} */ (message));
}

/** @param {string | ArrayBuffer} data */
function unpack(data) {
  if (typeof data === "string") return JSON.parse(data);
  const end = HEADER_BYTES + new DataView(data).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(data.slice(HEADER_BYTES, end)));
  return { ...header, payload: data.slice(end) };
}

async function explainLoss() {
  const reply = await fetch(address("hello")).catch(() => null);
  if (socket?.readyState === WebSocket.OPEN) return;
  if (reply?.ok) return;
  unacknowledged = [];
  element("offline").hidden = false;
  element("offline").textContent =
    reply?.status === FORBIDDEN
      ? "This page is not the one that the studio launched. Open the address that it printed."
      : "The studio does not answer, so nothing can be edited. What you see is kept: " +
        "start it again with the same command.";
}

function open() {
  const opening = new WebSocket(`ws://${location.host}${address("socket", { tab: TAB })}`);
  [socket, silentTicks] = [opening, 0];
  opening.binaryType = "arraybuffer";
  opening.onopen = () => {
    element("offline").hidden = true;
    for (const { text } of unacknowledged) opening.send(text);
  };
  opening.onmessage = (event) => {
    const message = unpack(event.data);
    const isNewMap = message.type === "board" && message.id !== boardId;
    silentTicks = 0;
    if (isNewMap) boardId = message.id;
    emit(message.type, message);
    if (isNewMap) emit("map", message);
  };
  opening.onclose = () => {
    explainLoss();
    socket = null;
    setTimeout(open, RETRY_MS);
  };
}

export function connect() {
  on("heartbeat", ({ handled }) => {
    unacknowledged = unacknowledged.filter(({ number }) => number > handled);
  });
  // Ticks are counted, and not time, as a page that was busy has messages still to read.
  setInterval(() => {
    if (!socket || ++silentTicks <= MOST_SILENT_TICKS) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
    open();
  }, TICK_MS);
  open();
}
