// The WebAssembly core. Its functions are documented where shim/ exports them.
import { JsonValues } from './json_values.js';

const STATUS = /** @type {const} */ (['connected', 'ready', 'refusal', 'failedFetches', 'gain', 'cutoffHz', 'progress']);
const VIEW = /** @type {const} */ ([
  'serverS', 'songId', 'seat', 'layersLow', 'layersHigh',
  'playing', 'arrangement', 'beat', 'beats', 'beatsPerBar', 'beatS',
  'nextSongId', 'nextPlaying', 'nextArrangement', 'beatsToNext',
]);

/** @typedef {Record<typeof VIEW[number], number>} View */

/**
 * @typedef {object} FetchOrder
 * @property {string} song its id
 * @property {string} name of the file, which for the manifest is the song's id
 * @property {boolean} isAhead only the browser's cache needs it
 * @property {string} [text] a manifest that came with a state
 * @property {import('./decode.js').Cut} [cut] of a segment
 *
 * @typedef {object} PageDriver what the follower has the page do. None may call the core back before it returns.
 * @property {(message: object) => void} send
 * @property {(job: number, order: FetchOrder) => void} fetch
 * @property {(songId: number) => void} forgetSong
 * @property {(cause: string) => void} drop gives up on the connection; it may tell the core so
 * @property {(token: string) => void} replaceToken
 */

export const SONG_RATE = 48000;
export const MAX_LAYERS = 64;

/** The indexes of the layers that this speaker plays. @param {View} view */
export const ownLayers = ({ layersLow, layersHigh }) =>
  [...Array(MAX_LAYERS).keys()].filter((layer) => ((layer < 32 ? layersLow : layersHigh) >>> layer % 32) & 1);

export class Core {
  #memory;

  /** @type {Partial<PageDriver>} */
  driver = {};

  /** @param {BufferSource} module the bytes of core.wasm */
  static async load(module) {
    const values = new JsonValues(() => core);
    /** @type {Record<string, (...values: number[]) => void>} */
    const driver = {
      page_send: (message) => core.driver.send?.(values.get(message)),
      page_fetch: (job, order) => core.driver.fetch?.(job, values.get(order)),
      page_forget_song: (songId) => core.driver.forgetSong?.(songId),
      page_drop: (cause) => core.driver.drop?.(core.text(cause)),
      page_replace_token: (token) => core.driver.replaceToken?.(core.text(token)),
    };
    const maths = { math_sin: Math.sin, math_cos: Math.cos, math_exp: Math.exp, math_log: Math.log };
    const { instance } = await WebAssembly.instantiate(module, { page: { ...values.imports, ...driver, ...maths } });
    /** @type {Core} */
    const core = new Core(instance.exports, values);
    return core;
  }

  /**
   * @param {WebAssembly.Exports} exports
   * @param {JsonValues} values
   */
  constructor(exports, values) {
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.values = values;
    this.call = /** @type {Record<string, (...values: (number | boolean)[]) => number>} */ (exports);
    this.call._initialize();
    this.call.speaker_init();
  }

  /**
   * A window on the core's memory. It is void once the memory grows, so do not keep it.
   * @template Kind
   * @param {new (buffer: ArrayBuffer, address: number, count: number) => Kind} kind such as Float32Array
   * @param {number} address
   * @param {number} count
   */
  array(kind, address, count) {
    return new kind(this.#memory.buffer, address, count);
  }

  /** @param {number} address of a C string */
  text(address) {
    const rest = new Uint8Array(this.#memory.buffer, address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /**
   * @template {string} Name
   * @param {number} address
   * @param {readonly Name[]} names
   */
  #record(address, names) {
    const values = this.array(Float64Array, address, names.length);
    return /** @type {Record<Name, number>} */ (Object.fromEntries(names.map((name, i) => [name, values[i]])));
  }

  status() {
    return this.#record(this.call.speaker_status(), STATUS);
  }

  /** The `report` of docs/protocol.md, as it would be sent now. @returns {Record<string, any>} */
  report() {
    return this.values.get(this.call.speaker_describe(performance.now()));
  }

  /** @param {number} nowMs */
  view(nowMs) {
    const address = this.call.view_look(nowMs);
    return address ? this.#record(address, VIEW) : null;
  }

  /** @param {number} nowMs */
  wave(nowMs) {
    return this.array(Float32Array, this.call.view_wave(nowMs), this.call.view_wave_frames());
  }
}
