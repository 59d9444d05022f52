// The messages that the page reads. See docs/protocol.md.

export const PROTOCOL_VERSION = 1;
export const SEAT_MODES = ['build-up', 'spread', 'pinned']; // in the order of the core's seat_mode

/**
 * @typedef {object} Entry
 * @property {number} start
 * @property {string} song
 * @property {boolean} playing
 * @property {number} arrangement
 * @property {number} order_step
 * @property {number} grid
 * @property {number} origin_beat
 * @property {number} [fade]
 * @property {number} [cycle]
 *
 * @typedef {object} Session
 * @property {string} name
 * @property {Entry[]} [timeline] absent while a restarted server waits for the song position
 * @property {number} volume
 * @property {number} [ceiling]
 * @property {boolean} muted
 * @property {number[]} [levels]
 * @property {number} taken
 * @property {boolean} [race] whether one is open
 * @property {string} mode
 *
 * @typedef {{name: string, volume: number, trim_ms: number}} Settings what a guest may change
 *
 * @typedef {object} Place
 * @property {number} start
 * @property {string} mode
 * @property {number} seat
 * @property {number} sharers
 *
 * @typedef {import('../../../common/web/prober.js').ProbeRate} ProbeRate
 * @typedef {{gain: number, delay_ms: number, high_pass_hz: number}} Route
 * @typedef {{outputs?: Route[], pins?: Record<string, string[]>}} Routing
 * @typedef {{identify?: number, sweep?: number}} Signals
 * @typedef {Settings & ProbeRate & Routing & Signals & {seating: Place[], muted: boolean, report_ms?: number}} Own
 * @typedef {{song: string, text: string}} Manifest
 * @typedef {{epoch: number, token?: string, manifest?: Manifest, session: Session, speaker: Own}} State
 * @typedef {{error: string, code: 'locked' | 'removed' | 'full' | 'protocol' | 'bad'}} Refusal
 */
