// What one search knew at any tick, worked out from its record.
/** @import {Indexed, SearchData} from "./types.js" */

import { valueAt } from "./dom.js";
import { NO_CELL } from "./grid.js";

const NO_UPDATE = -1;
const NEVER = 2 ** 31 - 1;

export class Replay {
  /** How many cells it has visited. */
  tick = 0;
  #updatesDone = 0;
  #search;
  #estimates;
  /** For each cell: the tick that visits it, and its latest update so far. */
  #visitTicks;
  #latest;
  /** For each tick, how many updates there are up to its end, and how many cells are reached. */
  #updateCounts;
  #reachedCounts;
  /** For each update: the way that it gives, and the earlier update of the same cell. */
  #parents;
  #costs;
  #steps;
  #replaced;

  /**
   * @param {SearchData} search
   * @param {Indexed<number>} estimates
   */
  constructor(search, estimates) {
    const { visited, updatesByTick, updateCells, updateStepCosts } = search;
    this.#search = search;
    this.#estimates = estimates;
    this.#visitTicks = new Int32Array(estimates.indices.length).fill(NEVER);
    visited.forEach((cell, index) => (this.#visitTicks[cell] = index + 1));
    this.#latest = new Int32Array(estimates.indices.length).fill(NO_UPDATE);
    this.#updateCounts = new Int32Array(updatesByTick.length);
    this.#reachedCounts = new Int32Array(updatesByTick.length);
    this.#parents = new Int32Array(updateCells.length);
    this.#costs = new Float64Array(updateCells.length);
    this.#steps = new Int32Array(updateCells.length);
    this.#replaced = new Int32Array(updateCells.length);
    let reached = 0;
    updatesByTick.forEach((count, tick) => {
      const parent = visited[tick - 1] ?? NO_CELL;
      for (let made = 0; made < count; made++) {
        const update = this.#updatesDone++;
        const cell = updateCells[update];
        this.#parents[update] = parent;
        if (parent !== NO_CELL) {
          this.#costs[update] = this.cost(parent) + valueAt(updateStepCosts, update);
          this.#steps[update] = this.steps(parent) + 1;
        }
        if (!this.isReached(cell)) reached++;
        this.#replaced[update] = this.#latest[cell];
        this.#latest[cell] = update;
      }
      this.#updateCounts[tick] = this.#updatesDone;
      this.#reachedCounts[tick] = reached;
    });
  }

  /** Only the updates between the two ticks are made, or undone. */
  seek(/** @type {number} */ tick) {
    const { visited, updateCells } = this.#search;
    this.tick = Math.min(tick, visited.length);
    const wanted = this.#updateCounts[this.tick];
    for (; this.#updatesDone < wanted; this.#updatesDone++) {
      this.#latest[updateCells[this.#updatesDone]] = this.#updatesDone;
    }
    while (this.#updatesDone > wanted) {
      const update = --this.#updatesDone;
      this.#latest[updateCells[update]] = this.#replaced[update];
    }
  }

  get hasEnded() {
    return this.tick === this.#search.visited.length;
  }

  get frontierSize() {
    return this.#reachedCounts[this.tick] - this.tick;
  }

  isReached(/** @type {number} */ cell) {
    return this.#latest[cell] !== NO_UPDATE;
  }

  isVisited(/** @type {number} */ cell) {
    return this.#visitTicks[cell] <= this.tick;
  }

  estimate(/** @type {number} */ cell) {
    return valueAt(this.#estimates, cell);
  }

  // The rest are for a cell that is reached.

  parent(/** @type {number} */ cell) {
    return this.#parents[this.#latest[cell]];
  }

  cost(/** @type {number} */ cell) {
    return this.#costs[this.#latest[cell]];
  }

  steps(/** @type {number} */ cell) {
    return this.#steps[this.#latest[cell]];
  }

  sum(/** @type {number} */ cell) {
    return this.cost(cell) + this.estimate(cell);
  }

  priority(/** @type {number} */ cell) {
    return this[this.#search.priority](cell);
  }

  wayBack(/** @type {number} */ cell) {
    const way = [];
    for (let here = cell; here !== NO_CELL; here = this.parent(here)) way.push(here);
    return way;
  }
}
