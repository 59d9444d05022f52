// What the screens read of the server's messages. The core reads the rest. See docs/protocol.md.

/**
 * @typedef {object} Session
 * @property {string} name
 * @property {unknown[]} [timeline] absent while a restarted server waits for the song position
 * @property {number} volume
 * @property {boolean} muted
 * @property {number[]} [levels]
 * @property {number} taken
 * @property {boolean} [race] whether one is open
 * @property {string} mode
 *
 * @typedef {{name: string, volume: number, trim_ms: number}} Settings what a guest may change
 *
 * @typedef {{in_tune: boolean, hush_until?: number}} Tuning
 * @typedef {Settings & {id: string, seat: number, muted: boolean, identify?: number, tuning?: Tuning}} Own
 * @typedef {{epoch: number, session: Session, speaker: Own}} State
 * @typedef {{error: string, code: 'locked' | 'removed' | 'full' | 'replaced' | 'unknown' | 'too_many_guesses' | 'protocol' | 'bad'}} Refusal
 */

export {};
