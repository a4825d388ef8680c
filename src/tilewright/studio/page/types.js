// The messages from the server. docs/studio-protocol.md describes them. Points are in map pixels.

/**
 * @typedef {[number, number]} Point
 * @typedef {[number, number, number, number]} Box
 * @typedef {{name: string, kind: "flag" | "whole" | "number" | "text", default: string | number | boolean | null, help: string, choices: string[]}} Field
 * @typedef {{name: string, summary: string, isTheme: boolean, fields: Field[]}} Generator
 * @typedef {{generator: string, seed: number, options: Record<string, unknown>}} Recipe
 *
 * @typedef {object} Board
 * @property {number} id
 * @property {number} rows
 * @property {number} cols
 * @property {string} words
 * @property {string[]} directions
 * @property {Point} size
 * @property {number} cellSize
 * @property {Point[]} centers
 * @property {Point[]} outline
 * @property {string[]} styles
 * @property {{name: string, kind: "area" | "line" | "side"}[]} terrains
 * @property {Recipe | null} recipe
 * @property {{shown: string, movement: string, diagonals: string, points: number} | null} savedMoves
 *
 * @typedef {object} Cell
 * @property {Point} cell
 * @property {string} address
 * @property {Point} center
 * @property {{name: string, mask: number, sides: string}[]} terrains
 * @property {Record<string, string>} attributes
 * @property {string[]} markers
 * @property {string} cost
 *
 * @typedef {{shown: string, start: Point, goal: Point, route: Point[], turns: Point[], rounds: number, words: string}} Trip
 * @typedef {{kind: string, units: number, ticks: number, size: number, colors: string[], doneAt: number[], payload: ArrayBuffer}} Moves
 * @typedef {{center: Point, words: string, keys: string[], steps: number}} Token
 * @typedef {{window: Box | null, stride: number, shape: Point, payload: ArrayBuffer}} Overlay
 *
 * @typedef {object} Incoming
 * @property {{folder: string, greeting: string, generators: Generator[], movements: string[], formats: {name: string, extension: string, fields: Field[]}[]}} hello
 * @property {Board} board
 * @property {{name: string, isUnsaved: boolean, canUndo: boolean, canRedo: boolean, journalError: string}} state
 * @property {{tile: number, mapStyle: string, isSourceArt: boolean, isExplored: boolean, stretch: Point, shift: Point}} level
 * @property {{box: Box, isPatch?: boolean, dropped?: Point[], payload: ArrayBuffer}} pixels
 * @property {{}} covered
 * @property {{hovered: Cell | null, selected: Cell | null}} cells
 * @property {{outlines: Point[][], markers: {name: string, center: Point}[]}} rooms
 * @property {Trip} trip
 * @property {Overlay} overlay
 * @property {Moves} moves
 * @property {{token: Token | null}} token
 * @property {{words: string}} busy
 * @property {{command: string, python: string}} code
 * @property {{seed?: number, png?: string, words?: string}} thumbnail
 * @property {{names: string[]}} files
 * @property {{name: string, words: string, isAnswerable: boolean, choices: Record<string, string>[]}} question
 * @property {{words: string, action: string, request: {type: string}}} confirm
 * @property {{name: string}} saving
 * @property {{words: string}} done
 * @property {{words: string}} error
 */

export {};
