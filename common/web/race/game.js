// The race's WebAssembly core, with the thumbs that drive it. Its functions are documented in shim/race.c.
import { download } from '../download.js';

const HEAT = /** @type {const} */ ([
  'number',
  'live',
  'seed',
  'cars',
  'laps',
  'startFrame',
  'beatFrames',
  'screenCount',
  'screen',
  'ownCars',
  'length',
  'width',
  'height',
  'laneWidth',
  'pieceCount',
  'bridgeCount',
]);
// As car_view in core/race/view.h: floats, then whole numbers.
const CAR_FLOATS = /** @type {const} */ (['x', 'y', 'heading', 'velocityX', 'velocityY', 'speed', 'slip', 'lift']);
const CAR_WHOLES = /** @type {const} */ ([
  'throttle',
  'boosted',
  'off',
  'onBridge',
  'computer',
  'position',
  'laps',
  'crashes',
  'lapMs',
  'lastLapMs',
  'bestLapMs',
  'finishMs',
]);
const CAR_BYTES = 4 * (CAR_FLOATS.length + CAR_WHOLES.length);

/** @typedef {Record<typeof CAR_FLOATS[number] | typeof CAR_WHOLES[number], number>} Car */

/**
 * @typedef {object} Server
 * @property {(bytes: BufferSource) => void} send
 * @property {(nowMs: number) => number} frameAt server time; NaN until the clock is good
 */

export class Game {
  /** Bit n is down for car n. */
  thumbs = 0;
  onThumb = () => {};
  /** Of its sound, from 0 to 100, on a page that has no faders of its own. */
  volume = 100;
  #memory;
  #server;

  /** @param {Server} server */
  static async load(server) {
    const module = await download(new URL('./race.wasm', import.meta.url));
    return new Game((await WebAssembly.instantiate(module)).instance.exports, server);
  }

  /**
   * @param {WebAssembly.Exports} exports
   * @param {Server} server
   */
  constructor(exports, server) {
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#server = server;
    this.call = /** @type {Record<string, (...values: (number | boolean)[]) => number>} */ (exports);
    this.call._initialize();
    this.heat = this.#record(Float64Array, this.call.race_heat(), HEAT);
    // A hidden page says nothing, so that the computer takes its cars.
    setInterval(() => document.hidden || this.#drive(), this.call.race_traffic_ms());
  }

  /** It is void once the memory grows, so do not keep it. */
  get buffer() {
    return this.#memory.buffer;
  }

  get lanes() {
    return [...Array(this.heat.cars).keys()];
  }

  get ownLanes() {
    return this.lanes.filter((lane) => (this.heat.ownCars >> lane) & 1);
  }

  /** @param {ArrayBuffer} bytes any binary message; those of other kinds are ignored */
  take(bytes) {
    if (bytes.byteLength > this.call.race_message_limit()) return;
    new Uint8Array(this.buffer).set(new Uint8Array(bytes), this.call.race_message());
    if (this.call.race_take(bytes.byteLength, this.#server.frameAt(performance.now()) || 0))
      this.heat = this.#record(Float64Array, this.call.race_heat(), HEAT);
  }

  /** @param {number} thumbs */
  hold(thumbs) {
    if (thumbs === this.thumbs) return;
    this.thumbs = thumbs;
    this.#drive();
    this.onThumb();
  }

  /** The cars, and the beats since the start, which are negative in the countdown. @param {number} nowMs */
  look(nowMs) {
    const frame = this.#server.frameAt(nowMs) || 0;
    const address = this.call.race_cars(frame);
    const cars = this.lanes.map((lane) => ({
      ...this.#record(Float32Array, address + lane * CAR_BYTES, CAR_FLOATS),
      ...this.#record(Int32Array, address + lane * CAR_BYTES + 4 * CAR_FLOATS.length, CAR_WHOLES),
    }));
    return { cars, beats: this.heat.live ? (frame - this.heat.startFrame) / this.heat.beatFrames : -Infinity };
  }

  /** @type {(distance: number, aside?: number) => Record<'x' | 'y' | 'heading', number>} */
  pose(distance, aside = 0) {
    return this.#record(Float32Array, this.call.race_pose(distance, aside), ['x', 'y', 'heading']);
  }

  bends() {
    return [...Array(this.heat.pieceCount).keys()]
      .map((index) => this.#record(Float32Array, this.call.race_piece(index), ['start', 'length', 'radius']))
      .filter(({ radius }) => radius);
  }

  /** The distance to the middle of each. */
  bridges() {
    return [...Array(this.heat.bridgeCount).keys()].map((index) => this.call.race_bridge(index));
  }

  /** @param {number} index */
  screenBox(index) {
    const { x, width, height } = this.#record(Int32Array, this.call.race_screen(index), ['x', 'width', 'height']);
    return { x, y: -height / 2, width, height };
  }

  tableBox() {
    const { width, height } = this.heat;
    return { x: 0, y: -height / 2, width, height };
  }

  #drive() {
    const frame = this.#server.frameAt(performance.now());
    for (const lane of Number.isNaN(frame) ? [] : this.ownLanes) {
      const size = this.call.race_drive(lane, (this.thumbs >> lane) & 1, frame);
      if (size) this.#server.send(new Uint8Array(this.buffer, this.call.race_message(), size));
    }
  }

  /**
   * @template {string} Name
   * @param {new (buffer: ArrayBuffer, address: number, count: number) => ArrayLike<number>} kind
   * @param {number} address
   * @param {readonly Name[]} names
   */
  #record(kind, address, names) {
    const values = new kind(this.buffer, address, names.length);
    return /** @type {Record<Name, number>} */ (Object.fromEntries(names.map((name, i) => [name, values[i]])));
  }
}
