// Plays the core's chunks on a short queue, which needs no secure context.
import { loadEffects } from '../../common/web/effects.js';
import { download } from '../../common/web/download.js';
import { radians } from './ring.js';

const AHEAD_S = 0.07;
const LATEST_S = 0.005; // a chunk due sooner than this is skipped, so that the alarm keeps in step with the game
const FILL_EVERY_MS = 10;
const HEADPHONE_GAIN = 0.35; // the effects are levelled for phone speakers

export class Sound {
  /** @type {Record<string, (...values: (number | boolean)[]) => number>} */
  #core;
  #memory;
  /** @type {AudioContext | undefined} */
  #context;
  #nextFrame = 0;
  #timer = 0;

  static async load() {
    const address = new URL('./ear-test.wasm', import.meta.url);
    const [module, bank] = await Promise.all([download(address), loadEffects('../')]);
    return new Sound((await WebAssembly.instantiate(module)).instance.exports, bank);
  }

  /**
   * @param {WebAssembly.Exports} exports
   * @param {Uint8Array} bank
   */
  constructor(exports, bank) {
    this.#core = /** @type {any} */ (exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#core._initialize();
    const address = this.#core.ear_bank(bank.length);
    new Uint8Array(this.#memory.buffer).set(bank, address);
    if (!this.#core.ear_start(48000, true)) throw new Error("the effects' index is damaged");
    this.fieldOfViewDeg = this.#core.ear_field_of_view_deg();
  }

  /**
   * Call it in a tap's handler.
   * @param {boolean} rearFilter
   * @param {() => number} headingDeg
   */
  start(rearFilter, headingDeg) {
    this.stop();
    if ('audioSession' in navigator) /** @type {any} */ (navigator.audioSession).type = 'playback';
    const context = (this.#context = new AudioContext({ latencyHint: 'interactive' }));
    context.resume();
    this.#core.ear_start(context.sampleRate, rearFilter);
    this.#nextFrame = 0;
    this.#timer = setInterval(() => this.#fill(context, headingDeg()), FILL_EVERY_MS);
  }

  stop() {
    clearInterval(this.#timer);
    this.#context?.close();
    this.#context = undefined;
  }

  /** @param {number} bearingDeg */
  alarm(bearingDeg) {
    this.#core.ear_sound_alarm(radians(bearingDeg));
  }

  /** @param {boolean} finished */
  reward(finished) {
    this.#core.ear_reward(finished);
  }

  /**
   * @param {AudioContext} context
   * @param {number} headingDeg
   */
  #fill(context, headingDeg) {
    const { currentTime, sampleRate } = context;
    const frames = this.#core.ear_chunk_frames();
    for (; this.#nextFrame < (currentTime + AHEAD_S) * sampleRate; this.#nextFrame += frames) {
      const chunk = new Float32Array(this.#memory.buffer, this.#core.ear_render(radians(headingDeg)), 2 * frames);
      if (this.#nextFrame < (currentTime + LATEST_S) * sampleRate) continue;
      const buffer = context.createBuffer(2, frames, sampleRate);
      for (const side of [0, 1]) {
        const samples = buffer.getChannelData(side);
        for (let i = 0; i < frames; i++) samples[i] = HEADPHONE_GAIN * chunk[2 * i + side];
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.#nextFrame / sampleRate);
    }
  }
}
