// Steps through a lesson: the buttons, the slider, the speed, and their keys.

import { element, inDigits } from "./dom.js";
import { onButton, onKeys } from "./keys.js";

// Steps in a second. The first speed is the slowest that plays the lesson in this many seconds.
const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000];
const PLAY_SECONDS = 30;
// After a longer wait, as in a hidden tab, playing goes on from where it was.
const LONGEST_FRAME_MS = 250;

/**
 * @param {number} last The steps are numbered from 0 to this.
 * @param {(step: number) => string} countOf Where a step is, in words.
 * @param {(step: number) => void} onStep
 */
export function startPlayer(last, countOf, onStep) {
  const slider = /** @type {HTMLInputElement} */ (element("slider"));
  const speed = /** @type {HTMLSelectElement} */ (element("speed"));
  let current = 0;
  /** The request for the next frame, while it plays. */
  let playing = 0;

  function show(/** @type {number} */ step) {
    current = Math.min(Math.max(step, 0), last);
    slider.value = String(current);
    element("count").textContent = countOf(current);
    for (const id of ["first", "back"]) element(id).ariaDisabled = String(current === 0);
    for (const id of ["next", "last"]) element(id).ariaDisabled = String(current === last);
    onStep(current);
  }

  function setPlaying(/** @type {number} */ request) {
    playing = request;
    element("play").textContent = request ? "Pause" : "Play";
    // A screen reader then waits, and does not read out every step.
    document.body.ariaBusy = String(request !== 0);
  }

  function pause() {
    cancelAnimationFrame(playing);
    setPlaying(0);
  }

  function play() {
    if (current === last) show(0);
    let [position, before] = [current, performance.now()];
    function advance(/** @type {number} */ now) {
      const waited = Math.min(Math.max(now - before, 0), LONGEST_FRAME_MS);
      [position, before] = [position + (waited / 1000) * Number(speed.value), now];
      if (position >= current + 1) show(Math.floor(position));
      if (current === last) pause();
      else playing = requestAnimationFrame(advance);
    }
    setPlaying(requestAnimationFrame(advance));
  }

  function go(/** @type {number} */ step) {
    pause();
    show(step);
  }

  function changeSpeed(/** @type {number} */ by) {
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
  }

  const offered = SPEEDS.filter((each) => each <= Math.max(last / 2, 5));
  speed.append(...offered.map((each) => new Option(`${inDigits(each)} / s`, String(each))));
  speed.value = String(offered.find((each) => each * PLAY_SECONDS >= last) ?? offered.at(-1));
  slider.max = String(last);
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  element("count").style.setProperty("--letters", String(countOf(last).length));
  onButton("first", ["Home"], () => go(0));
  onButton("back", ["ArrowLeft", "PageUp"], () => go(current - 1));
  onButton("play", [" "], () => (playing ? pause() : play()));
  onButton("next", ["ArrowRight", "PageDown"], () => go(current + 1));
  onButton("last", ["End"], () => go(last));
  onKeys(["["], () => changeSpeed(-1));
  onKeys(["]"], () => changeSpeed(1));
  show(0);
}
