// The data that `data.py` puts into a page. A cell is its index in reading order.

/** @typedef {[number, number]} Point */
/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * A long list, in which each distinct value is written once.
 * @template Value
 * @typedef {{values: Value[], indices: number[]}} Indexed
 */

/**
 * Points are in the drawing's own units. Those of an outline or a stroke are from a cell's center.
 * @typedef {object} MapData
 * @property {number} rows
 * @property {number} cols
 * @property {[boolean, boolean]} wraps Along x, and along y.
 * @property {Point} origin The row and col of the first cell on its sheet.
 * @property {Point} size
 * @property {number} cellSize
 * @property {Point[]} centers Of the first 2 × 2 cells, and of (2, 2), where every layout repeats.
 * @property {Point[]} outline
 * @property {Indexed<string>} grounds Each cell's color.
 * @property {Indexed<string>} groundNames
 * @property {{ends: Point[], width: number, color: string, cells: number[]}[]} strokes
 * @property {{name: string, color: string, isLine: boolean}[]} legend
 * @property {{cell: number, label: string, role: string}[]} pins
 * @property {Record<string, Point[]>} badges
 * @property {{ink: string, floor: string, route: string}} colors
 */

/**
 * @typedef {object} WaveData
 * @property {number[]} labels
 * @property {string[]} shades The color of each label.
 * @property {number[]} trace The route, from the goal back.
 * @property {{round: number, traced: number, caption: string, detail: string}[]} stages
 */

/**
 * An update puts a cell on the frontier, or gives it a cheaper way, through the cell just visited.
 * @typedef {object} SearchData
 * @property {string} title
 * @property {string} rule
 * @property {"steps" | "cost" | "estimate" | "sum"} priority
 * @property {string} outcome
 * @property {number[]} visited
 * @property {number[]} updatesByTick How many updates each tick makes, from tick 0.
 * @property {number[]} updateCells
 * @property {Indexed<number>} updateStepCosts
 * @property {number[]} route
 */

/**
 * @typedef {object} RaceData
 * @property {Indexed<number>} estimates
 * @property {SearchData[]} searches
 * @property {string[]} verdict
 * @property {string} numberMeaning
 * @property {{color: string, opacity: number}} visited
 * @property {{color: string, opacity: number, ring: number, width: number}} frontier
 */

export {};
