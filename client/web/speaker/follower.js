// Joins a session and follows it: takes the server's messages to the core and the output, and reports back.
import { Link } from '../../../common/web/link.js';
import { Prober } from '../../../common/web/prober.js';
import { Edits } from './edits.js';
import { Identity } from './identity.js';
import { Loader } from './loader.js';
import { offerState } from './offer.js';
import { PROTOCOL_VERSION } from './protocol.js';
import { Songs } from './songs.js';

const REPORT_INTERVAL_MS = 1000;
const REFUSED_RETRY_MS = 3000;

/** @typedef {import('./protocol.js').State} State */
/** @typedef {import('./protocol.js').Refusal} Refusal */

/** @param {number} value */
const tenths = (value) => Math.round(value * 10) / 10;

export class Follower {
  /** @type {State | null} the latest with a timeline */
  #state = null;
  #identity = new Identity();
  #edits = new Edits();
  #clicks = false;
  #reportMs = REPORT_INTERVAL_MS;
  #offered = '';
  #reported = { atMs: 0, ready: false, shift: false };
  #core;
  #output;
  #prober;

  /** @type {Refusal | null} */
  refusal = null;
  connected = false;
  lostAtMs = 0;
  /** @type {(bytes: ArrayBuffer) => void} for a race */
  takeBinary = () => {};

  /** @type {Record<string, (message: any) => void>} by message type; others are ignored */
  handlers = {
    state: (state) => this.#takeState(state),
    challenge: () => this.link.send({ type: 'here' }),
    error: (refusal) => this.#takeRefusal(refusal),
  };

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {import('../audio/output.js').Output} output
   * @param {import('../audio/decoder.js').Decoder} decoder
   */
  constructor(core, output, decoder) {
    this.#core = core;
    this.#output = output;
    this.songs = new Songs(core, () => this.#apply());
    this.loader = new Loader(core, this.songs, decoder);
    this.link = new Link({
      opened: () => this.#greet(),
      message: (message) => this.handlers[message.type]?.(message),
      binary: (bytes, arrivedMs) => {
        this.#prober.take(bytes, arrivedMs);
        this.takeBinary(bytes);
      },
      closed: () => this.#takeLoss(),
    });
    this.#prober = new Prober(core, this.link);
  }

  /** The session's state, with the guest's latest changes. */
  get state() {
    return this.#state && { ...this.#state, speaker: { ...this.#state.speaker, ...this.#edits.pending } };
  }

  get ready() {
    const { call } = this.#core;
    const hasSongs = this.#state?.session.timeline?.every(({ song }) => this.songs.need(song));
    return Boolean(hasSongs && call.clock_playing_epoch() && call.stock_is_ready() && this.#output.playing);
  }

  /** Starts from silence, with nothing known of the clock. */
  join() {
    this.#fallSilent();
    this.refusal = null;
    this.link.open();
    this.lostAtMs = performance.now();
  }

  /** @param {import('./edits.js').Changes} changes */
  change(changes) {
    this.#edits.add(changes);
    this.#apply();
  }

  /** @param {boolean} on */
  setClickTest(on) {
    this.#clicks = on;
    this.#apply();
  }

  tick() {
    this.loader.update();
    if (!this.connected) return;
    if (this.#edits.update(this.link)) this.#apply();
    const { ready } = this;
    const shift = this.#core.call.clock_shift();
    const hasNews = (ready && !this.#reported.ready) || (!Number.isNaN(shift) && !this.#reported.shift);
    if (hasNews || performance.now() - this.#reported.atMs > this.#reportMs) this.#report(ready, shift);
  }

  #fallSilent() {
    this.#core.call.clock_reset();
    this.#state = null;
    this.#offered = '';
  }

  #greet() {
    const { token, nonce, name } = this.#identity;
    const epoch = this.#core.call.clock_playing_epoch();
    const manifest = !this.#state;
    this.link.send({ type: 'hello', protocol: PROTOCOL_VERSION, kind: 'phone', token, nonce, name, epoch, manifest });
  }

  #takeLoss() {
    if (this.connected) this.lostAtMs = performance.now();
    this.connected = false;
    this.#reported = { atMs: 0, ready: false, shift: false };
    this.#prober.stop();
    this.#edits.resend();
  }

  /** @param {Refusal} refusal */
  #takeRefusal(refusal) {
    this.refusal = refusal;
    this.#fallSilent();
    if (refusal.code === 'removed' || refusal.code === 'protocol') this.link.close();
    else this.link.retry(REFUSED_RETRY_MS);
  }

  /** @param {State} state */
  #takeState(state) {
    if (state.token) this.#identity.becomeTwin(state.token);
    this.connected = true;
    this.refusal = null;
    this.#prober.follow(state);
    if (state.manifest) this.songs.take(state.manifest.song, state.manifest.text);
    this.#reportMs = state.speaker.report_ms ?? REPORT_INTERVAL_MS;
    if (!state.session.timeline) return;
    this.#state = state;
    this.#apply();
  }

  #apply() {
    const { state } = this;
    if (!state) return;
    const { session, speaker } = state;
    const { call } = this.#core;
    const gain = call.gain_of_volume(session.volume) * call.gain_of_volume(speaker.volume);
    this.#output.setSound(session.muted || speaker.muted ? 0 : gain, speaker.outputs?.[0].high_pass_hz ?? 0);

    // An offer has the queue rendered anew, which most messages give no cause for.
    const shapes = session.timeline?.map(({ song }) => this.songs.need(song)?.shape);
    const { seating, trim_ms, outputs, pins, identify = 0, sweep = 0 } = speaker;
    const signals = [identify, sweep, this.#clicks, session.ceiling ?? 100];
    const score = [state.epoch, session.timeline, shapes, session.levels, seating, trim_ms, outputs, pins, signals];
    if (this.#offered === JSON.stringify(score)) return;
    this.#offered = JSON.stringify(score);
    call.output_signal(...signals);
    if (!offerState(this.#core, state, (hash) => this.songs.need(hash)))
      this.#takeRefusal({ code: 'protocol', error: 'the page cannot play what the server sent' });
  }

  /**
   * @param {boolean} ready
   * @param {number} shift
   */
  #report(ready, shift) {
    const health = this.#core.clockHealth();
    const clock = [health.bestOffsetUs, health.bestRoundTripUs, health.offsetUs, health.driftPpm, health.uncertaintyUs];
    this.#reported = { atMs: performance.now(), ready, shift: !Number.isNaN(shift) };
    this.link.send({
      type: 'report',
      ready,
      unsure: ready && Boolean(health.unsure),
      lead_ms: Math.round(this.#output.leadMs + health.slowRoundTripMs),
      frames: this.#output.framesPlayed,
      underruns: this.#output.underruns,
      clock: health.solved && clock.every(Number.isFinite) ? clock.map(tenths) : undefined,
      output_us: tenths(health.outputUs),
      shift: this.#reported.shift ? shift : undefined,
    });
  }
}
