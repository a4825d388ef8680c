// The socket to the server. It reconnects by itself, and holds edits back through a short gap.
/** @import {Incoming} from "./types.js" */

import { element } from "./dom.js";

const RETRY_MS = 500;
const HEADER_BYTES = 4;
const FORBIDDEN = 403;
// These only say what the page wants to see. It says so again when it is back.
const NOT_QUEUED = new Set([
  "view",
  "hover",
  "select",
  "trip",
  "explore",
  "walk",
  "code",
  "preview",
  "cancel",
]);

/** @type {Map<string, ((message: never) => void)[]>} */
const listeners = new Map();
/** @type {string[]} */
const waiting = [];
/** @type {WebSocket | null} */
let socket = null;
// Which board the page shows. An edit that was meant for another is refused.
let boardId = 0;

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
  const text = JSON.stringify({ type, ...fields, board_id: boardId });
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
  else if (!NOT_QUEUED.has(type) && element("offline").hidden) waiting.push(text);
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
  waiting.length = 0;
  element("offline").hidden = false;
  element("offline").textContent =
    reply?.status === FORBIDDEN
      ? "This page is not the one that the studio launched. Open the address that it printed."
      : "The studio does not answer, so nothing can be edited. What you see is kept: " +
        "start it again with the same command.";
}

export function connect() {
  const opening = new WebSocket(`ws://${location.host}${address("socket")}`);
  socket = opening;
  opening.binaryType = "arraybuffer";
  opening.onopen = () => {
    element("offline").hidden = true;
    for (const text of waiting.splice(0)) opening.send(text);
  };
  opening.onmessage = (event) => {
    const message = unpack(event.data);
    if (message.type === "board") boardId = message.id;
    for (const listener of listeners.get(message.type) ?? [])
      listener(/** @type {never} */ (message));
  };
  opening.onclose = () => {
    explainLoss();
    setTimeout(connect, RETRY_MS);
  };
}
