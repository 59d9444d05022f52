// The API's answers, as far as the console reads them. docs/openapi.yaml has them in full.

/**
 * @typedef {{id: string, key: string, title: string, artist: string | null, bpm: number | null, layers: string[],
 *            arrangements: string[]}} Song
 * @typedef {{seconds: number, of_seconds: number, of_bars?: number}} Position
 * @typedef {{layer: string, level: number, muted: boolean, solo: boolean}} LayerFader
 *
 * @typedef {object} Session
 * @property {string} session
 * @property {boolean} playing
 * @property {string} song the one being heard
 * @property {string} song_id of the one that the host has chosen, or else of the one that is heard
 * @property {string | null} missing_song the title of its own song, while the library lacks that
 * @property {number | null} bpm
 * @property {string} arrangement
 * @property {string[]} arrangements
 * @property {string[]} layers none while it has no song
 * @property {boolean | null} held null where the song's order would not move on anyway
 * @property {Position | null} position
 * @property {{song: string, arrangement: string, in_seconds: number} | null} pending
 * @property {import('../../common/web/control/health.js').SessionState} state
 * @property {{song: string, waiting_for: number} | null} coming a song that speakers are still downloading
 * @property {{song: string | null, in_seconds: number} | null} next in the playlist, where no song is a pause
 * @property {import('../../common/web/control/health.js').HoursChange | null} hours_change
 * @property {boolean} paused
 * @property {{seconds: number, of_seconds: number}} progress through the whole song
 * @property {{count: number, revision: number, current_id: number | null, is_in_force: boolean}} queue
 * @property {import('../../common/web/control/health.js').Group[]} groups
 * @property {string[]} cues of the songs that it plays
 * @property {string[]} scenes the config's
 * @property {{name: string, seconds_left: number} | null} scene the one that is playing over the music
 * @property {LayerFader[]} mix
 * @property {string} mode
 * @property {number} volume
 * @property {number} volume_ceiling
 * @property {boolean} muted
 * @property {boolean} locked
 * @property {boolean} listening whether a microphone is
 * @property {number} speaker_count
 * @property {string} join_url
 *
 * @typedef {object} Speaker
 * @property {string} id
 * @property {string} name
 * @property {'phone' | 'native'} kind
 * @property {number} seat
 * @property {string[]} layers
 * @property {'joining' | 'ready' | 'away'} state
 * @property {boolean} sounding
 * @property {boolean} unsure
 * @property {boolean} twin
 * @property {number | null} listed
 * @property {boolean} healthy
 * @property {string | null} problem
 * @property {string | null} problem_code
 * @property {string | null} version
 * @property {number | null} channels
 * @property {number} underruns
 * @property {{best_round_trip_us: number, uncertainty_us: number} | null} clock
 * @property {number} volume
 * @property {boolean} muted
 * @property {number} trim_ms
 * @property {'left' | 'right'} [side]
 */

/**
 * A piece of the page. It is made once and then updated in place, so that nothing is rebuilt under a finger.
 * @typedef {object} Part
 * @property {HTMLElement} node
 * @property {(status: Session) => void} update called while it is shown, whenever the room changes
 * @property {(status: Session) => void} [tick] called while it is shown, many times a second
 * @property {() => void} [leave] called when it stops being shown, or the session changes
 * @property {Record<string, () => void>} [keys] its shortcuts, by lower-case key
 *
 * @typedef {object} View
 * @property {string} id its fragment in the address
 * @property {string} label
 * @property {import('../../common/web/control/icons.js').IconName} icon
 * @property {(room: import('./room.js').Room) => Part} make
 * @property {(room: import('./room.js').Room) => string} [badge] shown on its tab
 * @property {boolean} [standsAlone] shown without the deck, and usable while the server is away
 */

export {};
