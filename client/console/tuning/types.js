// The API's answers about tuning. docs/openapi.yaml has them in full.

/**
 * @typedef {{client?: string, speaker?: string, name?: string | null}} MicrophoneName
 *
 * @typedef {object} TunedOutput
 * @property {string} id its speaker's
 * @property {string} name
 * @property {number} output
 * @property {number} of_outputs
 * @property {string | null} output_name
 * @property {string} state
 * @property {number | null} delay_ms
 * @property {'sure' | 'rough' | null} confidence
 * @property {number} clarity_db
 * @property {number} added_ms
 * @property {boolean} slow
 * @property {boolean} left_out
 *
 * @typedef {object} TuningStatus
 * @property {{microphone: MicrophoneName, turn: number, seconds_left: number} | null} run
 * @property {{microphone: MicrophoneName, problem: string | null} | null} keep
 * @property {string | null} problem
 * @property {boolean} clipped
 * @property {boolean} has_positions
 * @property {boolean} travel_known
 * @property {boolean} can_undo
 * @property {{speaker: string, name: string}[]} microphones
 * @property {TunedOutput[]} outputs
 *
 * @typedef {object} Task
 * @property {number} now
 * @property {number} [round]
 * @property {number} [start]
 * @property {number} [end]
 * @property {boolean} [hidden]
 * @property {{seed: number, offset_ms: number}[]} [signals]
 */

export {};
