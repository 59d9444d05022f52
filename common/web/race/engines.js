// Plays a race's sound on a queue of its own. A touch has the chunks that have yet to start rendered anew, so the
// engine answers sooner than the queue is long.
import { loadEffects } from '../effects.js';
import { Sprites } from './sprites.js';

const FILL_EVERY_MS = 10;
const AHEAD_S = 0.07; // beyond the context's own buffer: a few slow frames of drawing
const NOTICE_S = 0.002;
const RING_OUT_MS = 2500; // the finish is still sounding when a heat ends
const RECOVERY_MS = 400; // of the music, after the last sprite
const RETRY_MS = 3000;
const DUCK_GLIDE_S = 0.006;

/**
 * @typedef {object} Outlet
 * @property {AudioNode} input
 * @property {(contextFrame: number) => number} heardFrame in server time; NaN while it is not known
 * @property {AudioParam} [musicGain]
 */

export class Engines {
  /** @type {Map<number, AudioBufferSourceNode>} by index: chunk n starts at the context's frame n × #frames */
  #chunks = new Map();
  /** @type {AudioBuffer[]} */
  #spares = [];
  /** @type {Outlet | null} */
  #outlet = null;
  #next = 0;
  #liveAtMs = -Infinity;
  #game;
  #findOutlet;
  #frames;

  /**
   * @param {import('./game.js').Game} game
   * @param {string} sessionUrl as for loadEffects()
   * @param {() => Outlet | null} findOutlet null for silence
   * @param {() => string | undefined} findSong the id of the one that is playing
   */
  static async start(game, sessionUrl, findOutlet, findSong) {
    const bank = await loadEffects(sessionUrl).catch(() => null);
    // The race goes on in silence meanwhile.
    if (!bank) return void setTimeout(() => Engines.start(game, sessionUrl, findOutlet, findSong), RETRY_MS);
    const sprites = new Sprites(game, sessionUrl, bank);
    if (!game.call.sound_open(48000)) throw new Error("the effects' index is damaged");
    const engines = new Engines(game, findOutlet);
    game.onThumb = () => engines.#answer();
    setInterval(() => {
      sprites.follow(findSong());
      engines.#fill(Math.max(RING_OUT_MS, sprites.longestMs + RECOVERY_MS));
    }, FILL_EVERY_MS);
  }

  /**
   * @param {import('./game.js').Game} game
   * @param {() => Outlet | null} findOutlet
   */
  constructor(game, findOutlet) {
    this.#game = game;
    this.#findOutlet = findOutlet;
    this.#frames = game.call.sound_chunk_frames();
  }

  /** @type {(context: BaseAudioContext, noticeS: number) => number} */
  #firstAfter({ currentTime, sampleRate }, noticeS) {
    return Math.ceil(((currentTime + noticeS) * sampleRate) / this.#frames);
  }

  #answer() {
    if (!this.#outlet) return;
    const soonest = this.#firstAfter(this.#outlet.input.context, NOTICE_S);
    if (!this.#chunks.has(soonest) || this.#next - soonest > this.#game.call.sound_kept_chunks()) return;
    this.#game.call.sound_rewind(soonest);
    const end = this.#next;
    for (this.#next = soonest; this.#next < end; this.#next++) this.#queue(this.#outlet, this.#next);
  }

  /** @param {number} ringOutMs how long it sounds on after a heat */
  #fill(ringOutMs) {
    if (this.#game.heat.live) this.#liveAtMs = performance.now();
    const isWanted = !document.hidden && performance.now() - this.#liveAtMs < ringOutMs;
    const outlet = isWanted ? this.#findOutlet() : null;
    if (outlet?.input !== this.#outlet?.input) this.#plugInto(outlet);
    if (!outlet) return;
    const context = /** @type {AudioContext} */ (outlet.input.context);
    this.#next = Math.max(this.#next, this.#firstAfter(context, NOTICE_S));
    for (const end = this.#firstAfter(context, context.baseLatency + AHEAD_S); this.#next < end; this.#next++)
      this.#queue(outlet, this.#next);
    this.#forgetBefore(this.#firstAfter(context, -AHEAD_S));
  }

  /** @param {Outlet | null} outlet */
  #plugInto(outlet) {
    this.#forgetBefore(Infinity);
    this.#outlet?.musicGain?.cancelScheduledValues(0).setTargetAtTime(1, this.#outlet.input.context.currentTime, 0.1);
    this.#outlet = outlet;
    this.#spares = [];
    this.#next = 0;
    if (outlet) this.#game.call.sound_open(outlet.input.context.sampleRate);
  }

  /** @param {number} end */
  #forgetBefore(end) {
    for (const [index, source] of this.#chunks) {
      if (index >= end) continue;
      source.disconnect();
      if (source.buffer) this.#spares.push(source.buffer);
      this.#chunks.delete(index);
    }
  }

  /** @type {(outlet: Outlet, index: number) => void} */
  #queue({ input, heardFrame, musicGain }, index) {
    const { call, thumbs, volume } = this.#game;
    const { context } = input;
    const frame = heardFrame(index * this.#frames);
    if (Number.isNaN(frame)) return;
    const address = call.sound_render(index, frame, thumbs, volume);
    const rendered = new Float32Array(this.#game.buffer, address, 2 * this.#frames);
    const buffer = this.#spares.pop() ?? context.createBuffer(2, this.#frames, context.sampleRate);
    for (const side of [0, 1]) {
      const samples = buffer.getChannelData(side);
      for (let i = 0; i < samples.length; i++) samples[i] = rendered[2 * i + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    const startS = (index * this.#frames) / context.sampleRate;
    source.connect(input);
    source.start(startS);
    this.#chunks.get(index)?.disconnect();
    this.#chunks.set(index, source);
    // A chunk early, so that the music has made room by then.
    musicGain?.setTargetAtTime(call.sound_music_gain(), Math.max(0, startS - buffer.duration), DUCK_GLIDE_S);
  }
}
