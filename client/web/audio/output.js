// The AudioContext: starts it, keeps its queues filled, and brings it back after a call, a lock or a freeze.
import { IS_CHROMIUM, observeOutput, outputLatencyS } from '../../../common/web/timestamps.js';
import { ChunkQueue, chunkFramesAt } from './chunk_queue.js';
import { Desk } from './desk.js';

const BUS_MUSIC = 0;
const BUS_SIGNALS = 1;
const VISIBLE_AHEAD_S = 0.4;
const HIDDEN_AHEAD_S = 2; // a hidden page's timers may run only once a second
const GAP_MS = 250; // more than any output's buffer, by which currentTime steps
const QUICK_BUFFER_S = 0.015;
const STUCK_MS = 2000; // Bluetooth can take over a second to start

export class Output {
  /** @type {import('./desk.js').DeskSettings} */
  #settings = { gain: 0, highPass: false, cutoffHz: 0, hidden: document.hidden };
  /** @type {AudioContextLatencyCategory | number} */
  #latencyHint = 'playback';
  #core;
  #device;
  #contextS = 0;
  #movedAtMs = -Infinity; // when currentTime last did
  #triedAtMs = 0;
  #tappedAtMs = -Infinity;
  #pastUnderruns = 0;

  /**
   * Tries to start at once, which works where the browser allows autoplay.
   * @param {import('../../../common/web/core.js').Core} core
   */
  constructor(core) {
    this.#core = core;
    this.#device = this.#open();
    document.addEventListener('visibilitychange', () => this.#set({ hidden: document.hidden }));
  }

  /** Whether the context's clock runs. Its state can say so when it does not. */
  get running() {
    return this.#movedAtMs > -Infinity;
  }

  get playing() {
    return Boolean(this.#core.call.output_is_settled());
  }

  /** Whether it has stopped, and no tap is being acted on. */
  get needsTap() {
    return !this.running && performance.now() - this.#tappedAtMs > STUCK_MS;
  }

  /** It stands still while nothing can be played. */
  get framesPlayed() {
    return Math.round(this.#contextS * this.#device.context.sampleRate);
  }

  get underruns() {
    return this.#pastUnderruns + this.#device.queues[BUS_MUSIC].underruns;
  }

  /** Where a race's sound goes; null while nothing can be played. */
  get effects() {
    const { volume, music } = this.#device.desk;
    return this.playing ? { input: volume, musicGain: music.gain, heardFrame: this.#core.call.output_frame_at } : null;
  }

  /** From a change of scene until it can be heard. */
  get leadMs() {
    return 1000 * (outputLatencyS(this.#device.context) + this.#device.queues[BUS_MUSIC].reactionS);
  }

  /** Call it in a tap's handler, before any await. A new context is surer than resume(), which may never return. */
  unlock() {
    this.#tappedAtMs = performance.now();
    if (!this.running) this.#reopen();
  }

  /**
   * For a driver: gives up a long buffer, at the cost of one gap in the music. Only Chromium has one, and it needs no
   * new tap for a new context.
   */
  quicken() {
    if (this.#latencyHint === 0 || !IS_CHROMIUM) return;
    this.#latencyHint = 0; // 'interactive' is still 43 ms on some systems
    if (this.#device.context.baseLatency < QUICK_BUFFER_S) return;
    this.#tappedAtMs = performance.now();
    this.#reopen();
  }

  /**
   * @param {number} gain
   * @param {number} cutoffHz
   */
  setSound(gain, cutoffHz) {
    if (gain !== this.#settings.gain || cutoffHz !== this.#settings.cutoffHz) this.#set({ gain, cutoffHz });
  }

  /** @param {boolean} highPass */
  setHighPass(highPass) {
    this.#set({ highPass });
  }

  tick() {
    const { context, queues } = this.#device;
    const nowMs = performance.now();
    const movedS = context.currentTime - this.#contextS;
    this.#contextS += movedS;
    if (this.running && nowMs - this.#movedAtMs - 1000 * movedS > GAP_MS) this.#takeGap();
    if (movedS > 0 && context.state === 'running') {
      this.#movedAtMs = this.#triedAtMs = nowMs;
      const seen = observeOutput(context);
      if (seen) this.#core.call.output_observe(seen.frame, seen.heardMs);
    }
    if (this.playing) queues.forEach((queue) => queue.fill(document.hidden ? HIDDEN_AHEAD_S : VISIBLE_AHEAD_S));
    else if (nowMs - this.#triedAtMs > STUCK_MS) this.#revive();
  }

  /** @param {Partial<import('./desk.js').DeskSettings>} changes */
  #set(changes) {
    this.#device.desk.set(Object.assign(this.#settings, changes));
  }

  #open() {
    // Without this, an iPhone's silent switch mutes the page.
    if ('audioSession' in navigator) /** @type {{type: string}} */ (navigator.audioSession).type = 'playback';
    const context = new AudioContext({ latencyHint: this.#latencyHint });
    if (!this.#core.call.output_open(context.sampleRate, chunkFramesAt(context.sampleRate)))
      throw new Error(`sound at ${context.sampleRate} Hz is not supported`);
    context.onstatechange = () => context.state !== 'running' && this.#takeGap();
    const desk = new Desk(context, this.#settings);
    const queues = [
      new ChunkQueue(this.#core, BUS_MUSIC, context, desk.music),
      new ChunkQueue(this.#core, BUS_SIGNALS, context, context.destination),
    ];
    this.#contextS = 0;
    this.#triedAtMs = performance.now();
    return { context, desk, queues };
  }

  #reopen() {
    const { context } = this.#device;
    this.#takeGap();
    this.#pastUnderruns = this.underruns;
    context.onstatechange = null;
    context.close().catch(() => {}); // it may be closed already
    this.#device = this.#open();
    this.#resume();
  }

  #resume() {
    this.#device.context.resume().catch(() => {}); // a refusal shows as a clock that does not run
  }

  #revive() {
    this.#triedAtMs = performance.now();
    if (['running', 'closed'].includes(this.#device.context.state)) this.#reopen();
    else this.#resume();
  }

  #takeGap() {
    this.#movedAtMs = -Infinity;
    this.#core.call.output_restart();
    this.#device.queues.forEach((queue) => queue.clear());
  }
}
