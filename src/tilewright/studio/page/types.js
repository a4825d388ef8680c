// The messages from the server. docs/studio-protocol.md describes them. Points are in map pixels.

/**
 * @typedef {[number, number]} Point
 * @typedef {[number, number, number, number]} Box
 * @typedef {{name: string, label: string, kind: "flag" | "whole" | "number" | "text", default: string | number | boolean | null, help: string, choices: string[]}} Field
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
 * @property {string} tileset
 * @property {TilePalette | null} tiles
 * @property {boolean} isRock
 * @property {Recipe | null} recipe
 * @property {{command: string, python: string} | null} code
 * @property {{shown: string, movement: string, diagonals: string, units: number} | null} savedMoves
 *
 * @typedef {{name: string, columns: number, tile_size: Point, gids: number[]}} TileSheet
 * @typedef {{layers: [string, string][], terrains: {id: string, label: string}[], sheets: TileSheet[]}} TilePalette
 * @typedef {{name: string, kind: "area" | "line" | "side", tags: string[], isOwn: boolean, hasTile: boolean, like: string, color: string, cost: number | null, blocksSight: boolean, version: string}} Terrain
 * @typedef {{kind: string, heading: string, window: Box, runs: [number, number, number][], corners: Point[], fields: Record<string, string | boolean>, isSecret: boolean | null}} Selection
 * @typedef {{name: string, savesAs: string, hasFile: boolean, isUnsaved: boolean, canUndo: boolean, canRedo: boolean, canPaste: boolean, journalError: string, hasFog: boolean, title: string, subtitle: string, scale: string}} State
 * @typedef {{name: string, extension: string, showsFog: boolean, fields: Field[]}} Format
 *
 * @typedef {object} Cell
 * @property {Point} cell
 * @property {string} address
 * @property {Point} center
 * @property {{name: string, mask: number, sides: string}[]} terrains
 * @property {Record<string, string>} attributes
 * @property {string[]} markers
 * @property {string[]} names
 * @property {boolean} hasThing
 * @property {string} cost
 *
 * @typedef {{shown: string, start: Point, goals: Point[], legend: {label: string, ends: string[], colors: string[]} | null, route: Point[], turns: Point[], rounds: number, words: string}} Trip
 * @typedef {{kind: string, units: number, ticks: number, size: number, colors: string[], doneAt: number[], payload: ArrayBuffer}} Moves
 * @typedef {{center: Point, words: string, keys: string[], steps: number}} Token
 * @typedef {{window: Box | null, stride: number, shape: Point, payload: ArrayBuffer}} Overlay
 *
 * @typedef {object} Incoming
 * @property {{folder: string, greeting: string, generators: Generator[], finishFields: Field[], movements: string[], furniture: string[], icons: string[], formats: Format[]}} hello
 * @property {{handled: number}} heartbeat
 * @property {Board} board
 * @property {Board} map The same, but not after a lost connection.
 * @property {{terrains: Terrain[]}} terrains
 * @property {{id: number, selection: Selection | null}} selection
 * @property {{tool: string, terrain?: string, choice?: string, tile?: string, layer?: string}} picked
 * @property {{names: string[]}} countries
 * @property {{problems: {cell: Point, words: string}[], hidden: string[]}} findings
 * @property {{fill: string}} created
 * @property {State} state
 * @property {{tile: number, mapStyle: string, isPrivate: boolean, stretch: Point, shift: Point}} level
 * @property {{box: Box, isPatch?: boolean, dropped?: Point[], payload: ArrayBuffer}} pixels
 * @property {{}} covered
 * @property {{}} working
 * @property {{hovered: Cell | null, selected: Cell | null}} cells
 * @property {{outlines: Point[][]}} rooms
 * @property {{markers: {name: string, center: Point}[]}} markers
 * @property {Trip} trip
 * @property {Overlay} overlay
 * @property {Moves} moves
 * @property {{token: Token | null}} token
 * @property {{words: string}} busy
 * @property {{seed?: number, png?: string, words?: string}} thumbnail
 * @property {{names: string[], tilesets: string[]}} files
 * @property {{name: string}} ask
 * @property {{tileset: string}} no_map
 * @property {{png?: string, text?: string, caption?: string, notes?: string[], error?: string}} file_preview
 * @property {{name: string, words: string, isAnswerable: boolean, choices: Record<string, string>[]}} question
 * @property {{words: string, action: string, request: {type: string}}} confirm
 * @property {{name: string}} saving
 * @property {{words: string}} done
 * @property {{words: string}} error
 */

export {};
