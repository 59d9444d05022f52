// The race's JSON message. See docs/development/races.md.

/**
 * @typedef {object} Entrant
 * @property {number} lane
 * @property {string} name
 * @property {'phone' | 'keyboard' | 'computer'} driver
 * @property {number | null} player
 * @property {number} position
 * @property {number | null} best_lap_seconds
 * @property {number | null} seconds
 * @property {number} points
 * @property {boolean} wants_rematch
 *
 * @typedef {{name: string, races: number, wins: number, points: number, pace_percent: number | null}} Leader
 *
 * @typedef {object} Race
 * @property {number} epoch
 * @property {'off' | 'lobby' | 'countdown' | 'race' | 'last-lap' | 'podium'} phase
 * @property {number} laps
 * @property {number} track
 * @property {number | null} starts_in_seconds
 * @property {Entrant[]} cars
 * @property {Leader[]} leaderboard
 *
 * @typedef {{screen: number, lane: number, stays: boolean, drives_next: boolean, queue: number,
 *            ready: boolean}} You
 * @typedef {Race & {you: You}} GuestRace
 *
 * @typedef {{id: string, name: string}} Member
 * @typedef {Record<'laps' | 'cars' | 'players' | 'track', number> & {difficulty: string, repeat: boolean}} Settings
 * @typedef {Record<'screens' | 'drivers' | 'queue', Member[]>} Parties
 * @typedef {Race & Parties & {settings: Settings, placed: (Member & {x: number, y: number})[]}} HostRace
 *
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

export {};
