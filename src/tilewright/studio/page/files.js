// Opening, saving and exporting, with the questions that they raise.
/** @import {Field} from "./types.js" */

import { address, on, send } from "./connection.js";
import {
  all,
  button,
  dialog,
  element,
  form,
  input,
  make,
  notify,
  offer,
  onSubmit,
  select,
} from "./dom.js";
import { rowFor, valuesOf } from "./fields.js";
import { commitTyping } from "./inspect.js";

const OWN = ".twmap";
const PLAYERS_SUFFIX = "-players";
// Of files that are dropped together, the map is the first with one of these.
const MAPS_FIRST = [/\.tm[xj]$/i, /\.json$/i, /./];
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

let currentName = "";
let asked = "";
/** @type {Map<string, Field[]>} */
let fieldsByExtension = new Map();

const formatFields = () => fieldsByExtension.get(select("save-format").value) ?? [];

/** @param {string} name */
function open(name) {
  dialog("open-dialog").close();
  form("answers").reset();
  if (input("asks").checked) ask(name, `How should ${name} be read?`, HOW_TO_ANSWER, [], true);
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
  const field = form("answers").elements.namedItem(option);
  if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) {
    const isList = option === "wall" || option === "legend";
    field.value = field.value && isList ? `${field.value},${value}` : value;
  }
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

/** @param {File[]} files */
async function upload(files) {
  /** @type {string[]} */
  const kept = [];
  for (const file of files) {
    const reply = await fetch(address("upload", { name: file.name }), {
      method: "POST",
      body: file,
    }).catch(() => null);
    if (!reply?.ok)
      return notify(
        `Cannot take ${file.name}. ${(await reply?.text()) ?? "The studio does not answer."}`,
        true,
      );
    kept.push(await reply.text());
  }
  const [name] = MAPS_FIRST.flatMap((pattern) => kept.filter((item) => pattern.test(item)));
  if (name) open(name);
}

function showOptions() {
  element("results-row").hidden = select("save-format").value === OWN;
  element("public-row").hidden = !input("for-players").checked;
}

function followFormat() {
  const rows = formatFields().flatMap((field) => [
    rowFor(field),
    make("p", { className: "hint" }, field.help),
  ]);
  element("format-options").replaceChildren(...rows);
  element("format-options").hidden = rows.length === 0;
  showOptions();
}

/** A route is the solution, so players get it only if it is ticked again. */
function followAudience() {
  const isForPlayers = input("for-players").checked;
  const name = input("save-name");
  const stem = name.value.endsWith(PLAYERS_SUFFIX)
    ? name.value.slice(0, -PLAYERS_SUFFIX.length)
    : name.value;
  if (stem === defaultStem()) name.value = isForPlayers ? stem + PLAYERS_SUFFIX : stem;
  input("with-results").checked = !isForPlayers;
  showOptions();
}

const defaultStem = () => currentName.replace(/\.[^./]*$/, "") || "map";

/**
 * @param {string} title
 * @param {string} extension
 */
function askName(title, extension) {
  element("save-title").textContent = element("save-now").textContent = title;
  select("save-format").value = extension;
  input("save-name").value = defaultStem();
  // Save is always the game master's whole map, whoever the last export was for.
  if (extension === OWN) input("for-players").checked = false;
  followFormat();
  followAudience();
  dialog("save-dialog").showModal();
  input("save-name").select();
}

on("hello", ({ folder, formats }) => {
  element("open-folder").textContent = element("save-folder").textContent = `In ${folder}`;
  fieldsByExtension = new Map(formats.map(({ extension, fields }) => [extension, fields]));
  offer(
    select("save-format"),
    formats.map(({ name, extension }) => new Option(`${extension} · ${name}`, extension)),
  );
});
on("state", ({ name }) => (currentName = name));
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
  button("confirm").onclick = () => send(request.type, request);
  dialog("confirm-dialog").showModal();
});

button("open").onclick = () => {
  commitTyping();
  send("list");
  dialog("open-dialog").showModal();
};
button("pick").onclick = () => input("picker").click();
input("picker").onchange = async () => {
  await upload([...(input("picker").files ?? [])]);
  input("picker").value = "";
};
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  upload([...(event.dataTransfer?.files ?? [])]);
});
onSubmit("answers", answer);

button("save").onclick = () => {
  commitTyping();
  if (currentName.toLowerCase().endsWith(OWN)) send("save", { name: currentName });
  else askName("Save", OWN);
};
button("export").onclick = () => {
  commitTyping();
  askName("Export", ".png");
};
input("for-players").onchange = followAudience;
select("save-format").onchange = followFormat;
onSubmit("saving", () => {
  const [stem, extension] = [input("save-name").value.trim(), select("save-format").value];
  dialog("save-dialog").close();
  send("save", {
    name: stem.endsWith(extension) ? stem : stem + extension,
    with_results: input("with-results").checked,
    for_players: input("for-players").checked,
    ...(input("for-players").checked && { public: input("public").value }),
    options: valuesOf(formatFields(), form("saving")),
  });
});
for (const closer of all("[data-close]")) closer.onclick = () => closer.closest("dialog")?.close();
