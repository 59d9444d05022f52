// The sound's way out: starts an AudioContext, keeps its queues filled, and brings it back after a call or a freeze.
import { ENGINE, outputLatencyS, readOutput, reportedLatencyS } from '../../../common/web/timestamps.js';
import { Device } from './device.js';

const USUAL_AHEAD_S = 0.4;
const LONG_AHEAD_S = 2; // a hidden page's timers may run only once a second
const RACE_LOADING_MS = 3000; // in which a slow phone's timers are held up as long
const GAP_MS = 250; // more than any output's buffer, by which currentTime steps
const QUICK_BUFFER_S = 0.015;
const STUCK_MS = 2000; // Bluetooth can take over a second to start

export class Output {
  /** @type {import('./desk.js').DeskSettings} */
  #settings = { gain: 0, highPass: false, cutoffHz: 0 };
  /** @type {AudioContextLatencyCategory | number} */
  #latencyHint = 'playback';
  #core;
  #device;
  /** @type {Device | null} plays on from its queue until #device can take over */
  #former = null;
  #contextS = 0;
  #movedAtMs = -Infinity; // when currentTime last did
  #triedAtMs = 0;
  #tappedAtMs = -Infinity;
  #quickenedAtMs = -Infinity;
  #pastUnderruns = 0;
  #pastChanges = 0;

  /**
   * Tries to start at once, which works where the browser allows autoplay.
   * @param {import('../../../common/web/core.js').Core} core
   */
  constructor(core) {
    this.#core = core;
    this.#device = this.#open();
    // The next timer of a page that has just been hidden may be a second away.
    document.addEventListener('visibilitychange', () => this.tick());
  }

  /** Whether the context's clock runs. Its state can say so when it does not. */
  get running() {
    return this.#movedAtMs > -Infinity || Boolean(this.#former);
  }

  get playing() {
    return this.#isSettled || Boolean(this.#former);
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
    return this.#pastUnderruns + this.#device.music.underruns;
  }

  /** Rises whenever the delay that the browser leaves out may have changed: at a new start, or a step. */
  get changes() {
    return this.#pastChanges + this.#core.call.output_step_count();
  }

  /** For people. The latencies are the browser's own word. */
  get facts() {
    const { call } = this.#core;
    const { context } = this.#device;
    return {
      rateHz: context.sampleRate,
      bufferMs: 1000 * context.baseLatency,
      latencyMs: 1000 * reportedLatencyS(context),
      hasGoodStamps: Boolean(call.output_follows_stamps()),
      noiseMs: call.output_noise_ms(),
      crystalPpm: call.output_crystal_ppm(),
    };
  }

  /** Where a race's sound goes; null while nothing can be played. */
  get effects() {
    const { volume, music } = this.#device.desk;
    const heardFrame = this.#core.call.output_frame_at;
    return this.#isSettled ? { input: volume, musicGain: music.gain, heardFrame } : null;
  }

  /** From a change of scene until it can be heard. */
  get leadMs() {
    return 1000 * (outputLatencyS(this.#device.context) + this.#device.music.reactionS);
  }

  /** Call it in a tap's handler, before any await. A new context is surer than resume(), which may never return. */
  unlock() {
    this.#tappedAtMs = performance.now();
    if (!this.running) this.#reopen();
  }

  /**
   * For a driver: gives up a long buffer. Only Chromium has one, and it needs no new tap for a new context. The old
   * one plays on until the new one knows the time.
   */
  quicken() {
    if (this.#quickenedAtMs > -Infinity || !this.#isSettled) return;
    this.#quickenedAtMs = performance.now();
    if (ENGINE !== 'Chromium') return;
    this.#latencyHint = 0; // 'interactive' is still 43 ms on some systems
    if (this.#device.context.baseLatency < QUICK_BUFFER_S) return;
    this.#former = this.#device;
    this.#former.playOut(LONG_AHEAD_S);
    this.#replace();
    this.#device.desk.master.gain.value = 0;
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
    const { context, isPaused } = this.#device;
    const nowMs = performance.now();
    const movedS = context.currentTime - this.#contextS;
    this.#contextS += movedS;
    if (this.#movedAtMs > -Infinity && nowMs - this.#movedAtMs - 1000 * movedS > GAP_MS) this.#takeGap();
    if (movedS > 0 && context.state === 'running') {
      this.#movedAtMs = this.#triedAtMs = nowMs;
      this.#observe();
    }
    if (this.#isSettled) {
      const isHeldUp = document.hidden || nowMs - this.#quickenedAtMs < RACE_LOADING_MS;
      this.#device.fill(isHeldUp ? LONG_AHEAD_S : USUAL_AHEAD_S);
      this.#former?.handOverTo(this.#device);
      this.#former = null;
    } else if (nowMs - this.#triedAtMs > STUCK_MS && !isPaused) this.#revive();
  }

  get #isSettled() {
    return Boolean(this.#core.call.output_is_settled());
  }

  #observe() {
    const seen = readOutput(this.#device.context);
    if (seen?.stamp) this.#core.call.output_observe_stamp(seen.stamp.frame, seen.stamp.heardMs);
    if (seen) this.#core.call.output_observe(seen.frame, seen.nowMs, seen.latencyMs);
  }

  /** @param {Partial<import('./desk.js').DeskSettings>} changes */
  #set(changes) {
    this.#device.desk.set(Object.assign(this.#settings, changes));
  }

  #open() {
    this.#contextS = 0;
    this.#movedAtMs = -Infinity;
    this.#triedAtMs = performance.now();
    const events = { rendered: () => this.tick(), stopped: () => this.#takeGap() };
    return new Device(this.#core, this.#latencyHint, this.#settings, events);
  }

  #replace() {
    this.#pastUnderruns = this.underruns;
    this.#pastChanges = this.changes + 1;
    this.#device = this.#open();
    this.#device.resume();
  }

  #reopen() {
    this.#former?.close();
    this.#former = null;
    this.#device.close();
    this.#replace();
  }

  #revive() {
    this.#triedAtMs = performance.now();
    if (this.#former || ['running', 'closed'].includes(this.#device.context.state)) this.#reopen();
    else this.#device.resume();
  }

  #takeGap() {
    this.#movedAtMs = -Infinity;
    this.#core.call.output_restart();
    this.#device.clear();
  }
}
