// The API's answers about songs, as far as the console reads them.

/**
 * @typedef {{name: string, files: string[], free?: boolean}} LayerLayout
 * @typedef {{name: string, folder: string, start_bar?: number, bars?: number}} Section
 * @typedef {{cues: string[], every_s: [number, number], area: 'everywhere' | 'anywhere' | number[][]}} ScatterRule
 *
 * @typedef {object} SongReport
 * @property {string} id
 * @property {string} key the same through edits and new versions
 * @property {string} title
 * @property {string | null} artist
 * @property {number | null} bpm
 * @property {string | null} metre
 * @property {string[]} layers
 * @property {{name: string, seconds: number, bars: number | null, tail_seconds: number}[]} arrangements
 * @property {{name: string, seconds: number}[]} cues
 * @property {(number | null)[]} free_seconds by layer, the length of its loop if that runs free
 * @property {Record<string, number> | null} weights by arrangement, if their order is random
 * @property {ScatterRule[]} scatter
 * @property {number} gain_db
 * @property {string[]} guesses
 * @property {{file: string, track?: string, code: string, reason: string}[]} skipped
 * @property {{layers: LayerLayout[], arrangements: Section[], downbeat?: number, keep?: string[]} | null} layout
 *   null if it is packed
 * @property {boolean} uploaded
 * @property {Record<string, any>} edits
 * @property {{id: string, name: string, skipped: boolean}[]} [tracks]
 * @property {{key: string, name?: string, reason: string}[]} [unused_edits]
 * @property {'edit' | 'upload' | null} undoes
 * @property {boolean} has_earlier_upload
 * @property {boolean} has_old_layout
 * @property {boolean} [may_be_songs]
 * @property {number} [last_bar]
 *
 * @typedef {object} ImportStatus
 * @property {number} number
 * @property {'none' | 'running' | 'done' | 'failed'} state
 * @property {string} stage
 * @property {number} share
 * @property {number | null} seconds_left
 * @property {string} song
 * @property {string} cause
 * @property {[number, number]} [of_songs]
 * @property {string[]} [left_out]
 */

export {};
