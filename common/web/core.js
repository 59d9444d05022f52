// The WebAssembly core. Its functions are documented where client/web/shim exports them.

const HEALTH = /** @type {const} */ ([
  'solved', 'unsure', 'slowRoundTripMs', 'bestOffsetUs', 'bestRoundTripUs', 'offsetUs', 'driftPpm', 'uncertaintyUs',
  'outputUs',
]);
const SEGMENT_KEY = /** @type {const} */ (['songId', 'arrangement', 'layer', 'index']);
const VIEW = /** @type {const} */ ([
  'serverS', 'songId', 'seat', 'layersLow', 'layersHigh',
  'playing', 'arrangement', 'beat', 'beats', 'beatsPerBar', 'beatS',
  'nextSongId', 'nextPlaying', 'nextArrangement', 'beatsToNext',
]);

/** @typedef {Record<typeof SEGMENT_KEY[number], number>} SegmentKey */
/** @typedef {Record<typeof VIEW[number], number>} View */

export const SONG_RATE = 48000;
export const MAX_LAYERS = 64;

/** The indexes of the layers that this speaker plays. @param {View} view */
export const ownLayers = ({ layersLow, layersHigh }) =>
  [...Array(MAX_LAYERS).keys()].filter((layer) => ((layer < 32 ? layersLow : layersHigh) >>> layer % 32) & 1);

export class Core {
  #memory;

  /** @param {BufferSource} module the bytes of core.wasm */
  static async load(module) {
    return new Core((await WebAssembly.instantiate(module)).instance.exports);
  }

  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.call = /** @type {Record<string, (...values: (number | boolean)[]) => number>} */ (exports);
    this.call._initialize();
    this.call.clock_reset();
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

  /**
   * @template {string} Name
   * @param {number} address
   * @param {readonly Name[]} names
   */
  #record(address, names) {
    const values = this.array(Float64Array, address, names.length);
    return /** @type {Record<Name, number>} */ (Object.fromEntries(names.map((name, i) => [name, values[i]])));
  }

  clockHealth() {
    return this.#record(this.call.clock_health(performance.now()), HEALTH);
  }

  /** @param {number} address */
  segmentKey(address) {
    return address ? this.#record(address, SEGMENT_KEY) : null;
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
