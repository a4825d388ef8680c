// Opening a file of the folder or a dropped one, with the questions that it raises.

import { address, on, send } from "./connection.js";
import {
  all,
  button,
  commitTyping,
  dialog,
  element,
  field,
  form,
  input,
  make,
  notify,
  onSubmit,
} from "./dom.js";

/** @type {Record<string, string>} */
const CHOICES = {
  wall: "Wall:",
  legend: "Read it as",
  range: "The map is",
  sheet: "Use the sheet",
  layout: "The layout is",
  cells: "The picture's cells:",
};

const HOW_TO_ANSWER = "Walls are symbols or colors, or a Tiled map's layers, classes or tile ids.";

let asked = "";

/** @param {string} name */
function askHowToRead(name) {
  ask(name, `How should ${name.split("/").at(-1)} be read?`, HOW_TO_ANSWER, [], true);
}

function beginOpening() {
  dialog("open-dialog").close();
  dialog("question-dialog").close();
  form("answers").reset();
}

/** @param {string} name */
function open(name) {
  beginOpening();
  if (input("asks").checked) askHowToRead(name);
  else send("open", { name });
}

function answer() {
  dialog("question-dialog").close();
  send("open", { name: asked, options: Object.fromEntries(new FormData(form("answers"))) });
}

/**
 * @param {string} option
 * @param {string} value
 */
function fillIn(option, value) {
  const [answered, isList] = [field(form("answers"), option), ["wall", "legend"].includes(option)];
  answered.value = answered.value && isList ? `${answered.value},${value}` : value;
}

/** @param {Record<string, string>} choice The value of each option in one whole answer. */
function choiceButton(choice) {
  const options = Object.entries(choice);
  const choose = () => {
    for (const [option, value] of options) fillIn(option, value);
    answer();
  };
  const words = options.map(([option, value]) => `${CHOICES[option]} ${value}`);
  return make("button", { onclick: choose }, words.join(" · "));
}

/**
 * @param {string} name
 * @param {string} title
 * @param {string} words
 * @param {Record<string, string>[]} choices
 * @param {boolean} isAnswerable
 */
function ask(name, title, words, choices, isAnswerable) {
  asked = name;
  element("question-title").textContent = title;
  element("question").textContent = words;
  element("choices").replaceChildren(...choices.map(choiceButton));
  element("answer-fields").hidden = element("answer").hidden = !isAnswerable;
  dialog("question-dialog").showModal();
}

/**
 * Returns the name by which the server knows it.
 * @param {File} file
 */
export async function upload(file) {
  const request = { method: "POST", body: file };
  const reply = await fetch(address("upload", { name: file.name }), request).catch(() => null);
  const text = (await reply?.text()) ?? "The studio does not answer.";
  if (!reply?.ok) notify(`Cannot take ${file.name}. ${text}`, true);
  return reply?.ok ? text : null;
}

/** @param {File[]} files */
async function openDropped(files) {
  const names = [];
  for (const file of files) names.push(await upload(file));
  if (names.length === 0 || names.includes(null)) return;
  beginOpening();
  send("uploaded", { names, asks: input("asks").checked });
}

on("hello", ({ folder }) => (element("open-folder").textContent = `In ${folder}`));
on("ask", ({ name }) => askHowToRead(name));
on("no_map", ({ tileset }) =>
  notify(
    tileset
      ? "That is a tileset. Drop its map next, or paint with it: choose Map, and then Your tiles."
      : "That is no map by itself. Drop the map that it belongs to.",
  ),
);
on("files", ({ names }) => {
  const choices = names.map((name) => make("button", { onclick: () => open(name) }, name));
  element("file-list").replaceChildren(
    ...(choices.length > 0 ? choices : [make("p", {}, "There are no maps here yet.")]),
  );
});
on("question", ({ name, words, isAnswerable, choices }) => {
  const title = isAnswerable ? "This file needs an answer" : "This file cannot be opened";
  ask(name, title, words, choices, isAnswerable);
});
on("confirm", ({ words, action, request }) => {
  element("confirm-words").textContent = words;
  button("confirm").textContent = action;
  button("save-first").hidden = action !== "Discard them";
  button("confirm").onclick = () => send(request.type, request);
  dialog("confirm-dialog").showModal();
});

button("save-first").onclick = () => setTimeout(() => button("save").click());
button("open").onclick = () => {
  commitTyping();
  send("list");
  dialog("open-dialog").showModal();
};
button("pick").onclick = () => input("picker").click();
input("picker").onchange = async () => {
  await openDropped([...(input("picker").files ?? [])]);
  input("picker").value = "";
};
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openDropped([...(event.dataTransfer?.files ?? [])]);
});
onSubmit("answers", answer);
for (const closer of all("[data-close]")) closer.onclick = () => closer.closest("dialog")?.close();
