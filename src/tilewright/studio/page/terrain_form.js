// The dialog that defines a terrain of the user's own, or changes one.
/** @import {Terrain} from "./types.js" */

import { on, send } from "./connection.js";
import { button, dialog, field, fillIn, form, inWords, onSubmit } from "./dom.js";
import { upload } from "./opening.js";
import { choose, chosenTerrain } from "./palette.js";
import { scene } from "./stage.js";

const PLAIN_COLOR = "#b08cc8";

const definition = form("terrain-form");
/** The terrains that there were when one was asked for, so that the new one can be chosen. @type {string[] | null} */
let before = null;

/** @param {Terrain | undefined} terrain */
function showRules(terrain) {
  fillIn(definition, {
    color: terrain?.color ?? PLAIN_COLOR,
    cost: terrain?.cost ?? 0,
    is_impassable: terrain?.cost === null,
    blocks_sight: terrain?.blocksSight ?? false,
  });
}

/** @param {Terrain | undefined} own */
function open(own) {
  const models = scene.terrains.filter(({ name, isOwn }) => !isOwn && name !== "open");
  definition.reset();
  field(definition, "like").replaceChildren(
    new Option("Nothing else", ""),
    ...models.map(({ name }) => new Option(inWords(name), name)),
  );
  fillIn(definition, { name: own?.name.replaceAll("_", " ") ?? "", like: own?.like ?? "" });
  field(definition, "name").readOnly = Boolean(own);
  showRules(own);
  dialog("terrain-dialog").showModal();
}

button("new-terrain").onclick = () => open(undefined);
button("change-terrain").onclick = () => open(chosenTerrain());
field(definition, "like").onchange = () =>
  showRules(scene.terrains.find(({ name }) => name === field(definition, "like").value));
onSubmit("terrain-form", async () => {
  const [name, like, color, cost] = ["name", "like", "color", "cost"].map((each) =>
    field(definition, each),
  );
  const file = field(definition, "picture").files?.[0];
  const picture = file ? await upload(file) : "";
  if (picture === null) return;
  before = scene.terrains.map((terrain) => terrain.name);
  send("define_terrain", {
    name: name.value,
    like: like.value,
    color: picture ? "" : color.value,
    picture,
    cost: cost.valueAsNumber || 0,
    is_impassable: field(definition, "is_impassable").checked,
    blocks_sight: field(definition, "blocks_sight").checked,
    is_new: !name.readOnly,
  });
});
on("terrains", ({ terrains }) => {
  const added = terrains.find(({ name }) => before && !before.includes(name));
  if (added) choose({ terrain: added.name });
  before = null;
});
// What was typed is still there to be corrected.
on("error", () => {
  if (before) dialog("terrain-dialog").showModal();
  before = null;
});
on("heartbeat", () => field(definition, "name").readOnly && (before = null));
