// The Generate panel: a form for each generator, seeds to pick from, and the same as code.
/** @import {Generator, Recipe} from "./types.js" */

import { on, send } from "./connection.js";
import {
  all,
  button,
  clearNotices,
  element,
  form,
  inWords,
  input,
  make,
  notify,
  onSubmit,
  select,
} from "./dom.js";
import { rowFor, valuesOf } from "./fields.js";

const SEEDS_SHOWN = 6;
const SIZING_FILES = ["sketch", "heightmap"];

/** @type {Generator[]} */
let generators = [];
let firstSeed = 1;
let isOpen = false;
// What the strip was last asked to show, so that it is not drawn again for nothing.
let previewed = "";

const chosen = () => generators.find(({ name }) => name === select("generator").value);

/** @param {Record<string, unknown>} values */
function buildForm(values = {}) {
  const rows = (chosen()?.fields ?? []).map((field) => rowFor(field, values[field.name]));
  element("options").replaceChildren(...rows);
  element("summary").textContent = chosen()?.summary ?? "";
}

/** @returns {Recipe} */
function recipe() {
  return {
    generator: select("generator").value,
    seed: Number(input("seed").value),
    options: valuesOf(chosen()?.fields ?? [], form("recipe")),
  };
}

/** @param {Event} event */
function onChange({ target }) {
  // The size in the form would stretch a picture. Left empty, it follows the picture's proportions.
  if (target instanceof HTMLInputElement && SIZING_FILES.includes(target.name) && target.value) {
    for (const size of all("#options [name=rows], #options [name=cols]"))
      if (size instanceof HTMLInputElement) size.value = "";
  }
  preview();
}

function generate() {
  clearNotices();
  send("generate", recipe());
  preview();
}

function seedButton() {
  const made = make("button", { type: "button" }, make("span"));
  made.onclick = () => {
    input("seed").value = made.value;
    generate();
  };
  return made;
}

function preview() {
  if (!isOpen || !chosen() || !form("recipe").checkValidity()) return;
  const request = recipe();
  const wanted = JSON.stringify([request.generator, request.options, firstSeed]);
  if (wanted !== previewed) {
    previewed = wanted;
    // The buttons stay, as the click that ends the typing in a field may be on one of them.
    all("#seeds button").forEach((seed, index) => {
      Object.assign(seed, {
        value: firstSeed + index,
        ariaLabel: `Seed ${firstSeed + index}`,
        title: "",
      });
      delete seed.dataset.problem;
      all("span", seed)[0].textContent = String(firstSeed + index);
      all("img", seed)[0]?.remove();
    });
    element("seed-problem").textContent = "";
    send("preview", { ...request, seed: firstSeed });
  }
  for (const seed of all("#seeds button"))
    seed.ariaPressed = String(seed.getAttribute("value") === String(request.seed));
}

on("hello", (hello) => {
  // Whatever was being generated has ended with the last connection.
  element("busy").hidden = true;
  previewed = "";
  if (generators.length > 0) return;
  generators = hello.generators;
  const group = (/** @type {string} */ label, /** @type {boolean} */ ofThemes) =>
    make(
      "optgroup",
      { label },
      ...generators
        .filter(({ isTheme }) => isTheme === ofThemes)
        .map(({ name }) => new Option(inWords(name), name)),
    );
  select("generator").replaceChildren(group("Generators", false), group("Themes", true));
  input("seed").value = "1";
  buildForm();
});
let hasBoard = false;
on("board", ({ recipe: made, code }) => {
  element("code").hidden = !code;
  element("command").textContent = code?.command ?? "";
  element("python").textContent = code?.python ?? "";
  // Only the first map fills the form in. Later ones would wipe what is being typed.
  if (!hasBoard && made && generators.some(({ name }) => name === made.generator)) {
    select("generator").value = made.generator;
    input("seed").value = String(made.seed);
    firstSeed = made.seed;
    buildForm(made.options);
  }
  hasBoard = true;
  preview();
});
on("thumbnail", ({ seed, png, words }) => {
  const [shown] = all(`#seeds button[value="${seed}"]`);
  if (!shown) return;
  all("img", shown)[0]?.remove();
  if (png) shown.prepend(make("img", { alt: "", src: `data:image/png;base64,${png}` }));
  if (!words) return;
  shown.title = shown.dataset.problem = words;
  element("seed-problem").textContent ||= `Seed ${seed}: ${words}`;
});
on("busy", ({ words }) => {
  element("busy").hidden = words === "";
  element("busy-words").textContent = `${words}…`;
});

element("seeds").append(...Array.from({ length: SEEDS_SHOWN }, seedButton));
select("generator").addEventListener("change", () => buildForm());
form("recipe").addEventListener("change", onChange);
onSubmit("recipe", generate);
button("cancel").onclick = () => send("cancel");
button("more-seeds").onclick = () => {
  firstSeed += SEEDS_SHOWN;
  preview();
};
for (const copier of all("[data-copy]")) {
  copier.onclick = () =>
    navigator.clipboard.writeText(element(copier.dataset.copy ?? "").textContent ?? "").then(
      () => notify("Copied."),
      () => notify("The browser did not allow copying. Select the text instead.", true),
    );
}

/** @type {import("./main.js").Mode} */
export const generateMode = {
  tool: {},
  enter() {
    isOpen = true;
    preview();
  },
  leave() {
    isOpen = false;
  },
};
