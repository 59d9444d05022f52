// The API's answers about songs, as far as the console reads them.

/**
 * @typedef {{name: string, files: string[]}} LayerLayout
 * @typedef {{name: string, folder: string, start_bar?: number, bars?: number}} Section
 *
 * @typedef {object} SongReport
 * @property {string} id
 * @property {string} title
 * @property {number | null} bpm
 * @property {string | null} metre
 * @property {string[]} layers
 * @property {{name: string, seconds: number, bars: number | null, tail_seconds: number}[]} arrangements
 * @property {number} gain_db
 * @property {string[]} guesses
 * @property {{file: string, code: string, reason: string}[]} skipped
 * @property {{layers: LayerLayout[], arrangements: Section[], downbeat?: number} | null} layout null if it is packed
 * @property {boolean} uploaded
 * @property {Record<string, any>} edits
 *
 * @typedef {object} ImportStatus
 * @property {number} number
 * @property {'none' | 'running' | 'done' | 'failed'} state
 * @property {string} stage
 * @property {number} share
 * @property {number | null} seconds_left
 * @property {string} song
 * @property {string} cause
 */

export {};
