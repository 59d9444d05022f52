// Drives the core's follower: joins it to the WebSocket, the downloads and the output, and keeps what screens show.
import { Link } from '../../../common/web/link.js';
import { Prober } from '../../../common/web/prober.js';
import { Downloads } from './downloads.js';
import { Edits } from './edits.js';
import { Identity } from './identity.js';

const REFUSED_RETRY_MS = 3000;
const REFUSAL_FINAL = 4; // of the core's refusal_kind
const FAILURES_WORTH_TELLING = 3;
// A browser hides another delay at each start, so what was measured before a reload must not be taken for this page’s.
const FIRST_DEVICE = 1 + Math.floor(Math.random() * 2 ** 30);

/** @typedef {import('./protocol.js').State} State */
/** @typedef {import('./protocol.js').Refusal} Refusal */

export class Follower {
  /** @type {State | null} the latest with a timeline */
  #state = null;
  #identity = new Identity();
  #edits = new Edits(this.#identity.store);
  #clicks = false;
  #core;
  #output;
  #prober;

  /** @type {Refusal | null} */
  refusal = null;
  connected = false;
  lostAtMs = 0;
  /** Whether joining should fail rather than make the session. */
  mustExist = true;
  /** @type {(bytes: ArrayBuffer) => void} for a race */
  takeBinary = () => {};

  /** @type {Record<string, (message: any) => void>} by message type, once the core has taken the message */
  handlers = {
    state: (state) => this.#takeState(state),
    prove: ({ challenge }) => this.link.send(this.#identity.prove(challenge)),
  };

  /**
   * @param {import('../../../common/web/core.js').Core} core
   * @param {import('../audio/output.js').Output} output
   * @param {import('../audio/decoder.js').Decoder} decoder
   */
  constructor(core, output, decoder) {
    this.#core = core;
    this.#output = output;
    this.songs = new Downloads(core, decoder);
    this.link = new Link({
      opened: () => core.call.speaker_greet(core.values.add({ ...this.#identity, mustExist: this.mustExist })),
      message: (message) => this.#take(message),
      binary: (bytes, arrivedMs) => {
        this.#prober.take(bytes, arrivedMs);
        this.takeBinary(bytes);
      },
      closed: () => this.#takeLoss(),
    });
    this.#prober = new Prober(core, this.link);
    core.driver.send = (message) => this.link.send(message);
    core.driver.replaceToken = (token) => this.#identity.replaceToken(token);
  }

  /** The session's state, with the guest's latest changes. */
  get state() {
    return this.#state && { ...this.#state, speaker: { ...this.#state.speaker, ...this.#edits.pending } };
  }

  /** Those changes, which are the guest's own doing. */
  get edited() {
    return this.#edits.pending;
  }

  /** For what is to be kept of this speaker. */
  get store() {
    return this.#identity.store;
  }

  get ready() {
    return Boolean(this.#core.status().ready);
  }

  get cannotDownload() {
    return this.#core.status().failedFetches >= FAILURES_WORTH_TELLING;
  }

  /** How much of what this seat may play has been fetched, from 0 to 1. */
  get progress() {
    return this.#core.status().progress;
  }

  /** Starts from silence, with nothing known of the clock. @param {boolean} userAsked as opposed to waking from sleep */
  join(userAsked = true) {
    this.#core.call.speaker_start_over(userAsked);
    this.#state = this.refusal = null;
    this.#applyChanges();
    this.link.open();
    this.lostAtMs = performance.now();
  }

  /** @param {import('./edits.js').Changes} changes */
  change(changes) {
    this.#edits.add(changes);
    this.#applyChanges();
  }

  /** @param {boolean} on */
  setClickTest(on) {
    this.#clicks = on;
    this.#applyChanges();
  }

  tick() {
    const { playing, leadMs, framesPlayed, underruns, changes } = this.#output;
    this.#core.call.speaker_tick(playing, leadMs, framesPlayed, underruns, FIRST_DEVICE + changes, performance.now());
    if (this.connected && this.#edits.update(this.link)) this.#applyChanges();
  }

  #applyChanges() {
    const { volume = NaN, trim_ms = NaN } = this.#edits.pending;
    this.#core.call.speaker_change(volume, trim_ms, this.#clicks, performance.now());
    this.#setSound();
  }

  #setSound() {
    const { gain, cutoffHz } = this.#core.status();
    this.#output.setSound(gain, cutoffHz);
  }

  /** @param {any} message */
  #take(message) {
    const isTaken = this.#core.call.speaker_take(this.#core.values.add(message), performance.now());
    if (typeof message.pass === 'string') this.#identity.keepPass(message.pass);
    if (message.code === 'bad' && !this.connected) this.#identity.keepPass(''); // as a server of 0.1.0 says of it
    if (isTaken) return this.handlers[message.type]?.(message);
    this.refusal = message.type === 'error' ? message : { code: 'protocol', error: 'the page cannot play what the server sent' };
    if (message.code === 'bad') this.#edits.clear();
    if (this.#core.status().refusal === REFUSAL_FINAL) this.link.close();
    else this.link.retry(REFUSED_RETRY_MS);
  }

  /** @param {State} state */
  #takeState(state) {
    this.connected = this.mustExist = true;
    this.#edits.takeAnswer();
    this.refusal = null;
    if (state.session.timeline) this.#state = state;
    this.#prober.start();
    this.#setSound();
  }

  #takeLoss() {
    if (this.connected) this.lostAtMs = performance.now();
    this.connected = false;
    this.#prober.stop();
    this.#edits.resend();
  }
}
