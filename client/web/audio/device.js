// One AudioContext, with its desk and its queues. The core keeps the clock of the newest.
import { ENGINE } from '../../../common/web/timestamps.js';
import { ChunkQueue, chunkFramesAt } from './chunk_queue.js';
import { Desk } from './desk.js';

const BUS_MUSIC = 0;
const BUS_SIGNALS = 1;
const PULSE_S = 0.03;
const CLOSING_MS = 1000; // after a hand-over, by when the last of the sound has left any output

/**
 * @typedef {object} DeviceEvents
 * @property {() => void} rendered just now. No timer tells that as closely, and a hidden page's are held back
 * @property {() => void} stopped
 */

export class Device {
  #core;
  #queues;
  /** @type {DeviceEvents | null} null once another has taken over */
  #events;
  #startHeardMs = NaN; // when its time 0 would be heard, as last known

  /** By the guest, on the lock screen or with a media key. */
  isPaused = false;

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {AudioContextLatencyCategory | number} latencyHint
   * @param {import('./desk.js').DeskSettings} settings
   * @param {DeviceEvents} events
   */
  constructor(core, latencyHint, settings, events) {
    // Without this, an iPhone's silent switch mutes the page.
    if ('audioSession' in navigator) /** @type {{type: string}} */ (navigator.audioSession).type = 'playback';
    const context = new AudioContext({ latencyHint });
    if (!core.call.output_open(context.sampleRate, chunkFramesAt(context.sampleRate)))
      throw new Error(`sound at ${context.sampleRate} Hz is not supported`);
    this.#core = core;
    this.#events = events;
    this.context = context;
    this.desk = new Desk(context, settings);
    this.music = new ChunkQueue(core, BUS_MUSIC, context, this.desk.music);
    this.#queues = [this.music, new ChunkQueue(core, BUS_SIGNALS, context, this.desk.master)];
    this.#watchState();
    this.#pulse();
  }

  /** @param {number} aheadS how much to have queued */
  fill(aheadS) {
    this.#queues.forEach((queue) => queue.fill(aheadS));
  }

  /** After a gap. */
  clear() {
    this.#queues.forEach((queue) => queue.clear());
  }

  resume() {
    this.context.resume().catch(() => {}); // a refusal shows as a clock that does not run
  }

  close() {
    this.#events = null;
    this.context.close().catch(() => {}); // it may be closed already
  }

  /** Queues the last that it will play. Call it before the next device is made. @param {number} seconds */
  playOut(seconds) {
    this.fill(seconds);
    this.#startHeardMs = this.#findStartHeardMs();
    this.#events = null;
  }

  /** Cross-fades at the soonest moment that both can make. @param {Device} next */
  handOverTo(next) {
    next.#startHeardMs = next.#findStartHeardMs();
    const soonestMs = [this, next].map(
      (each) => each.#startHeardMs + 1000 * (each.context.currentTime + each.music.reactionS),
    );
    const atMs = Math.max(...soonestMs);
    this.desk.fadeTo(0, (atMs - this.#startHeardMs) / 1000);
    next.desk.fadeTo(1, (atMs - next.#startHeardMs) / 1000);
    setTimeout(() => this.close(), CLOSING_MS);
  }

  #findStartHeardMs() {
    const { currentTime, sampleRate } = this.context;
    return this.#core.call.output_heard_ms(currentTime * sampleRate) - 1000 * currentTime;
  }

  /** WebKit says "interrupted" of all that the system does, so there only a pause leads straight to "suspended". */
  #watchState() {
    let { state } = this.context;
    this.context.onstatechange = () => {
      this.isPaused = ENGINE === 'WebKit' && state === 'running' && this.context.state === 'suspended';
      ({ state } = this.context);
      if (state !== 'running') this.#events?.stopped();
    };
  }

  /** The end of a source is announced straight after the rendering that reaches it. */
  #pulse() {
    const source = new ConstantSourceNode(this.context, { offset: 0 });
    source.onended = () => {
      source.disconnect();
      if (!this.#events) return;
      this.#events.rendered();
      this.#pulse();
    };
    source.connect(this.context.destination);
    source.start();
    source.stop(this.context.currentTime + PULSE_S);
  }
}
