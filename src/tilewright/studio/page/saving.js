// Saving and exporting, with a preview of the file.
/** @import {Format, State} from "./types.js" */

import { on, send } from "./connection.js";
import {
  button,
  commitTyping,
  dialog,
  element,
  form,
  input,
  make,
  offer,
  onSubmit,
  select,
} from "./dom.js";
import { rowFor, valuesOf } from "./fields.js";
import { scene } from "./stage.js";

const OWN = ".twmap";
const PLAYERS_SUFFIX = "-players";

/** @type {State | null} */
let state = null;
/** @type {Format[]} */
let formats = [];
let isExport = false;
let isSaveWaiting = false;
let lastExported = ".png";

const chosen = () => formats.find(({ extension }) => extension === select("save-format").value);

/** A map with no file is named after its title. */
function defaultStem() {
  const titled = state?.title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  return state?.name.replace(/\.[^./]*$/, "") || titled || "map";
}

function request() {
  const [stem, extension] = [input("save-name").value.trim(), select("save-format").value];
  return {
    name: stem.toLowerCase().endsWith(extension) ? stem : (stem || "map") + extension,
    with_results: isExport && input("with-results").checked,
    for_players: input("for-players").checked,
    public: [...scene.public],
    under_fog: input("under-fog").checked,
    options: valuesOf(chosen()?.fields ?? [], form("saving")),
  };
}

function refresh() {
  const [isForPlayers, showsFog] = [input("for-players").checked, chosen()?.showsFog];
  const hasFog = isForPlayers && state?.hasFog;
  element("export-options").hidden = element("preview").hidden = !isExport;
  element("results-row").hidden = chosen()?.extension === OWN || scene.trip?.shown === "nothing";
  element("public-row").hidden = !isForPlayers;
  element("fog-row").hidden = !(hasFog && showsFog);
  element("fog-warning").hidden = !(hasFog && !showsFog);
  if (!isExport || !form("saving").checkValidity()) return;
  element("preview").ariaBusy = "true";
  send("preview_file", request());
}

function followFormat() {
  const rows = isExport ? (chosen()?.fields ?? []).map((field) => rowFor(field)) : [];
  element("format-options").replaceChildren(...rows);
}

/** A route is the solution, so players get it only if it is ticked again. */
function followAudience() {
  const [isForPlayers, name] = [input("for-players").checked, input("save-name")];
  if ([defaultStem(), defaultStem() + PLAYERS_SUFFIX].includes(name.value))
    name.value = defaultStem() + (isForPlayers ? PLAYERS_SUFFIX : "");
  input("with-results").checked = !isForPlayers;
}

/** @param {"Save" | "Export"} title */
function askName(title) {
  isExport = title === "Export";
  element("save-title").textContent = element("save-now").textContent = title;
  // Save offers only the formats that keep the whole map, and always the game master's.
  const offered = formats.filter(
    ({ extension }) => isExport || [OWN, state?.savesAs].includes(extension),
  );
  offer(
    select("save-format"),
    offered.map(({ name, extension }) => new Option(`${name} (${extension})`, extension)),
  );
  const wanted = isExport ? lastExported : state?.savesAs;
  select("save-format").value =
    offered.find(({ extension }) => extension === wanted)?.extension ?? OWN;
  input("save-name").value = defaultStem();
  if (!isExport) input("for-players").checked = false;
  else if (scene.forPlayers) input("for-players").checked = true;
  dialog("save-dialog").classList.toggle("has-preview", isExport);
  showPreview({});
  followFormat();
  followAudience();
  refresh();
  dialog("save-dialog").showModal();
  input("save-name").select();
}

function save() {
  isSaveWaiting = !state;
  if (state?.hasFile) send("save", { name: state.name });
  else if (state) askName("Save");
}

/** @param {import("./types.js").Incoming["file_preview"]} preview */
function showPreview({ png, text, caption, notes = [], error }) {
  const lines = [caption, ...notes].map((line) => make("p", {}, line ?? ""));
  Object.assign(
    element("preview-picture"),
    { hidden: !png },
    png && { src: `data:image/png;base64,${png}` },
  );
  Object.assign(element("preview-text"), { hidden: !text, textContent: text });
  element("preview-words").replaceChildren(
    ...lines,
    make("p", { className: "is-error" }, error ?? ""),
  );
  element("preview").ariaBusy = "false";
}

on("hello", (hello) => {
  element("save-folder").textContent = `In ${hello.folder}`;
  formats = hello.formats;
});
// A new map's state follows its pixels. Until then, the name at hand is the earlier map's.
on("board", () => (state = null));
on("state", (latest) => {
  state = latest;
  if (isSaveWaiting) save();
});
on("file_preview", showPreview);

button("save").onclick = () => {
  commitTyping();
  save();
};
button("save-as").onclick = () => {
  commitTyping();
  askName("Save");
};
button("export").onclick = () => {
  commitTyping();
  askName("Export");
};
input("for-players").onchange = followAudience;
select("save-format").onchange = followFormat;
form("saving").addEventListener(
  "change",
  ({ target }) => target !== input("save-name") && refresh(),
);
onSubmit("saving", () => {
  if (isExport) lastExported = select("save-format").value;
  send("save", { ...request(), is_export: isExport, ...(!isExport && { options: {} }) });
});
