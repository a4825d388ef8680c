// Which part of the map is on the screen.
/** @import {Box, Point} from "./types.js" */

import { canvas } from "./dom.js";

const LARGEST_ZOOM = 6;
const FIT_SHARE = 0.96;
const LARGEST_FIT = 2;
// A map that would fit only at cells smaller than this opens on its middle instead.
const SMALLEST_OPENING_ZOOM = 0.2;
const GLIDE_MS = 140;

class Camera extends EventTarget {
  /** The point of the map that is in the middle of the screen. @type {Point} */
  middle = [0, 0];
  /** Screen pixels to each map pixel. */
  zoom = 1;
  /** @type {Point} */
  planSize = [1, 1];
  #glide = 0;

  get #fitting() {
    const [width, height] = this.planSize;
    return FIT_SHARE * Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  }

  /** @returns {Box} */
  get box() {
    return [...this.toPlan([0, 0]), ...this.toPlan([canvas.clientWidth, canvas.clientHeight])];
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toPlan([x, y]) {
    const [left, top] = [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2];
    return [this.middle[0] + left / this.zoom, this.middle[1] + top / this.zoom];
  }

  /** @param {number} zoom */
  #bounded(zoom) {
    return Math.min(Math.max(zoom, Math.min(this.#fitting, 1) / 2), LARGEST_ZOOM);
  }

  /**
   * @param {Point} middle
   * @param {number} zoom
   */
  #place([x, y], zoom) {
    const [width, height] = this.planSize;
    this.middle = [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
    this.zoom = this.#bounded(zoom);
    this.dispatchEvent(new Event("move"));
  }

  /**
   * @param {Point} middle
   * @param {number} zoom
   */
  glideTo(middle, zoom = this.zoom) {
    const [[x, y], from, began] = [this.middle, this.zoom, performance.now()];
    const isInstant = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = () => {
      const time = isInstant ? 1 : Math.min((performance.now() - began) / GLIDE_MS, 1);
      const share = 1 - (1 - time) ** 2;
      this.#place(
        [x + (middle[0] - x) * share, y + (middle[1] - y) * share],
        from * (zoom / from) ** share,
      );
      if (time < 1) this.#glide = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#glide);
    step();
  }

  /** @param {Point} middle */
  jumpTo(middle) {
    cancelAnimationFrame(this.#glide);
    this.#place(middle, this.zoom);
  }

  /**
   * Zoom by a factor, and bring what was under one screen point to another.
   * @param {Point} from
   * @param {Point} to
   */
  drag(from, to, factor = 1) {
    cancelAnimationFrame(this.#glide);
    const [[x, y], zoom] = [this.toPlan(from), this.#bounded(this.zoom * factor)];
    const [left, top] = [to[0] - canvas.clientWidth / 2, to[1] - canvas.clientHeight / 2];
    this.#place([x - left / zoom, y - top / zoom], zoom);
  }

  fit() {
    this.glideTo(
      [this.planSize[0] / 2, this.planSize[1] / 2],
      Math.min(this.#fitting, LARGEST_FIT),
    );
  }

  /**
   * A map of the same size keeps the view.
   * @param {Point} size
   */
  open(size) {
    const isSame = size.every((length, axis) => length === this.planSize[axis]);
    this.planSize = size;
    const zoom =
      this.#fitting < SMALLEST_OPENING_ZOOM ? 1 / 2 : Math.min(this.#fitting, LARGEST_FIT);
    cancelAnimationFrame(this.#glide);
    if (isSame) this.#place(this.middle, this.zoom);
    else this.#place([size[0] / 2, size[1] / 2], zoom);
  }
}

export const camera = new Camera();
