// The race's result. It waits for the end, so that a class can predict it.

import { add, element } from "./dom.js";
import { onButton } from "./keys.js";

/** Returns the function to call with whether the race has ended. */
export function startVerdict(/** @type {string[]} */ sentences) {
  const [shown, button] = [element("sentences"), element("reveal")];
  let [hasEnded, isAskedFor] = [false, false];

  function write(/** @type {HTMLElement} */ parent) {
    for (const sentence of sentences) add(parent, "p", "", sentence);
  }

  function update() {
    const isShown = hasEnded || isAskedFor;
    button.textContent = isAskedFor && !hasEnded ? "Hide result" : "Show result";
    if (isShown === shown.hasChildNodes()) return;
    // A screen reader announces text that is added, but not always text that is uncovered.
    if (isShown) write(shown);
    else shown.replaceChildren();
    element("prompt").style.visibility = isShown ? "hidden" : "";
  }

  write(element("room"));
  onButton("reveal", ["r", "R"], () => {
    if (!hasEnded) isAskedFor = !isAskedFor;
    update();
    // On a phone it lies below the screen.
    if (hasEnded || isAskedFor) element("verdict").scrollIntoView({ block: "nearest" });
  });
  return (/** @type {boolean} */ isAtEnd) => {
    hasEnded = isAtEnd;
    update();
  };
}
